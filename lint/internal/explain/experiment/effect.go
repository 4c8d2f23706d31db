package experiment

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Effect returns what changes do to the output.
func (l *Lab) Effect(changes ...lint.Change) lint.Effect {
	return l.effectOn(l.Base, l.Output, changes)
}

func (l *Lab) effectOn(base Setting, before *render.Result, changes []lint.Change) lint.Effect {
	if thinned, isSmaller := l.thin(base, changes); isSmaller {
		if result := l.Run(thinned); result != nil {
			base, before = thinned, result
		}
	}
	after := l.Run(base.Changed(changes...))
	if after == nil {
		return lint.Effect{}
	}
	effect := lint.Effect{Renders: true}
	for _, d := range l.Compare(before, after) {
		change := lint.FieldChange{Object: d.Object().String(), Field: d.Field, Before: d.Before, After: d.After}
		effect.Fields = append(effect.Fields, change)
	}
	return effect
}

// Idle returns those of some overrides that can have any value with no change in the output, after
// any changes. It varies them all at once, and tries halves only if that has an effect.
func (l *Lab) Idle(overrides []*lint.Override, after ...lint.Change) []*lint.Override {
	if len(overrides) == 0 {
		return nil
	}
	base, before := l.Base, l.Output
	if len(after) > 0 {
		base = base.Changed(after...)
		before = l.Run(base)
	}
	changes := make([]lint.Change, len(overrides))
	for i, o := range overrides {
		changes[i] = lint.Change{Override: o, Value: values.Varied(o.Value)}
		if text, isText := o.Value.(string); isText && len(overrides) > MaxPeers {
			changes[i].Value = text + markOf(i)
		}
	}
	var effect lint.Effect
	if before != nil {
		effect = l.effectOn(base, before, changes)
	}
	if effect.None() {
		return overrides
	}
	overrides = withoutPrinted(overrides, effect)
	if len(changes) == 1 {
		return nil
	}
	half := len(overrides) / 2
	return slices.Concat(l.Idle(overrides[:half], after...), l.Idle(overrides[half:], after...))
}

var marks = regexp.MustCompile(`xq\d+x`)

func markOf(index int) string { return fmt.Sprintf("xq%dx", index) }

// withoutPrinted drops the overrides whose mark shows in an effect. That spares a long list a render for each.
func withoutPrinted(overrides []*lint.Override, effect lint.Effect) (rest []*lint.Override) {
	printed := map[string]bool{}
	for _, field := range effect.Fields {
		for _, mark := range marks.FindAllString(fmt.Sprint(field.After), -1) {
			printed[mark] = true
		}
	}
	for i, o := range overrides {
		if !printed[markOf(i)] {
			rest = append(rest, o)
		}
	}
	return rest
}

// MaxPeers is the number of entries past which a map or a list is thinned.
const MaxPeers = 24

// thin makes a trial of changes cost the same however long the map or the list
// around them is. It takes away the neighbours that no template can name, such
// as the other 299 annotations, since a template treats those all alike.
func (l *Lab) thin(s Setting, changes []lint.Change) (thinned Setting, isSmaller bool) {
	needed := map[*lint.Override]bool{}
	for _, change := range changes {
		for _, o := range append(slices.Clip(change.Absorbs), change.Override) {
			for ; o != nil; o = o.Parent {
				needed[o] = true
			}
		}
	}
	var peers []*lint.Override
	for o := range needed {
		isChanged := slices.ContainsFunc(changes, func(change lint.Change) bool { return change.Override == o })
		if len(o.Children) <= MaxPeers || isChanged {
			continue
		}
		named := l.Renderer.Chart.Keys(o.Path)
		anonymous := slices.DeleteFunc(slices.Clone(o.Children), func(child *lint.Override) bool {
			_, isNamed := slices.BinarySearch(named, child.Path.Last().Key)
			return isNamed || needed[child] || s.altered[child].removed
		})
		if len(anonymous) > MaxPeers {
			peers = append(peers, anonymous...)
		}
	}
	if len(peers) == 0 || slices.ContainsFunc(changes, movesWithinList) {
		return s, false
	}
	return s.Without(peers...), true
}

// movesWithinList reports whether a change leads to another list item, which
// has to stay where it is.
func movesWithinList(change lint.Change) bool {
	for i, step := range change.MoveTo {
		if step.IsIndex && (change.Override == nil || !change.Override.Path.Within(change.MoveTo[:i+1])) {
			return true
		}
	}
	return false
}
