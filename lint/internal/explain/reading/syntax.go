package reading

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file cuts text by what JSON, YAML, HCL, Python and a shell have in
// common: quotes, brackets and separators. No parser of one of them reads a
// mixture such as {key:a,value="b"}.

var (
	quotes   = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}
	brackets = map[rune]rune{'{': '}', '[': ']', '(': ')', '<': '>'}
)

// between returns what stands between a pair of marks at the two ends of a text.
func between(s string, marks map[rune]rune) (inner string, found bool) {
	open, size := utf8.DecodeRuneInString(s)
	if inner, found = strings.CutSuffix(s[size:], string(marks[open])); !found || marks[open] == 0 {
		return s, false
	}
	return inner, true
}

// unquoted returns the inside of "a" and of "["a"]", but not of "a","b".
func unquoted(s string) (inner string, found bool) {
	if json.Unmarshal([]byte(s), &inner) == nil && strings.Contains(s, `\"`) {
		return inner, true
	}
	inner, found = between(s, quotes)
	closing, _ := utf8.DecodeLastRuneInString(s)
	if _, isBracketed := unbracketed(inner); found && (isBracketed || !strings.ContainsRune(inner, closing)) {
		return inner, true
	}
	return s, false
}

// unbracketed returns the inside of {a,b}, but not of {a} and {b}.
func unbracketed(s string) (inner string, found bool) {
	inner, found = between(s, brackets)
	if _, unclosed := scan(inner, nil); !found || unclosed != "" {
		return s, false
	}
	return inner, true
}

// scan cuts a text at the separators that stand outside quotes and brackets. It
// also returns the marks that would close what is still open at the end.
func scan(s string, isSeparator func(rune) bool) (pieces []string, unclosed string) {
	var open []rune
	var quote, previous rune
	start := 0
	for at, char := range s {
		switch {
		case quote != 0:
			if char == quote && previous != '\\' {
				quote = 0
			}
		case quotes[char] != 0 && !unicode.IsLetter(previous) && !unicode.IsDigit(previous):
			quote = quotes[char] // The apostrophe in "it's" opens nothing.
		case brackets[char] != 0 && char != '<':
			open = append(open, brackets[char])
		case len(open) > 0 && char == open[len(open)-1]:
			open = open[:len(open)-1]
		case len(open) == 0 && isSeparator != nil && isSeparator(char):
			pieces, start = append(pieces, s[start:at]), at+utf8.RuneLen(char)
		}
		previous = char
	}
	if quote != 0 {
		open = append(open, quote)
	}
	slices.Reverse(open)
	return append(pieces, s[start:]), string(open)
}

// lacking returns the marks that would close a text which starts with a quote or a bracket.
func lacking(s string) string {
	if first, _ := utf8.DecodeRuneInString(s); quotes[first] == 0 && brackets[first] == 0 {
		return ""
	}
	_, unclosed := scan(s, nil)
	return unclosed
}

// itemsOf cuts a text at its commas. One at the very end starts no item.
func itemsOf(s string) []string {
	items, _ := scan(s, func(char rune) bool { return char == ',' })
	if last := len(items) - 1; strings.TrimSpace(items[last]) == "" {
		return items[:last]
	}
	return items
}

// wordsOf cuts a text at its white space.
func wordsOf(s string) []string {
	pieces, _ := scan(s, unicode.IsSpace)
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
}

// entryOf cuts an item such as a=b, a: b or "a":"b". The colon of a URL cuts nothing.
func entryOf(item string) (key, value string, found bool) {
	separators := ":="
	if before, _, hasEquals := strings.Cut(item, "="); hasEquals && !strings.ContainsAny(before, ` "'`) {
		separators = "=" // The key may hold a colon, as in aws:role=a.
	}
	pieces, _ := scan(item, func(char rune) bool { return strings.ContainsRune(separators, char) })
	if len(pieces) == 1 {
		return "", "", false
	}
	key, _ = unquoted(strings.TrimSpace(pieces[0]))
	value = item[len(pieces[0])+1:]
	return key, strings.TrimSpace(value), key != "" && !strings.HasPrefix(value, "//")
}
