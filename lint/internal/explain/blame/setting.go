package blame

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A setting is the user's overrides with some alterations: the input of one
// experiment. It refers to overrides and not to paths, since an index changes
// when an earlier item goes. Its methods return copies.
type setting struct {
	root    *lint.Override
	altered map[*lint.Override]alteration
	// kept, if not nil, holds the only overrides to keep. It is true for those
	// kept whole, and false for the ones above them.
	kept map[*lint.Override]bool
}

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

func (s setting) alter(o *lint.Override, a alteration) setting {
	altered := map[*lint.Override]alteration{}
	maps.Copy(altered, s.altered)
	altered[o] = a
	s.altered = altered
	return s
}

func (s setting) without(overrides ...*lint.Override) setting {
	altered := make(map[*lint.Override]alteration, len(s.altered)+len(overrides))
	maps.Copy(altered, s.altered)
	for _, o := range overrides {
		altered[o] = alteration{removed: true}
	}
	s.altered = altered
	return s
}

func (s setting) with(o *lint.Override, value any) setting {
	return s.alter(o, alteration{replaced: true, value: value})
}

// isRemoved reports whether an override, or one above it, was taken away.
func (s setting) isRemoved(o *lint.Override) bool {
	return o != nil && (s.altered[o].removed || s.isRemoved(o.Parent))
}

// supplying adds a value at a path, whose indexes are those that the user wrote.
func (s setting) supplying(path lint.Path, value any) setting {
	// Only a list item has to be found by its override.
	owner := values.Nearest(s.root, path)
	for len(owner.Path) > 0 && !owner.Path.Last().IsIndex {
		owner = owner.Parent
	}
	a := s.altered[owner]
	a.supplied = append(slices.Clip(a.supplied), supply{path[len(owner.Path):], value})
	return s.alter(owner, a)
}

func (s setting) changed(changes ...lint.Change) setting {
	for _, change := range changes {
		if len(change.Absorbs) > 0 {
			s = s.without(change.Absorbs...)
		}
		switch {
		case change.Override == nil:
			s = s.supplying(change.MoveTo, change.Value)
		case change.MoveTo != nil:
			s = s.without(change.Override).supplying(change.MoveTo, values.Moved(s.root.Value, change))
		default:
			s = s.with(change.Override, change.Value)
		}
	}
	return s
}

func (s setting) only(overrides []*lint.Override) setting {
	s.kept = map[*lint.Override]bool{s.root: false}
	for _, o := range overrides {
		s.kept[o] = true
		for above := o.Parent; above != nil && !s.kept[above]; above = above.Parent {
			s.kept[above] = false
		}
	}
	return s
}

// values returns the overrides as Helm takes them.
func (s setting) values() map[string]any {
	built, _ := s.build(s.root, s.kept == nil)
	if top, ok := built.(map[string]any); ok {
		return top
	}
	return map[string]any{}
}

// build returns the value of an override, and whether anything is left of it.
func (s setting) build(o *lint.Override, whole bool) (value any, present bool) {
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

// find returns the deepest override on the way to a path in s.values(), and
// the same path with the user's indexes.
func (s setting) find(path lint.Path) (*lint.Override, lint.Path) {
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

// pieces returns the pieces of an override that an experiment takes away one
// by one. A list item is one piece: without some of its fields it could fail
// just like the item that is really wrong.
func (s setting) pieces(o *lint.Override) []*lint.Override {
	var pieces []*lint.Override
	for _, child := range o.Children {
		switch a := s.altered[child]; {
		case a.removed:
		case a.replaced || len(child.Children) == 0 || child.Path.Last().IsIndex:
			pieces = append(pieces, child)
		default:
			pieces = append(pieces, s.pieces(child)...)
		}
	}
	return pieces
}

// pieceOf returns the outermost list item that an override lies in, or else the override.
func pieceOf(o *lint.Override) *lint.Override {
	piece := o
	for ; o != nil; o = o.Parent {
		if o.Path.Last().IsIndex {
			piece = o
		}
	}
	return piece
}
