package text

import "slices"

// A Stop is one station on a trail, such as the use of a variable.
type Stop struct {
	Span
	Message string
	// IsOnlyUse reports whether nothing reads the text but by way of this stop.
	// It is nil where a source cannot show that.
	IsOnlyUse func() bool
	// Slip is not nil if the expression at this stop spoils the text.
	Slip *Slip
}

// A Slip is a mistake in an expression that text passes through. Its stop's message says what it is.
type Slip struct {
	Kind SlipKind
	// Edits mend it, as Title says. They may be none.
	Title string
	Edits []Edit
}

// A SlipKind says when a slip does harm.
type SlipKind int

const (
	// Misplaces is at fault for whatever is wrong with the text, as a missing indent is.
	Misplaces SlipKind = iota
	// AddsComma puts a comma into unknown text, which does harm in a --set value.
	AddsComma
	// LeavesUnfilled keeps a placeholder, which does harm if it gets to Helm.
	LeavesUnfilled
)

// Always is the IsOnlyUse of a stop that is no variable, or whose readers are all checked.
func Always() bool { return true }

// IsShared reports whether something else may read the text that passes the stop.
func (s Stop) IsShared() bool { return s.IsOnlyUse == nil || !s.IsOnlyUse() }

// SlipOf returns the first stop on a trail that has a slip of a kind.
func (p Place) SlipOf(kind SlipKind) (stop Stop, found bool) {
	i := slices.IndexFunc(p.Trail, func(stop Stop) bool { return stop.Slip != nil && stop.Slip.Kind == kind })
	if i < 0 {
		return Stop{}, false
	}
	return p.Trail[i], true
}

// Via returns t with one more stop on the trail of every part.
func (t Text) Via(stop Stop) Text {
	t = t.SharedIf(stop.IsShared)
	for i, p := range t.parts {
		if p.origin.Locate == nil {
			continue
		}
		t.parts[i].origin.Locate = func(r Range) Place {
			place := p.origin.Locate(r)
			place.Trail = append(slices.Clip(place.Trail), stop)
			return place
		}
	}
	return t
}

// SharedIf returns t with its edits marked as Shared under a condition, which is asked only for an edit.
func (t Text) SharedIf(isShared func() bool) Text {
	parts := slices.Clone(t.parts)
	for i, p := range t.parts {
		if p.origin.Edit == nil {
			continue
		}
		parts[i].origin.Edit = func(r Range, with string) ([]Edit, bool) {
			edits, ok := p.origin.Edit(r, with)
			if ok && isShared() {
				edits = AsShared(edits)
			}
			return edits, ok
		}
	}
	return Text{t.value, parts}
}

// SharedWithin returns t with the edits that touch some ranges marked as Shared.
func (t Text) SharedWithin(ranges []Range) Text {
	return New(t.value, Origin{Locate: t.Locate, Edit: func(r Range, with string) ([]Edit, bool) {
		edits, ok := t.Edit(r, with)
		if slices.ContainsFunc(ranges, r.Touches) {
			edits = AsShared(edits)
		}
		return edits, ok
	}})
}

// AsShared returns edits that are all marked as Shared.
func AsShared(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Shared = true
	}
	return edits
}

// AnyShared reports whether one of some edits is Shared.
func AnyShared(edits []Edit) bool {
	return slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Shared })
}

// Seam returns empty text at which nothing can be inserted. Between two texts,
// it keeps what belongs to neither from being written into one of them.
func Seam() Text {
	return New("", Origin{Edit: func(Range, string) ([]Edit, bool) { return nil, false }})
}
