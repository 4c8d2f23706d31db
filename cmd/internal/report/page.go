package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// Lengths, in terminal cells, at which text is cut.
const (
	codeWidth    = 110
	contextWidth = 20 // kept on each side of a mark, however long that is
	helmWidth    = 400
)

// A page is text for people.
type page struct {
	out   *bytes.Buffer
	color display.Color
}

func (p page) note(style display.Style, label, text string) {
	fmt.Fprintln(p.out, strings.TrimRight("  "+p.color.Paint(style, label)+" "+text, " "))
}

// code prints a line beside a gutter, which holds its number unless that is 0.
func (p page) code(number int, line string) {
	gutter := ""
	if number > 0 {
		gutter = strconv.Itoa(number)
	}
	fmt.Fprintln(p.out, strings.TrimRight(p.color.Paint(display.Faint, fmt.Sprintf("%5s │", gutter))+" "+line, " "))
}

// shorten makes a line of users' text fit to print.
func shorten(line string) string { return display.Head(display.Code(line), codeWidth) }

func (p page) excerpt(f lint.Finding) {
	if f.Excerpt == (lint.Excerpt{}) {
		return
	}
	before, marked, after := display.Code(f.Excerpt.Before), display.Code(f.Excerpt.Marked), display.Code(f.Excerpt.After)
	context := func(s string) int { return min(display.Width(s), contextWidth) }
	marked = display.Head(marked, codeWidth-context(before)-context(after))
	before = display.Tail(before, codeWidth-display.Width(marked)-context(after))
	after = display.Head(after, codeWidth-display.Width(before+marked))

	number := f.Location.Line
	if f.Location.IsArgument() {
		number = 0
	}
	p.code(number, before+marked+after)
	underline := strings.Repeat("^", max(display.Width(marked), 1))
	p.code(0, strings.Repeat(" ", display.Width(before))+p.color.Paint(styleOf(f.Severity), underline))
}
