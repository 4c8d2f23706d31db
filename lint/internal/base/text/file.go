package text

import (
	"bytes"
	"errors"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is something that a user wrote, decoded to UTF-8 and without a byte
// order mark. All offsets in helmvet count in Content.
type File struct {
	// Path is relative to the working folder, with forward slashes.
	Path    string
	Content string

	// mark is the byte order mark that the file was stored with.
	mark       string
	indexOnce  sync.Once
	lineStarts []int
}

var encodingByMark = map[string]encoding.Encoding{
	"":             encoding.Nop,
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Decode makes a File of stored bytes.
func Decode(path string, stored []byte) (*File, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	file := &File{Path: path, Content: string(content)}
	// A fix must write the file back as it was stored.
	for mark := range encodingByMark {
		if mark != "" && bytes.HasPrefix(stored, []byte(mark)) {
			file.mark = mark
		}
	}
	if err != nil || file.mark != "" && !bytes.Equal(file.Bytes(), stored) {
		return nil, errors.New("it starts like UTF-16, but is not valid UTF-16")
	}
	return file, nil
}

// At returns the same file under another path.
func (f *File) At(path string) *File {
	if path == f.Path {
		return f
	}
	return &File{Path: path, Content: f.Content, mark: f.mark}
}

// Bytes returns the file as it is stored.
func (f *File) Bytes() []byte { return f.encode(f.Content) }

// StoredOffset converts an offset in Content to one in Bytes.
func (f *File) StoredOffset(offset int) int { return len(f.encode(f.Content[:offset])) }

func (f *File) encode(content string) []byte {
	// None of the encoders can fail: they replace what they cannot encode.
	encoded, _ := encodingByMark[f.mark].NewEncoder().String(content)
	return []byte(f.mark + encoded)
}

// Position returns the line and column of an offset, counted from 1 and in
// code points.
func (f *File) Position(offset int) (line, column int) {
	line = f.LineAt(offset)
	return line, utf8.RuneCountInString(f.Content[f.index()[line-1]:offset]) + 1
}

// LineAt returns the line of an offset, counted from 1.
func (f *File) LineAt(offset int) int { return sort.SearchInts(f.index(), offset+1) }

// Line returns line n without its line end, or the last line if there are fewer.
func (f *File) Line(n int) Span {
	starts := f.index()
	n = min(max(n, 1), len(starts))
	start := starts[n-1]
	end := len(f.Content)
	if n < len(starts) {
		end = starts[n] - 1
	}
	return f.Span(start, start+len(strings.TrimSuffix(f.Content[start:end], "\r")))
}

// Span returns the part of f from start up to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Range: Range{start, end}} }

// Text returns the whole file as a Text.
func (f *File) Text() Text { return f.Span(0, len(f.Content)).Text() }

func (f *File) index() []int {
	f.indexOnce.Do(func() {
		f.lineStarts = []int{0}
		lineEnd := byte('\n')
		if !strings.Contains(f.Content, "\n") {
			lineEnd = '\r' // as on old Macs
		}
		for i := range len(f.Content) {
			if f.Content[i] == lineEnd {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}

// A Range is a half-open range of bytes.
type Range struct{ Start, End int }

// Of returns the part of s that r covers.
func (r Range) Of(s string) string { return s[r.Start:r.End] }

// Touches reports whether two ranges overlap or border on each other.
func (r Range) Touches(other Range) bool { return r.Start <= other.End && other.Start <= r.End }

// Matches returns the range of each match of a pattern in s.
func Matches(pattern *regexp.Regexp, s string) (found []Range) {
	for _, at := range pattern.FindAllStringIndex(s, -1) {
		found = append(found, Range{at[0], at[1]})
	}
	return found
}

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

// WholeLines widens s to the lines that it touches, without the last line end.
func (s Span) WholeLines() Span {
	return s.File.Span(s.File.Line(s.File.LineAt(s.Start)).Start, s.File.Line(s.File.LineAt(s.End)).End)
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
