package secret

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Scalar is a number or a string that is not empty, at its place among some values.
type Scalar struct {
	Path  lint.Path
	Value any
	Text  string
	// Secrets are the ranges of Text that must not be shown.
	Secrets []text.Range
}

// IsSecret reports whether all of the scalar is a secret.
func (s Scalar) IsSecret() bool { return slices.Contains(s.Secrets, text.Range{End: len(s.Text)}) }

// A mark is what was found out about the value at a path. It wins over what the key says.
type mark struct {
	isSecret, isPublic bool
	// words are the secret ones, in a value that also has others.
	words []string
}

// markAt returns the mark of a path. All subcharts share the mark of a global.
func (s *Set) markAt(path lint.Path) *mark {
	key := path[max(slices.Index(path, lint.Step{Key: "global"}), 0):].String()
	if s.marks == nil {
		s.marks = map[string]*mark{}
	}
	if s.marks[key] == nil {
		s.marks[key] = &mark{}
	}
	return s.marks[key]
}

// Mark makes a secret of every value at a path, in whichever layer.
func (s *Set) Mark(path lint.Path) { s.markAt(path).isSecret = true }

// Clear takes back that the value at a path, which is written at a span, is a secret.
func (s *Set) Clear(path lint.Path, at text.Span) {
	*s.markAt(path) = mark{isPublic: true}
	if at.File != nil && s.written != nil {
		s.written[at.File.Path] = slices.DeleteFunc(s.written[at.File.Path], func(span text.Span) bool {
			return span == at
		})
	}
}

// MarkWords marks the words of a value that a deploy tool has taken from a secret, as
// in "user:${var.db_password}". It reports whether there are any.
func (s *Set) MarkWords(path lint.Path, written text.Text) (found bool) {
	for _, r := range text.Matches(word, written.String()) {
		word, at := r.Of(written.String()), written.Locate(r)
		if at.File == nil {
			continue
		}
		isCopied := len(at.Trail) > 0 && s.Covers(at.Span) && len(scan(at.String())) == 0
		isComputed := !strings.Contains(at.String(), word) && readsSecret(at.String())
		if s.IsWrittenAt(at.Span) || isCopied || isComputed {
			m := s.markAt(path)
			m.words, found = append(m.words, word), true
			s.addFragments(word)
		}
	}
	return found
}

var variable = regexp.MustCompile(`[.$]\w+`)

// readsSecret reports whether an expression such as upper(var.db_password) names a secret.
func readsSecret(expression string) bool {
	return slices.ContainsFunc(variable.FindAllString(expression, -1), func(match string) bool {
		return IsName(match[1:]) || isContainer(match[1:])
	})
}

// Scalars returns those in the value at a path, in the order of their keys.
func (s *Set) Scalars(path lint.Path, value any) (all []Scalar) {
	s.replace(path, value, false, func(scalar Scalar) any {
		all = append(all, scalar)
		return nil
	})
	return all
}

// HideValue returns the value at a path with its secrets masked, or with all its scalars masked.
func (s *Set) HideValue(path lint.Path, value any, all bool) any {
	return s.replace(path, value, all, func(scalar Scalar) any {
		if len(scalar.Secrets) == 0 {
			return scalar.Value
		}
		return hideIn(scalar.Text, scalar.Secrets, Mask)
	})
}

// replace returns a copy of a value with another in the place of each scalar.
func (s *Set) replace(path lint.Path, value any, isSecret bool, with func(Scalar) any) any {
	scalar := Scalar{Path: path, Value: value}
	switch value := value.(type) {
	case map[string]any:
		replaced := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			isNamed := IsBesideName(value, key) && lint.ShapeOf(value[key]) != lint.Map
			replaced[key] = s.replace(path.Key(key), value[key], isSecret || isNamed, with)
		}
		return replaced
	case []any:
		replaced := make([]any, len(value))
		for i, item := range value {
			replaced[i] = s.replace(path.Index(i), item, isSecret || i > 0 && isSecretFlag(value[i-1], item), with)
		}
		return replaced
	case float64:
		scalar.Text = strconv.FormatFloat(value, 'f', -1, 64)
	case string, int64:
		scalar.Text = fmt.Sprint(value)
	}
	if scalar.Text == "" || scalar.Text == text.StandIn {
		return value
	}
	scalar.Secrets = s.secretsIn(scalar, isSecret)
	return with(scalar)
}

// isSecretFlag reports whether two items of a list are like --password and its value.
func isSecretFlag(first, second any) bool {
	flag, _ := first.(string)
	return strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "= ") && IsName(flag) &&
		!strings.HasPrefix(fmt.Sprint(second), "-")
}

func (s *Set) secretsIn(scalar Scalar, isNamed bool) []text.Range {
	m := s.markAt(scalar.Path)
	if isNamed = isNamed || Under(scalar.Path, scalar.Value); m.isSecret || isNamed && !m.isPublic {
		return []text.Range{{End: len(scalar.Text)}}
	}
	found := slices.DeleteFunc(scan(scalar.Text), func(r text.Range) bool {
		return reference.MatchString(r.Of(scalar.Text))
	})
	for _, r := range text.Matches(word, scalar.Text) {
		if slices.Contains(m.words, r.Of(scalar.Text)) {
			found = append(found, r)
		}
	}
	for set := s; set != nil; set = set.Outer {
		for secret := range set.distinctive {
			found = append(found, occurrences(scalar.Text, secret)...)
		}
	}
	return found
}

func occurrences(content, part string) (found []text.Range) {
	for done := 0; strings.Contains(content[done:], part); {
		start := done + strings.Index(content[done:], part)
		done = start + len(part)
		found = append(found, text.Range{Start: start, End: done})
	}
	return found
}
