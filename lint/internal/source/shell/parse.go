package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// maxFrames limits the parser's recursion. A level of nesting takes up to ten.
const maxFrames = 20_000

var errTooDeep = errors.New("it is nested thousands of levels deep")

func parse(code string) (*syntax.File, error) {
	return syntax.NewParser().Parse(shallowReader{strings.NewReader(parseable(code))}, "")
}

// A shallowReader fails when it is called from too deep a stack. The parser has
// no limit of its own, and only parsing tells what nests, but it comes back for
// input every kilobyte.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(into)
}

// withoutCarriageReturns reads CRLF as the LF that a checkout on the
// deploying machine has.
func withoutCarriageReturns(code text.Text) text.Text {
	var lines []text.Text
	for s, start := code.String(), 0; ; {
		length := strings.Index(s[start:], "\r\n")
		if length < 0 {
			return text.Concat(append(lines, code.Slice(start, len(s)))...)
		}
		lines = append(lines, code.Slice(start, start+length))
		start += length + 1
	}
}

// parseable replaces the bytes that a shell takes and the parser refuses, such
// as Latin-1 in a comment, and keeps every offset.
func parseable(code string) string {
	valid := []byte(code)
	for at, char := range code {
		if char == utf8.RuneError && !strings.HasPrefix(code[at:], string(utf8.RuneError)) {
			valid[at] = '_'
		}
	}
	return string(valid)
}
