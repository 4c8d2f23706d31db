package yamlpos

import (
	"strings"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// lineBreaks holds what ends a line for the parser, which follows YAML 1.1 in this.
const lineBreaks = "\r\n\u0085\u2028\u2029"

// whiteSpace holds what separates tokens.
const whiteSpace = " \t" + lineBreaks

// LineEnd returns the line end that s uses.
func LineEnd(s string) string {
	switch first, _, found := strings.Cut(s, "\n"); {
	case !found && strings.Contains(s, "\r"):
		return "\r"
	case strings.HasSuffix(first, "\r"):
		return "\r\n"
	}
	return "\n"
}

// WholeLines widens r to the lines that it touches, without the last line end.
func WholeLines(s string, r text.Range) text.Range {
	return text.Range{Start: startOfLine(s, r.Start), End: nextOf(s, r.End, "\r\n")}
}

// endOfLine returns the offset of the next line end, or the end of s.
func endOfLine(s string, at int) int { return nextOf(s, at, lineBreaks) }

func startOfLine(s string, at int) int { return strings.LastIndexAny(s[:at], "\r\n") + 1 }

func startOfNextLine(s string, at int) int { return min(nextOf(s, at, "\n")+1, len(s)) }

// startOfContent returns the offset after the indentation of a line.
func startOfContent(s string, at int) int { return skip(s[:at], startOfLine(s, at), " \t") }

// nextOf returns the offset of the next of chars, or the end of s.
func nextOf(s string, at int, chars string) int {
	if length := strings.IndexAny(s[at:], chars); length >= 0 {
		return at + length
	}
	return len(s)
}

// skip returns the offset of the next character that is none of chars.
func skip(s string, at int, chars string) int { return len(s) - len(strings.TrimLeft(s[at:], chars)) }

// A cursor converts the parser's lines and columns to offsets. Nodes come in
// order, so it goes on from the last answer and stays linear even in a file
// of one long line.
type cursor struct {
	s                string
	at, line, column int
}

func newCursor(s string) *cursor { return &cursor{s: s, line: 1, column: 1} }

func (c *cursor) offset(line, column int) int {
	if line < c.line || line == c.line && column < c.column {
		*c = *newCursor(c.s)
	}
	for c.at < len(c.s) && (c.line < line || c.line == line && c.column < column) {
		char, size := utf8.DecodeRuneInString(c.s[c.at:])
		if strings.HasPrefix(c.s[c.at:], "\r\n") {
			size = 2
		}
		c.at += size
		c.column++
		if (char < ' ' || char > '~') && strings.ContainsRune(lineBreaks, char) {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.at
}
