package secret

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/text"
)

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
