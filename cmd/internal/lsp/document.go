package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/helmvet/helmvet/lint"
)

const byteOrderMark = "\ufeff"

// A document is the text of a file as the editor has it, or would have it. It
// converts between the driver's places and the protocol's.
type document struct {
	uri string
	// version is nil for a file that is not open.
	version *int
	// stored is what the driver reads, and what a fix's offsets count in.
	stored string
	lines  []string
}

func newDocument(uri string, version *int, stored string) *document {
	d := &document{uri: uri, version: version, stored: stored}
	d.lines = strings.Split(d.decode(stored), "\n")
	return d
}

// decode does what the editor does when it opens a file.
func (d *document) decode(stored string) string {
	if d.version != nil {
		return stored
	}
	// The decoder replaces what is invalid.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), stored)
	return text
}

// line returns a line, counted from 0, and how many characters at its start
// the driver does not count.
func (d *document) line(index int) (text string, uncounted int) {
	if index < 0 || index >= len(d.lines) {
		return "", 0
	}
	text, hasMark := strings.CutPrefix(d.lines[index], byteOrderMark)
	if hasMark && index == 0 {
		return text, 1
	}
	return d.lines[index], 0
}

func (d *document) position(line, column int) position {
	index := max(line-1, 0)
	text, uncounted := d.line(index)
	runes := []rune(text)
	return position{index, uncounted + len(utf16.Encode(runes[:min(max(column-1, 0), len(runes))]))}
}

// lineAndColumn is the inverse of position.
func (d *document) lineAndColumn(p position) (line, column int) {
	text, uncounted := d.line(p.Line)
	units := utf16.Encode([]rune(text))
	return p.Line + 1, len(utf16.Decode(units[:min(max(p.Character-uncounted, 0), len(units))])) + 1
}

func (d *document) span(l lint.Location) span {
	start := d.position(l.Line, l.Column)
	if l.EndLine == 0 {
		return span{start, start}
	}
	return span{start, d.position(l.EndLine, l.EndColumn)}
}

// positionAt converts an offset in the stored bytes.
func (d *document) positionAt(offset int) position {
	before := d.decode(d.stored[:min(offset, len(d.stored))])
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return position{strings.Count(before, "\n"), len(utf16.Encode([]rune(lastLine)))}
}

// pathOf returns the absolute path that a URI names, if it names a local file.
func pathOf(uri string) (string, bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return "", false
	}
	// On Windows, /C:/x stands for C:\x.
	if rest := parsed.Path[1:]; filepath.VolumeName(rest) != "" {
		return filepath.Clean(rest), true
	}
	return filepath.Clean(parsed.Path), true
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
