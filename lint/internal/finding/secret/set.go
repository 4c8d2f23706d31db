package secret

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Set holds the secrets that a check has met. The zero Set is empty. Only
// one goroutine at a time may use it, apart from reading it as an Outer set.
type Set struct {
	// Outer, if not nil, holds more secrets, which several sets share.
	Outer *Set

	// fragments are the longest first, so that no part of one is left unmasked.
	fragments []fragment
	// distinctive holds the secrets that no other value has by chance.
	distinctive map[string]bool
	marks       map[string]*mark
	// written holds the places of secrets, by path.
	written map[string][]text.Span
	// scanned holds what only looks like a secret, for the files that were asked about.
	scanned map[*text.File][]text.Range
}

// A fragment is a secret, or a form or a piece of one.
type fragment struct {
	text string
	// ordinary says that it is a word or a number that may well occur for other reasons.
	ordinary bool
}

var (
	// ordinary matches a word, a small number or a host's name.
	ordinary = regexp.MustCompile(`^([A-Za-z][a-z]{0,11}([-_][a-z]{1,12})?|\d{1,6}|([a-z\d-]+\.)+[a-z]{2,7})$`)
	// common matches what two values may share by chance, such as 100Mi or IfNotPresent.
	common = regexp.MustCompile(`^(.{0,7}|\pL{1,12}|[\d./]+)$`)
)

// chartWords are in the messages of many charts, as in "a password is required".
// Masking them there would take the sense away, and give the secret away too.
var chartWords = []string{"password", "secret", "token"}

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
	if t.String() == text.StandIn || t.String() == "" {
		return
	}
	s.Add(t.String())
	s.AddSpan(t.Place().Span)
}

// AddSpan adds the place of a secret.
func (s *Set) AddSpan(span text.Span) {
	if span.File == nil {
		return
	}
	if s.written == nil {
		s.written = map[string][]text.Span{}
	}
	if !slices.Contains(s.written[span.File.Path], span) {
		s.written[span.File.Path] = append(s.written[span.File.Path], span)
	}
}

// Add adds a secret, which stays one in any value that it is copied to.
func (s *Set) Add(secret string) {
	if s.distinctive == nil {
		s.distinctive = map[string]bool{}
	}
	if !common.MatchString(secret) && !ordinary.MatchString(secret) && secret != text.StandIn {
		s.distinctive[secret] = true
	}
	s.AddEcho(secret)
}

// Remove takes back a text that has turned out to be no secret.
func (s *Set) Remove(name string) {
	delete(s.distinctive, name)
	s.fragments = slices.DeleteFunc(s.fragments, func(f fragment) bool { return f.text == name })
}

// AddEcho adds the forms in which a message may repeat a secret.
func (s *Set) AddEcho(secret string) {
	quoted := strconv.Quote(secret)
	forms := []string{secret, quoted[1 : len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(secret))}
	if !common.MatchString(secret) && !strings.ContainsAny(secret, " \n") {
		forms = append(forms, strings.ToLower(secret)) // The name of an object has no capitals.
	}
	// Helm's parsers cut at these, and quote the pieces in their errors.
	cuts := []string{"\r\n", ",", ",.=[]{}\\\"' \t\r\n"}
	if strings.Count(secret, "\n") > 1 {
		cuts = cuts[:2] // A whole file has too many ordinary words.
	}
	for _, separators := range cuts {
		forms = append(forms, strings.FieldsFunc(secret, func(char rune) bool {
			return strings.ContainsRune(separators, char)
		})...)
	}
	s.addFragments(forms...)
}

// wordEnds makes spaces of what ends a word in YAML or in a --set string.
var wordEnds = strings.NewReplacer(": ", " ", ",", " ", "&", " ", `"`, " ", "'", " ", `\`, " ")

// AddEmbedded adds the secrets within a text, which need not parse: in values
// that are themselves configuration, and in lines with a mistake.
func (s *Set) AddEmbedded(content string) {
	for _, r := range scan(content) {
		for line := range strings.Lines(r.Of(content)) {
			// What YAML takes for an alias or a tag, it quotes without the sign.
			if value := strings.Trim(line, " \t\r\n\\\"'*!,[]"); !reference.MatchString(value) {
				first, _, _ := strings.Cut(wordEnds.Replace(value), " ")
				s.addFragments(value, first)
			}
		}
	}
}

// literal matches a word with no syntax of a template, a path or a name in it.
var literal = regexp.MustCompile(`^[^\s{}()$%/.-]+$`)

// AddLiterals adds the secrets that are written in a template itself, where no decoy can take their place.
func (s *Set) AddLiterals(template string) {
	for _, r := range scan(template) {
		value := strings.Trim(r.Of(template), `"' `)
		if literal.MatchString(value) && !common.MatchString(value) && strings.ContainsAny(value, "0123456789") {
			s.addFragments(value)
		}
	}
}

// reference matches a value that only says where the secret comes from, such as ${DB_PASSWORD}.
// An action that starts with a string, as {{ "a" | b64enc }} does, holds the secret itself.
var reference = regexp.MustCompile(`^["']?(\{(?:$|[^{]|\{-?\s*(?:$|[^\s"-]))|\$\w*[{(]|\$[A-Z_]+\b)`)

// AddRandom adds the words of a span that look as if a machine drew them. That
// has to do where nothing is known of where a text's values go.
func (s *Set) AddRandom(span text.Span) {
	for _, r := range text.Matches(token, span.String()) {
		if at := span.File.Span(span.Start+r.Start, span.Start+r.End); looksRandom(at.String()) {
			s.addFragments(at.String())
			// A place that is added wins over a scan, so it must not be shorter than the secret that holds the word.
			for _, hidden := range append(s.rangesIn(at), at.Range) {
				s.AddSpan(at.File.Span(hidden.Start, hidden.End))
			}
		}
	}
}

func (s *Set) addFragments(forms ...string) {
	for _, form := range forms {
		form = strings.TrimSpace(form)
		if len(form) < minFragment || form == text.StandIn || slices.Contains(chartWords, form) {
			continue
		}
		at, isKnown := slices.BinarySearchFunc(s.fragments, form, func(f fragment, form string) int {
			return cmp.Or(cmp.Compare(len(form), len(f.text)), strings.Compare(f.text, form))
		})
		if !isKnown {
			s.fragments = slices.Insert(s.fragments, at, fragment{form, ordinary.MatchString(form)})
		}
	}
}

// Merge adds the secrets of another set, without its outer ones.
func (s *Set) Merge(other *Set) {
	for _, spans := range other.written {
		for _, span := range spans {
			s.AddSpan(span)
		}
	}
	for _, f := range other.fragments {
		s.addFragments(f.text)
	}
}

// IsWrittenAt reports whether a span overlaps the place of a secret that was added.
func (s *Set) IsWrittenAt(span text.Span) bool { return len(s.writtenIn(span)) > 0 }

func (s *Set) writtenIn(span text.Span) (found []text.Range) {
	if s == nil || span.File == nil {
		return nil
	}
	for _, secret := range s.written[span.File.Path] {
		// A file has other versions, before and after a fix.
		if overlap(secret.Range, span.Range) && secret.File.Content == span.File.Content {
			found = append(found, secret.Range)
		}
	}
	return append(found, s.Outer.writtenIn(span)...)
}

// Covers reports whether a span of the user's text overlaps a secret.
func (s *Set) Covers(span text.Span) bool { return len(s.rangesIn(span)) > 0 }

// scans holds those of the latest files, since each release of a file asks for the same.
var scans = once.Recent[*text.File, []text.Range]{Size: 16}

// rangesIn returns the secrets that overlap a span: those that were added, and
// what else in the file looks like one.
func (s *Set) rangesIn(span text.Span) []text.Range {
	if span.File == nil {
		return nil
	}
	looksSecret, done := s.scanned[span.File]
	if !done {
		found, _ := scans.Get(span.File, func() ([]text.Range, error) { return scan(span.File.Content), nil })
		// Where a parser has found the secret, it knows better where that ends.
		looksSecret = slices.DeleteFunc(slices.Clone(found), func(r text.Range) bool {
			return s.IsWrittenAt(span.File.Span(r.Start, min(r.Start+len(`"x`), r.End)))
		})
		if s.scanned == nil {
			s.scanned = map[*text.File][]text.Range{}
		}
		s.scanned[span.File] = looksSecret
	}
	return append(s.writtenIn(span), overlapping(looksSecret, span.Range)...)
}

func overlapping(ranges []text.Range, part text.Range) []text.Range {
	return slices.DeleteFunc(slices.Clone(ranges), func(r text.Range) bool { return !overlap(r, part) })
}

func overlap(a, b text.Range) bool { return a.Start < b.End && b.Start < a.End }
