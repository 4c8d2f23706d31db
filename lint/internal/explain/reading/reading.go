// Package reading finds what a user meant by a --set text of which Helm makes
// something else.
//
// It starts from the whole text for one key (phrase.go), lists the ways in which
// that can be read (key.go, value.go), and keeps those that the chart takes with
// no piece of syntax left in the output (choose.go, leftover.go).
package reading

import (
	"math/bits"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Slips is a set of differences between a text and the way in which Helm wants it.
type Slips uint32

// The slips. Of several in one text, the first is the one that a finding names.
const (
	// Quotes were meant for a shell: a="b".
	Quotes Slips = 1 << iota
	// Structure is JSON or YAML: a=["b"].
	Structure
	// DoubledBackslash is a\\.b=c.
	DoubledBackslash
	// KeyNotation is that of another language: a["b.c"]=d, a.0=b, a = b.
	KeyNotation
	// Dots are part of a name: a.example.com/b=c.
	Dots
	// NoIndex is tolerations.key=a.
	NoIndex
	// Unclosed is a={b,c.
	Unclosed
	// Braces are part of a text: a={{ .b }}.
	Braces
	// LineBreak is a=b\nc.
	LineBreak
	// Backslash is part of a text: a=\d+.
	Backslash
	// Bare is a list or a map that is written as a plain text: args=--b.
	Bare
	// Comma is part of a text: a=b,c.
	Comma
	// EscapedComma stands between items: a={b\,c}.
	EscapedComma
	// Spaces stand around or between items: a={b, c}.
	Spaces
	// Empty is a={}, which Helm takes for a list of one empty string.
	Empty
	// Dashes are written where the chart adds its own.
	Dashes
	// Unnamed is an item that is only the name of a map: imagePullSecrets={a}.
	Unnamed
)

func (s Slips) has(some Slips) bool { return s&some != 0 }

// isBeyond reports whether s holds all of other, and more.
func (s Slips) isBeyond(other Slips) bool { return s != other && s&other == other }

// first returns the slip that a finding names.
func (s Slips) first() Slips { return s & -s }

// A Reading is one thing that a text may mean.
type Reading struct {
	Path  lint.Path
	Value any
	Slips Slips
	// Retyped says that it has strings for Helm's numbers and booleans, or the reverse.
	Retyped bool
}

// IsAsWritten reports whether a reading takes its text for one string, with nothing left out.
func (r Reading) IsAsWritten() bool {
	return r.Slips&^(Comma|Braces|Backslash) == 0 && lint.ShapeOf(r.Value) == lint.String
}

// distance counts the ways in which a reading differs from Helm's.
func (r Reading) distance() int {
	count := bits.OnesCount32(uint32(r.Slips))
	if r.Retyped {
		count++
	}
	return count
}

// with adds slips to each of some readings.
func with(slips Slips, readings []Reading) []Reading {
	for i := range readings {
		readings[i].Slips |= slips
	}
	return readings
}

// distinct keeps the nearest of the readings that say the same, in the place of the first.
func distinct(readings []Reading) (kept []Reading) {
	for _, r := range readings {
		i := slices.IndexFunc(kept, func(other Reading) bool { return helm.Equal(r.Value, other.Value) })
		if i < 0 {
			kept = append(kept, r)
		} else if r.distance() < kept[i].distance() {
			kept[i] = r
		}
	}
	return kept
}
