package experiment

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Setting is the user's overrides with some alterations: the input of one
// experiment. It refers to overrides and not to paths, since an index changes
// when an earlier item goes. Its methods return copies.
type Setting struct {
	root    *lint.Override
	altered map[*lint.Override]alteration
	// kept, if not nil, holds the only overrides to keep. It is true for those
	// kept whole, and false for the ones above them.
	kept map[*lint.Override]bool
}

// Flat returns the same values with no tie to the user's overrides. Its paths have the indexes that templates see.
func (s Setting) Flat() Setting { return Setting{root: &lint.Override{Value: s.Values()}} }

type alteration struct {
	removed, replaced bool
	value             any
	supplied          []supply
}

// A supply is a value at a path that the user did not write.
type supply struct {
	path  lint.Path
	value any
}

func (s Setting) alter(a alteration, overrides ...*lint.Override) Setting {
	altered := make(map[*lint.Override]alteration, len(s.altered)+len(overrides))
	maps.Copy(altered, s.altered)
	for _, o := range overrides {
		altered[o] = a
	}
	s.altered = altered
	return s
}

// Without takes overrides away.
func (s Setting) Without(overrides ...*lint.Override) Setting {
	return s.alter(alteration{removed: true}, overrides...)
}

// WithoutPath takes away the override at a path, if there is one.
func (s Setting) WithoutPath(path lint.Path) Setting {
	if o := values.Find(s.root, path); o != nil {
		return s.Without(o)
	}
	return s
}

// Restoring undoes what was done to an override.
func (s Setting) Restoring(o *lint.Override) Setting { return s.alter(alteration{}, o) }

// With gives an override another value.
func (s Setting) With(o *lint.Override, value any) Setting {
	return s.alter(alteration{replaced: true, value: value}, o)
}

// IsRemoved reports whether an override, or one above it, was taken away.
func (s Setting) IsRemoved(o *lint.Override) bool {
	return o != nil && (s.altered[o].removed || s.IsRemoved(o.Parent))
}

// IsReplaced reports whether an override was given another value.
func (s Setting) IsReplaced(o *lint.Override) bool { return s.altered[o].replaced }

// Supplying adds a value at a path, whose indexes are those that the user wrote.
func (s Setting) Supplying(path lint.Path, value any) Setting {
	// Only a list item has to be found by its override.
	owner := values.Nearest(s.root, path)
	for len(owner.Path) > 0 && !owner.Path.Last().IsIndex {
		owner = owner.Parent
	}
	a := s.altered[owner]
	a.supplied = append(slices.Clip(a.supplied), supply{path[len(owner.Path):], value})
	return s.alter(a, owner)
}

// Changed makes changes.
func (s Setting) Changed(changes ...lint.Change) Setting {
	for _, change := range changes {
		if len(change.Absorbs) > 0 {
			s = s.Without(change.Absorbs...)
		}
		switch {
		case change.Override == nil:
			s = s.Supplying(change.MoveTo, change.Value)
		case change.Removes:
			s = s.Without(change.Override)
		case change.Keeps:
			s = s.Supplying(change.MoveTo, values.Moved(s.root.Value, change))
		case change.MoveTo != nil:
			s = s.Without(change.Override).Supplying(change.MoveTo, values.Moved(s.root.Value, change))
		default:
			s = s.With(change.Override, change.Value)
		}
	}
	return s
}

// Only takes away all but some overrides.
func (s Setting) Only(overrides []*lint.Override) Setting {
	s.kept = map[*lint.Override]bool{s.root: false}
	for _, o := range overrides {
		s.kept[o] = true
		for above := o.Parent; above != nil && !s.kept[above]; above = above.Parent {
			s.kept[above] = false
		}
	}
	return s
}

// Values returns the overrides as Helm takes them.
func (s Setting) Values() map[string]any {
	built, _ := s.build(s.root, s.kept == nil)
	if top, ok := built.(map[string]any); ok {
		return top
	}
	return map[string]any{}
}

// ValueOf returns what is left of an override, or nil.
func (s Setting) ValueOf(o *lint.Override) any {
	isWhole := s.kept == nil
	for above := o; above != nil; above = above.Parent {
		isWhole = isWhole || s.kept[above]
	}
	value, _ := s.build(o, isWhole)
	return value
}

// build returns the value of an override, and whether anything is left of it.
func (s Setting) build(o *lint.Override, whole bool) (value any, present bool) {
	keptWhole, kept := s.kept[o]
	a := s.altered[o]
	if whole = whole || keptWhole; a.removed || !whole && !kept {
		return nil, false
	}
	switch {
	case a.replaced:
		value, present = a.value, true
	case len(o.Children) == 0:
		value, present = o.Value, true
	case o.Shape() == lint.List:
		var items []any
		for _, child := range o.Children {
			if item, ok := s.build(child, whole); ok {
				items = append(items, item)
			}
		}
		value, present = items, len(items) > 0
	default:
		entries := map[string]any{}
		for _, child := range o.Children {
			if entry, ok := s.build(child, whole); ok {
				entries[child.Path.Last().Key] = entry
			}
		}
		value, present = entries, len(entries) > 0
	}
	for _, supplied := range a.supplied {
		value, present = values.WithInside(value, supplied.path, supplied.value), true
	}
	return value, present
}

// Find returns the deepest override on the way to a path in s.Values(), and
// the same path with the user's indexes.
func (s Setting) Find(path lint.Path) (*lint.Override, lint.Path) {
	o := s.root
	for _, step := range path {
		children := slices.DeleteFunc(slices.Clone(o.Children), func(child *lint.Override) bool {
			if !step.IsIndex && child.Path.Last() != step {
				return true
			}
			_, present := s.build(child, true)
			return !present
		})
		if s.altered[o].replaced || step.Index >= len(children) {
			break
		}
		o = children[step.Index]
	}
	return o, slices.Concat(o.Path, path[len(o.Path):])
}

// Pieces returns the pieces of an override that an experiment takes away one
// by one. A list item is one piece: without some of its fields it could fail
// just like the item that is really wrong.
func (s Setting) Pieces(o *lint.Override) []*lint.Override {
	var pieces []*lint.Override
	for _, child := range o.Children {
		switch a := s.altered[child]; {
		case a.removed:
		case a.replaced || len(child.Children) == 0 || child.Path.Last().IsIndex:
			pieces = append(pieces, child)
		default:
			pieces = append(pieces, s.Pieces(child)...)
		}
	}
	return pieces
}
