// Package display makes users' text safe and legible for people to read.
package display

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
	"mvdan.cc/sh/v3/syntax"
)

// IsHidden reports whether r would not show as itself: it controls the
// terminal, reorders text, has no glyph, or passes for a space.
func IsHidden(r rune) bool {
	return !unicode.IsPrint(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// Line returns s as one line in which every character can be seen.
func Line(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case IsHidden(r):
			fmt.Fprintf(&b, "<%U>", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Code is Line for source text, where a tab is indentation. Tabs become
// spaces so that an underline fits whatever the terminal's tab stops.
func Code(s string) string {
	return Line(strings.ReplaceAll(s, "\t", "    "))
}

// Width returns the number of terminal cells that a result of Line takes up.
func Width(s string) int {
	cells := 0
	for _, r := range s {
		cells += runeWidth(r)
	}
	return cells
}

func runeWidth(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	default:
		return 1
	}
}

const ellipsis = "…"

// Head returns as much of the start of s as fits into a positive number of cells.
func Head(s string, cells int) string {
	if Width(s) <= cells {
		return s
	}
	for i, r := range s {
		if cells -= runeWidth(r); cells < 1 {
			return s[:i] + ellipsis
		}
	}
	return ellipsis
}

// Tail returns as much of the end of s as fits into a positive number of cells.
func Tail(s string, cells int) string {
	remaining := Width(s)
	if remaining <= cells {
		return s
	}
	for i, r := range s {
		if remaining < cells && runeWidth(r) > 0 {
			return ellipsis + s[i:]
		}
		remaining -= runeWidth(r)
	}
	return ellipsis
}

// Command spells arguments so that a shell reads them back as they are.
func Command(arguments []string) string {
	words := make([]string, len(arguments))
	for i, argument := range arguments {
		words[i] = quote(argument)
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%"
	if word != "" && word[0] != '=' && strings.Trim(word, plain) == "" {
		return word
	}
	if Line(word) != word {
		// Only $'…' can spell these visibly. It fails for NUL, which no argument holds.
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
			return quoted
		}
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Count returns a number with its noun: "1 error", "2 fixes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"):
		return fmt.Sprintf("%d %ses", n, noun)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// A Style is a terminal's code for a colour or a weight.
type Style string

// The styles in use.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Blue   Style = "1;34"
)

// Color says whether output is coloured.
type Color bool

// Paint returns s in a style, or as it is if colour is off.
func (c Color) Paint(style Style, s string) string {
	if !c || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}
