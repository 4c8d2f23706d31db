// Package secret decides what must not be shown, and masks it.
package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// Mask is shown in place of a secret, whatever its length.
const Mask = "***"

var (
	secretEndings = []string{
		"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "credentials", "dsn",
		"apikey", "accesskey", "secretkey", "privatekey", "licensekey", "encryptionkey", "signingkey",
		"masterkey", "authkey", "appkey", "clientkey", "sshkey", "tlskey", "accountkey",
		"connectionstring", "webhookurl", "dockerconfigjson",
	}
	misspeltPassword = regexp.MustCompile(`p[as]{2,4}w[ord]{2,5}$`)
	// referenceWords mark a key that names a Secret object instead of holding a secret.
	referenceWords = []string{"existing", "pullsecret", "tlssecret", "envfrom"}
	// containerNames are keys under which everything is secret.
	containerNames = []string{"secrets", "stringdata", "secretdata", "secretenv", "envsecret", "secretfiles", "envrendersecret", "securejsondata"}
)

func letters(name string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, name)
}

// IsName reports whether a key or a variable of this name holds a secret.
func IsName(name string) bool {
	word := letters(name)
	if slices.ContainsFunc(referenceWords, func(reference string) bool { return strings.Contains(word, reference) }) {
		return false
	}
	lower := strings.ToLower(name)
	return misspeltPassword.MatchString(word) || lower == "pass" || strings.HasSuffix(lower, "_pass") || strings.HasSuffix(name, "Pass") || strings.HasSuffix(name, "_KEY") ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// Under reports whether the value at a path is a secret, by its key or its look.
func Under(path lint.Path, value any) bool {
	s, isString := value.(string)
	switch shape := lint.ShapeOf(value); {
	case shape == lint.Null || shape == lint.Boolean || isString && s == "":
		return false
	case strings.Contains(s, "PRIVATE KEY-----"):
		return true
	}
	for len(path) > 1 && path.Last().IsIndex {
		path = path.Parent()
	}
	return IsName(path.Last().Key) ||
		path.Last().Key != "name" && slices.Contains(containerNames, letters(path.Parent().Last().Key))
}

// A Set holds the secrets that a check has met. The zero Set is empty.
type Set struct {
	// Outer, if not nil, holds more secrets, which several sets share.
	Outer *Set

	// fragments are the longest first, so that no part of one is left unmasked.
	fragments []string
	known     map[string]bool
	spans     []text.Span
}

// Of returns the set of some texts.
func Of(texts []text.Text) *Set {
	s := &Set{}
	for _, t := range texts {
		s.AddText(t)
	}
	return s
}

// minFragment is the length below which a secret is masked only where it is
// written. Masking every "a" in a message would hide it less than show it.
const minFragment = 4

// AddText adds a secret and the place where it is written.
func (s *Set) AddText(t text.Text) {
	if t.String() == text.StandIn {
		return
	}
	s.Add(t.String())
	if span := t.Place().Span; span.File != nil {
		s.spans = append(s.spans, span)
	}
}

// Add adds a secret, and the forms that parsers and templates give it.
func (s *Set) Add(secret string) {
	quoted := strconv.Quote(secret)
	forms := []string{secret, quoted[1 : len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(secret))}
	// Helm's parsers cut at these, and quote the pieces in their errors.
	cuts := []string{"\r\n", ",", ",.=[]{}\\\"' \t\r\n"}
	if strings.Count(secret, "\n") > 1 {
		cuts = cuts[:2] // A whole file has too many ordinary words.
	}
	for _, separators := range cuts {
		forms = append(forms, strings.FieldsFunc(secret, func(char rune) bool { return strings.ContainsRune(separators, char) })...)
	}
	s.addFragments(forms)
}

func (s *Set) addFragments(forms []string) {
	for _, form := range forms {
		if form = strings.TrimSpace(form); len(form) >= minFragment && form != text.StandIn && !s.known[form] {
			if s.known == nil {
				s.known = map[string]bool{}
			}
			s.known[form] = true
			at, _ := slices.BinarySearchFunc(s.fragments, form, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
			s.fragments = slices.Insert(s.fragments, at, form)
		}
	}
}

// Merge adds the secrets of another set, without its outer ones.
func (s *Set) Merge(other *Set) {
	s.spans = append(s.spans, other.spans...)
	s.addFragments(other.fragments)
}

// Covers reports whether a span overlaps the place of a secret.
func (s *Set) Covers(span text.Span) bool {
	return slices.ContainsFunc(s.spans, func(secret text.Span) bool {
		return overlap(secret, span)
	}) || s.Outer != nil && s.Outer.Covers(span)
}

// overlap tells a file from its other versions, before and after a fix.
func overlap(a, b text.Span) bool {
	return a.File != nil && b.File != nil && a.Start < b.End && b.Start < a.End && a.File.Path == b.File.Path && a.File.Content == b.File.Content
}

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
