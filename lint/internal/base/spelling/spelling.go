// Package spelling guesses which name a user meant.
package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Closest returns the candidate that word is most likely a misspelling of, or
// "". Letter case, dashes and underscores count for next to nothing, and RWO
// stands for ReadWriteOnce.
func Closest(word string, candidates []string) string {
	limit, folded := 1, fold(word)
	if utf8.RuneCountInString(word) > 5 {
		limit = 2
	}
	best, bestCost := "", 0
	for _, candidate := range candidates {
		if len(word) > 2 && word != candidate && word == Initials(candidate) {
			return candidate
		}
		other := fold(candidate)
		if candidate == word || len(other) > len(folded)+limit || len(folded) > len(other)+limit {
			continue
		}
		edits := distance(folded, other)
		// Any short word is a few edits from any other.
		if edits > limit || 2*edits >= utf8.RuneCountInString(candidate) {
			continue
		}
		if cost := 100*edits + distance([]rune(word), []rune(candidate)); best == "" || cost < bestCost {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// Slip is Closest among names that may well be alike on purpose, as db-1 and db-2 or app-us and app-uk
// are. It takes one wrong letter in a word of five or more.
func Slip(name string, candidates []string) string {
	words := wordsOf(name)
	for _, candidate := range candidates {
		others := wordsOf(candidate)
		if len(others) != len(words) || distance([]rune(name), []rune(candidate)) != 1 {
			continue
		}
		for i, word := range words {
			if word != others[i] && len(others[i]) >= 5 {
				return candidate
			}
		}
	}
	return ""
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(char rune) bool { return !unicode.IsLetter(char) })
}

// Initials returns the capitals of a name: PSP for PodSecurityPolicy.
func Initials(name string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsUpper(char) {
			return char
		}
		return -1
	}, name)
}

var separators = strings.NewReplacer("-", "", "_", "")

func fold(word string) []rune { return []rune(separators.Replace(strings.ToLower(word))) }

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
