package values

import (
	"slices"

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
	// scanned is where the pair starts, and end where its text ends.
	scanned *pair
	end     int
}

// Pairs returns those of each --set string but the ones that name files.
func (m *Merged) Pairs() (byLayer [][]Pair) {
	if len(m.pairs) == 0 {
		return nil
	}
	inForce := map[*pair]*lint.Override{}
	for o := range m.Root.All() {
		if scanned := m.origins[o].pair; scanned != nil && slices.Equal(o.Path, scanned.path) {
			inForce[scanned] = o
		}
	}
	for i, p := range m.pairs {
		if i == 0 || p.layer != m.pairs[i-1].layer {
			byLayer = append(byLayer, nil)
		}
		p.Override = inForce[p.scanned]
		byLayer[len(byLayer)-1] = append(byLayer[len(byLayer)-1], p)
	}
	return byLayer
}

// notePair keeps the text from one scanned pair through another for Pairs. Refusal may be nil.
func (m *Merged) notePair(layer *Layer, first, last *pair, refusal *problem.Problem) {
	if layer.Syntax != lint.SetFile {
		m.pairs = append(m.pairs, Pair{
			Syntax: layer.Syntax, Path: first.path, Refusal: refusal, layer: layer, scanned: first, end: last.End,
		})
	}
}

// Through returns p with its text extended to the end of a later pair.
func (p Pair) Through(last Pair) Pair {
	p.end = last.end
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
func (p Pair) Text() text.Text { return p.layer.Text.Slice(p.scanned.Start, p.end) }

// Key returns the text before the =.
func (p Pair) Key() text.Text {
	if !p.scanned.hasValue {
		return p.Text()
	}
	return p.layer.Text.Slice(p.scanned.Start, p.scanned.value.Start-len("="))
}

// Value returns the text after the =.
func (p Pair) Value() text.Text {
	if !p.scanned.hasValue {
		return text.Text{}
	}
	return p.layer.Text.Slice(p.scanned.value.Start, p.end)
}

// Place returns the text that a user would edit to change the value. That is the
// first comma if another expression has put it there, as a join does.
func (p Pair) Place() text.Place {
	value := p.Value()
	place := value.Place()
	if place.File == nil {
		return p.Text().Place()
	}
	for at, char := range value.String() {
		if char != ',' {
			continue
		}
		comma := value.Locate(text.Range{Start: at, End: at + 1})
		if comma.File != nil && !place.Contains(comma.Span) {
			return comma
		}
		break
	}
	return place
}
