package object

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A Pairing says which objects of two sets, and which items of two lists, are the same one.
type Pairing int

const (
	// ByPlace pairs by name, and what is left by position. So a rename is a changed field.
	ByPlace Pairing = iota
	// ByName pairs by name alone, as a cluster does. So a rename takes one away and adds another.
	ByName
)

// A Difference is a field that differs between two objects, or an object that only one set has.
type Difference struct {
	// Old is nil for an object that is added, and New for one that is removed.
	Old, New *Object
	// Field and At lead to the field, by the old indexes and by names. They are empty for a whole object.
	Field lint.Path
	At    Address
	// Before or After is nil for what only the other has.
	Before, After any
	Noise         Noise
}

// Object returns the old object, or else the added one.
func (d Difference) Object() *Object { return cmp.Or(d.Old, d.New) }

// Diff returns all that differs between two sets.
func Diff(before, after *Set, pairing Pairing) (found []Difference) {
	partners, isTaken := pair(before, after, pairing)
	for _, old := range before.All() {
		if o := partners[old]; o != nil {
			found = append(found, DiffFields(old, o, pairing)...)
		} else {
			found = append(found, Difference{Old: old, Before: old.value()})
		}
	}
	for _, o := range after.All() {
		if !isTaken[o] {
			found = append(found, Difference{New: o, After: o.value()})
		}
	}
	return found
}

// pair returns the new object for each old one that has one, and the set of those new ones.
func pair(before, after *Set, pairing Pairing) (partners map[*Object]*Object, isTaken map[*Object]bool) {
	type key struct {
		ID
		template string
	}
	keys := []func(*Object) key{func(o *Object) key { return key{ID: o.ID} }}
	if pairing == ByPlace {
		keys = append(keys, func(o *Object) key { return key{ID{Kind: o.Kind}, o.Template} })
	}
	partners, isTaken = map[*Object]*Object{}, map[*Object]bool{}
	for _, keyOf := range keys {
		waiting := map[key][]*Object{}
		for _, o := range after.All() {
			if !isTaken[o] {
				waiting[keyOf(o)] = append(waiting[keyOf(o)], o)
			}
		}
		for _, old := range before.All() {
			if queue := waiting[keyOf(old)]; partners[old] == nil && len(queue) > 0 {
				partners[old], isTaken[queue[0]], waiting[keyOf(old)] = queue[0], true, queue[1:]
			}
		}
	}
	return partners, isTaken
}

// value returns the manifest, or the text of notes.
func (o *Object) value() any {
	if manifest := o.Manifest(); manifest != nil {
		return manifest
	}
	return o.Content
}

// DiffFields returns the fields that differ between two objects.
func DiffFields(old, o *Object, pairing Pairing) []Difference {
	if old.Content == o.Content {
		return nil
	}
	return pairing.within(Difference{Old: old, New: o, Before: old.value(), After: o.value()})
}

// within returns the innermost differences that make up one.
func (p Pairing) within(d Difference) (found []Difference) {
	if helm.Equal(d.Before, d.After) {
		return nil
	}
	inner := func(step lint.Step, at Address, before, after any) []Difference {
		field := append(slices.Clip(d.Field), step)
		return p.within(Difference{Old: d.Old, New: d.New, Field: field, At: at, Before: before, After: after})
	}
	oldParts, hadParts := PartsOf(d.Before)
	parts, hasParts := PartsOf(d.After)
	oldItems, _ := d.Before.([]any)
	items, _ := d.After.([]any)
	switch {
	case p == ByPlace && len(items) > 0 && len(items) == len(oldItems):
		for i, old := range oldItems {
			at := d.At.With(Step{cmp.Or(NameOf(old), strconv.Itoa(i)), true})
			found = append(found, inner(lint.Step{Index: i, IsIndex: true}, at, old, items[i])...)
		}
	case hadParts && hasParts, d.fillsTable():
		for _, step := range StepsOf(oldParts, parts) {
			part, had := oldParts[step]
			if !had {
				part.Step = parts[step].Step
			}
			found = append(found, inner(part.Step, d.At.With(step), part.Value, parts[step].Value)...)
		}
	default:
		if d.isChecksum() {
			d.Noise = Checksum
		}
		found = []Difference{d}
	}
	return found
}

// fillsTable reports whether a map such as labels comes or goes. Each of its entries is a change of its own.
func (d Difference) fillsTable() bool {
	isTable := slices.Contains([]string{"labels", "annotations", "data"}, d.Field.Last().Key)
	isMap := lint.ShapeOf(d.Before) == lint.Map || lint.ShapeOf(d.After) == lint.Map
	return isTable && (d.Before == nil || d.After == nil) && isMap
}
