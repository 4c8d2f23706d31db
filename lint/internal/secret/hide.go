package secret

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// HideSpan returns a part of the user's text with its secrets masked.
func (s *Set) HideSpan(span text.Span) string {
	return s.Hide(strings.ToValidUTF8(maskRanges(span.File.Content, span.Range, s.rangesIn(span)), string(utf8.RuneError)))
}

// HideText is HideSpan for a text that has no place in a file.
func (s *Set) HideText(content string) string {
	return s.Hide(maskRanges(content, text.Range{End: len(content)}, scan(content)))
}

// maskRanges returns a part of a text, with one mask for each run of hidden bytes.
func maskRanges(content string, part text.Range, hidden []text.Range) string {
	slices.SortFunc(hidden, func(a, b text.Range) int { return a.Start - b.Start })
	var shown strings.Builder
	done := part.Start
	for i, r := range hidden {
		if r.Start > done || i == 0 {
			shown.WriteString(content[done:max(r.Start, done)] + Mask)
		}
		done = max(done, min(r.End, part.End))
	}
	return shown.String() + content[done:part.End]
}

// Hide masks the secrets in a text that cannot be anything else. Ordinary
// words stay, so it suits names, keys and helmvet's own messages.
func (s *Set) Hide(message string) string { return s.hide(message, false) }

// HideEcho is Hide for a text that may repeat a value, such as Helm's error. It
// also masks a secret that is an ordinary word, where that stands alone.
func (s *Set) HideEcho(message string) string { return s.hide(message, true) }

func (s *Set) hide(message string, ordinaryToo bool) string {
	for set := s; set != nil; set = set.Outer {
		for _, f := range set.fragments {
			if (ordinaryToo || !f.ordinary) && strings.Contains(message, f.text) {
				message = f.hideIn(message)
			}
		}
	}
	return maskRanges(message, text.Range{End: len(message)}, byLook(message))
}

func (f fragment) hideIn(message string) string {
	var hidden strings.Builder
	for done := 0; ; {
		length := strings.Index(message[done:], f.text)
		if length < 0 {
			return hidden.String() + message[done:]
		}
		start, end := done+length, done+length+len(f.text)
		if f.isMeant(message[:start], message[end:]) {
			hidden.WriteString(message[done:start] + Mask)
		} else {
			hidden.WriteString(message[done:end])
		}
		done = end
	}
}

// goesOn matches what makes a word part of a name or a path, or a key or a scheme.
var goesOn = regexp.MustCompile(`^([\pL\d_/-]|\.[\pL\d]|:(\s|$|//))`)

// isMeant reports whether a fragment between two texts is the secret, and not
// part of another word.
func (f fragment) isMeant(before, after string) bool {
	const unmistakable = 8
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	if f.ordinary {
		return !isNameChar(left) && left != '/' && !goesOn.MatchString(after)
	}
	return len(f.text) >= unmistakable || !unicode.IsLetter(left) && !unicode.IsLetter(right)
}

// HideLines masks lines of rendered output.
func (s *Set) HideLines(lines []string) []string {
	file := &text.File{Content: strings.Join(lines, "\n")}
	hidden := make([]string, len(lines))
	for i := range lines {
		hidden[i] = s.HideEcho(s.HideSpan(file.Line(i + 1)))
	}
	return hidden
}

var leadingKey = regexp.MustCompile(`^\s*(- )?(["']?[\w./-]+["']?:(\s|$))?`)

// HideValues masks all but the keys in lines of a rendered Secret.
func HideValues(lines []string) []string {
	hidden := make([]string, len(lines))
	for i, line := range lines {
		if hidden[i] = leadingKey.FindString(line); len(hidden[i]) < len(line) {
			hidden[i] += Mask
		}
	}
	return hidden
}

// HideValue returns the value at a path with its secrets masked, or with all
// its scalars masked.
func (s *Set) HideValue(path lint.Path, value any, all bool) any {
	switch value := value.(type) {
	case map[string]any:
		hidden := map[string]any{}
		for key, inner := range value {
			hidden[key] = s.HideValue(path.Key(key), inner, all || IsBesideName(value, key) && lint.ShapeOf(inner) != lint.Map)
		}
		return hidden
	case []any:
		hidden := make([]any, len(value))
		for i, inner := range value {
			hidden[i] = s.HideValue(path.Index(i), inner, all)
		}
		return hidden
	}
	printed := fmt.Sprint(value)
	switch shown := s.Hide(printed); {
	case value != nil && printed != "" && (all || Under(path, value)):
		return Mask
	case shown != printed:
		return shown
	}
	return value
}

// Scramble returns another value in place of a secret one. Of a text that only
// has secrets in it, such as a configuration file, the other lines stay.
func (s *Set) Scramble(value any) any {
	switch value := value.(type) {
	case float64:
		return value + 1
	case int64:
		return value + 1
	case string:
		var scrambled strings.Builder
		for line := range strings.Lines(value) {
			if line != value && s.HideEcho(line) == line {
				scrambled.WriteString(line)
			} else {
				scrambled.WriteString(strings.Map(nextLetter, line))
			}
		}
		return scrambled.String()
	}
	return value
}

// nextLetter keeps the kind of each character, on which the manifest's syntax may depend.
func nextLetter(char rune) rune {
	switch {
	case char == 'z' || char == 'Z' || char == '9':
		return char - 1
	case unicode.IsLetter(char) || unicode.IsDigit(char):
		return char + 1
	}
	return char
}
