package secret

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Decoy returns the scalar's value with other letters and digits in a range of its text, and with
// the rest of an earlier decoy. The length and the punctuation stay, so that a template treats both alike.
func (s Scalar) Decoy(r text.Range, earlier any) any {
	rest, isString := earlier.(string)
	if !isString || len(rest) != len(s.Text) {
		rest = s.Text
	}
	other := scramble(r.Of(s.Text))
	if other == s.Text {
		other = strings.Repeat("x", len(other)) // It is all punctuation.
	}
	decoy := rest[:r.Start] + other + rest[r.End:]
	number, _ := strconv.ParseFloat(decoy, 64) // Digits have become digits.
	switch s.Value.(type) {
	case string:
		return decoy
	case int64:
		return int64(number)
	}
	return number
}

var printable = regexp.MustCompile(`^[\s!-~]*\w[\s!-~]*$`)

// scramble keeps base64 of a text and hexadecimal digits what they are, since a template may decode or check them.
func scramble(secret string) string {
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && printable.Match(decoded) {
		encoded := base64.StdEncoding.EncodeToString([]byte(scramble(string(decoded))))
		if len(encoded) == len(secret) {
			return encoded
		}
	}
	return strings.Map(func(char rune) rune {
		for _, class := range []string{"09", "af", "gz", "AF", "GZ"} {
			if first, last := rune(class[0]), rune(class[1]); first <= char && char <= last {
				// No character becomes the first of its class, so a number gets no leading zero.
				return first + 1 + (char-first+2)%(last-first)
			}
		}
		if char > unicode.MaxASCII && unicode.IsLetter(char) {
			return char ^ 1
		}
		return char
	}, secret)
}

// word matches what stands between separators. An escape such as \n is a word of its own.
var word = regexp.MustCompile(`\\+[nrt]|(?:\\+u[0-9a-f]{4}|[^\s"'\\,;:=@/&<>{}\[\]()])+=*`)

// Differing returns the ranges of shown that come from secrets, given the same text
// as it is with decoys. The text steady is shown with fixed text for what is random.
func Differing(shown, steady, decoy string) (found []text.Range) {
	shownLines, lines, others := strings.Split(shown, "\n"), strings.Split(steady, "\n"), strings.Split(decoy, "\n")
	if len(lines) != len(shownLines) {
		lines = shownLines
	}
	// The user postgres may have the password postgres, so equal lines are counted.
	surplus := map[string]int{}
	for _, line := range lines {
		surplus[line]++
	}
	for _, line := range others {
		surplus[line]--
	}
	start := 0
	for i, line := range shownLines {
		if surplus[lines[i]] > 0 {
			other := leadingKey.FindString(line)
			if len(lines) == len(others) {
				other = others[i]
			}
			for _, r := range differingWords(line, other) {
				found = append(found, text.Range{Start: start + r.Start, End: start + r.End})
			}
		}
		start += len(line) + 1
	}
	return found
}

// differingWords returns the runs of words in a line that another line does not have in their place.
func differingWords(line, other string) (runs []text.Range) {
	words, others := word.FindAllString(line, -1), word.FindAllString(other, -1)
	shift, head, tail := len(others)-len(words), 0, len(words)
	for head < min(len(words), len(others)) && words[head] == others[head] {
		head++
	}
	for tail > head && tail+shift > head && words[tail-1] == others[tail+shift-1] {
		tail--
	}
	previous := -1
	for i, r := range text.Matches(word, line)[:tail] {
		if i < head || shift == 0 && words[i] == others[i] {
			continue
		}
		if last := len(runs) - 1; last >= 0 && previous == i-1 && !endsValue.MatchString(line[runs[last].End:r.Start]) {
			runs[last].End = r.End
		} else {
			runs = append(runs, r)
		}
		previous = i
	}
	return runs
}

// endsValue matches the syntax between two secrets, which has to stay.
var endsValue = regexp.MustCompile(`["']|[:,] `)

// HideDiffering masks what differs between a part of a manifest and the same with decoys.
func HideDiffering(value, decoy any) any {
	switch value := value.(type) {
	case map[string]any:
		others, _ := decoy.(map[string]any)
		hidden := map[string]any{}
		for key, entry := range value {
			if other, isShared := others[key]; isShared {
				hidden[key] = HideDiffering(entry, other)
			} else {
				hidden[Mask] = Mask
			}
		}
		return hidden
	case []any:
		others, _ := decoy.([]any)
		hidden := make([]any, len(value))
		copy(hidden, others)
		for i, item := range value {
			hidden[i] = HideDiffering(item, hidden[i])
		}
		return hidden
	case string:
		other, _ := decoy.(string)
		return hideIn(value, Differing(value, value, other), Mask)
	}
	if value != nil && value != decoy {
		return Mask
	}
	return value
}

// AddDiffering adds the forms that templates have given to secrets, as they show
// between a text and the same with decoys.
func (s *Set) AddDiffering(content, decoy string) {
	for _, r := range Differing(content, content, decoy) {
		s.addFragments(r.Of(content))
	}
}
