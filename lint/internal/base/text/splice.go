package text

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A Splice replaces ranges of a text, from left to right.
type Splice struct {
	Source Text
	// Done is the end of the latest range that was replaced. What lies before its first value is left out.
	Done  int
	parts []Text
}

// Replace puts text in place of a range of the source, which starts at Done or later.
func (s *Splice) Replace(r Range, with Text) {
	s.parts, s.Done = append(s.parts, s.Source.Slice(s.Done, r.Start), with), r.End
}

// Text returns the source with the replacements so far.
func (s *Splice) Text() Text {
	if s.parts == nil && s.Done == 0 {
		return s.Source
	}
	return Concat(append(s.parts, s.Source.Slice(s.Done, len(s.Source.value)))...)
}

// Replace returns t with other text in place of each match of a pattern.
func (t Text) Replace(pattern *regexp.Regexp, with func(match Range) Text) Text {
	s := Splice{Source: t}
	for _, match := range Matches(pattern, t.value) {
		s.Replace(match, with(match))
	}
	return s.Text()
}

// Hide returns t with a stand-in for each match of a pattern.
func Hide(t Text, pattern *regexp.Regexp) Text {
	return t.Replace(pattern, func(match Range) Text { return Unknown(t.Locate(match)) })
}

var standIn = regexp.MustCompile(StandIn)

// Forget returns t with each stand-in at another place, and with no trail.
func Forget(t Text, at Place) Text {
	return t.Replace(standIn, func(Range) Text { return Unknown(at) })
}

// Cut is [strings.Cut] for located text.
func (t Text) Cut(separator string) (before, after Text, found bool) {
	at := strings.Index(t.value, separator)
	if at < 0 {
		return t, Text{}, false
	}
	return t.Slice(0, at), t.Slice(at+len(separator), len(t.value)), true
}

// Join is [strings.Join] for located text. No user wrote the separator.
func Join(texts []Text, separator string) Text {
	var parts []Text
	for _, t := range texts {
		parts = append(parts, Plain(separator), t)
	}
	return Concat(parts[min(1, len(parts)):]...)
}

// Compact returns t without its empty parts, so that they neither locate nor take an insertion.
func (t Text) Compact() Text {
	return Text{t.value, slices.DeleteFunc(slices.Clone(t.parts), func(p part) bool { return p.Start == p.End })}
}

// Lines yields the range of each line of s within r that is not blank, without the white space around it.
func (r Range) Lines(s string) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		next := r.Start
		for line := range strings.Lines(r.Of(s)) {
			content := strings.TrimSpace(line)
			start := next + strings.Index(line, content)
			if content != "" && !yield(Range{start, start + len(content)}) {
				return
			}
			next += len(line)
		}
	}
}
