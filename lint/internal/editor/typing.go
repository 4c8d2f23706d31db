package editor

import (
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// withoutLines makes comments of the lines of some problems, and keeps all offsets.
func withoutLines(content string, broken []problem.Problem, cursorLine int) string {
	file, mended := &text.File{Content: content}, []byte(content)
	for _, p := range broken {
		n := file.LineAt(p.At.Start)
		above := n - 1
		for above > 0 && isBlank(file.Line(above)) {
			above--
		}
		// After a key with no colon, a parser gives up only at the next line.
		if above > 0 && (n == cursorLine || isBlank(file.Line(n)) || loneWord.MatchString(file.Line(above).String())) {
			n = above
		}
		if line := file.Line(n); n != cursorLine && !isBlank(line) {
			start := line.Start + indentOf(line.String())
			copy(mended[start:], strings.Repeat("#", line.End-start))
		}
	}
	return string(mended)
}

func isBlank(line text.Span) bool {
	content := strings.TrimSpace(line.String())
	return content == "" || content[0] == '#'
}

var loneWord = regexp.MustCompile(`^\s*\w[\w./-]*\s*$`)

// cursorWord takes the place of the word that is being typed, and is then looked for in the values.
const cursorWord = "helmvet-cursor"

var (
	wordBefore = regexp.MustCompile(`["']?[\pL\d_./-]*$`)
	wordAfter  = regexp.MustCompile(`^[\pL\d_./-]*["']?`)
)

// withCursorWord makes a whole entry of the word between two texts.
func withCursorWord(before, after string) string {
	switch rest, below, _ := strings.Cut(after, "\n"); {
	case strings.HasSuffix(before, ":"):
		return before + " " + cursorWord + after
	case strings.HasSuffix(strings.TrimRight(before, " "), ":"), strings.HasPrefix(rest, ":"):
		return before + cursorWord + after
	case strings.TrimSpace(rest) == "" && indentOf(below) > len(before)-strings.LastIndex(before, "\n")-1:
		return before + cursorWord + ":" + after
	}
	return before + cursorWord + ": x" + after
}

// indentOf returns that of the first line which holds more than a comment.
func indentOf(lines string) int {
	for line := range strings.Lines(lines) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return len(line) - len(strings.TrimLeft(line, " "))
		}
	}
	return 0
}
