package yamlpos

import (
	"strings"
	"unicode/utf8"
)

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
