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

var urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`)

// Hide masks every secret in a message.
func (s *Set) Hide(message string) string {
	if s.Outer != nil {
		message = s.Outer.Hide(message)
	}
	for _, fragment := range s.fragments {
		if strings.Contains(message, fragment) {
			message = hideWord(message, fragment)
		}
	}
	return urlPassword.ReplaceAllString(message, "${1}"+Mask+"@")
}

// hideWord masks a fragment, unless it is short and merely part of a longer word.
func hideWord(message, fragment string) string {
	const unmistakable = 8
	var hidden strings.Builder
	for {
		before, after, found := strings.Cut(message, fragment)
		if !found {
			return hidden.String() + message
		}
		left, _ := utf8.DecodeLastRuneInString(before)
		right, _ := utf8.DecodeRuneInString(after)
		if len(fragment) < unmistakable && (unicode.IsLetter(left) || unicode.IsLetter(right)) {
			hidden.WriteString(before + fragment)
		} else {
			hidden.WriteString(before + Mask)
		}
		message = after
	}
}

// assignment finds key: value and key=value in any of the languages that helmvet quotes.
var assignment = regexp.MustCompile(`([\w.-]+)["']?\s*[:=]\s*`)

// Hidden returns the ranges of a line of the user's text that hold secrets.
// Beyond the known ones, that is whatever follows a key that names one, since
// text that does not parse has no known values.
func (s *Set) Hidden(line text.Span) []text.Range {
	var hidden []text.Range
	covered := func(at int) bool {
		return slices.ContainsFunc(hidden, func(r text.Range) bool { return r.Start <= at+1 && at < r.End })
	}
	for _, secret := range s.spans {
		if overlap(secret, line) {
			hidden = append(hidden, text.Range{Start: max(secret.Start, line.Start), End: min(secret.End, line.End)})
		}
	}
	content := line.String()
	for _, match := range assignment.FindAllStringSubmatchIndex(content, -1) {
		if start := line.Start + match[1]; IsName(content[match[2]:match[3]]) && start < line.End && !covered(start) {
			hidden = append(hidden, text.Range{Start: start, End: line.End})
		}
	}
	return hidden
}

// HideLine masks a line of rendered output.
func (s *Set) HideLine(line string) string {
	file := &text.File{Content: line}
	if hidden := s.Hidden(file.Span(0, len(line))); len(hidden) > 0 {
		line = line[:hidden[0].Start] + Mask
	}
	return s.Hide(line)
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
		name, _ := value["name"].(string)
		hidden := map[string]any{}
		for key, inner := range value {
			hidden[key] = s.HideValue(path.Key(key), inner, all || key == "value" && IsName(name))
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
