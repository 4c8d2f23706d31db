package values

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A Pair is what Helm's parser takes for one key=value of a --set string.
type Pair struct {
	Syntax lint.Syntax
	Path   lint.Path
	// Override is nil if Helm refuses the pair, or if a later one replaces its value.
	Override *lint.Override
	// Refusal is the problem of a pair that Helm refuses, or nil.
	Refusal *problem.Problem

	layer *Layer
	// whole leaves out the comma that ends the pair. next is the offset after it.
	whole text.Range
	next  int
	steps []text.Range // one for each step of Path

	hasValue bool
	value    text.Range
	items    []text.Range // of a {list}
}

// Pairs returns those of each --set string but the ones that name files.
func (m *Merged) Pairs() (byLayer [][]Pair) {
	pairs := slices.DeleteFunc(slices.Clone(m.pairs), func(p *Pair) bool { return p.Syntax == lint.SetFile })
	for i, p := range pairs {
		if i == 0 || p.layer != pairs[i-1].layer {
			byLayer = append(byLayer, nil)
		}
		byLayer[len(byLayer)-1] = append(byLayer[len(byLayer)-1], *p)
	}
	return byLayer
}

// Through returns p with its text extended to the end of a later pair.
func (p Pair) Through(last Pair) Pair {
	p.whole.End, p.value.End, p.next = last.whole.End, last.whole.End, last.next
	return p
}

// IsForOneKey reports whether the pair's whole --set string is meant for one key.
func (p Pair) IsForOneKey() bool { return p.layer.OneKey }

// IsUnknownNumber reports whether nothing is known of the value but that Helm takes it for a number.
func (p Pair) IsUnknownNumber() bool {
	value := p.Value()
	return p.Syntax == lint.Set && value.String() == text.StandIn && p.layer.IsNumber != nil &&
		p.layer.IsNumber(value.Place())
}

// Text returns the pair as it is written.
func (p Pair) Text() text.Text { return p.layer.Text.Slice(p.whole.Start, p.whole.End) }

// Key returns the text before the =.
func (p Pair) Key() text.Text {
	if !p.hasValue {
		return p.Text()
	}
	return p.layer.Text.Slice(p.whole.Start, p.value.Start-len("="))
}

// Value returns the text after the =.
func (p Pair) Value() text.Text {
	if !p.hasValue {
		return text.Text{}
	}
	return p.layer.Text.Slice(p.value.Start, p.whole.End)
}

// Place returns the text that a user would edit to change the value. That is the
// first comma if another expression has put it there, as a join does.
func (p Pair) Place() text.Place {
	value := p.Value()
	place := value.Place()
	if place.File == nil {
		return p.Text().Place()
	}
	if at := strings.Index(value.String(), ","); at >= 0 {
		if comma := value.Locate(text.Range{Start: at, End: at + 1}); comma.File != nil && !place.Contains(comma.Span) {
			return comma
		}
	}
	return place
}
