package text

// A Range is a half-open range of bytes.
type Range struct{ Start, End int }

// Of returns the part of s that r covers.
func (r Range) Of(s string) string { return s[r.Start:r.End] }

// A Span is a range of a file. The zero Span is nowhere.
type Span struct {
	File *File
	Range
}

// String returns the content of the span.
func (s Span) String() string { return s.Of(s.File.Content) }

// Contains reports whether another span lies within s.
func (s Span) Contains(other Span) bool {
	return s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Text returns the content of the span, tied to the file byte for byte.
func (s Span) Text() Text {
	within := func(r Range) Span { return s.File.Span(s.Start+r.Start, s.Start+r.End) }
	return New(s.String(), Origin{
		Locate: func(r Range) Place { return Place{Span: within(r)} },
		Edit:   func(r Range, with string) ([]Edit, bool) { return []Edit{{Span: within(r), With: with}}, true },
	})
}

// A Place is the span that a user would edit, and the trail by which its
// content travels to Helm.
type Place struct {
	Span
	Trail []Stop
}
