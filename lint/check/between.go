package check

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// pairBetween selects the releases of the second word of Between, and has those of the first stand for what they were.
func (r *run) pairBetween(o *outcome) error {
	var sides [2][]*fleet.Release
	for i, word := range r.Between {
		sides[i] = slices.DeleteFunc(slices.Clone(o.Selection.Releases), func(found *fleet.Release) bool {
			return found.IsDefaults || !found.IsNamed(word)
		})
		if len(sides[i]) == 0 {
			return fmt.Errorf("there is no release %s; helmvet list shows them", word)
		}
	}
	areSingle := len(sides[0])+len(sides[1]) == 2
	r.past = &past{run: r, fleet: func() *fleet.Fleet { return o.Fleet }}
	o.was, o.removed, o.Selection.Releases = map[*fleet.Release]earlier{}, sides[0], sides[1]
	r.tie(o)
	for _, goesWith := range []func(a, b *fleet.Release) bool{
		func(a, b *fleet.Release) bool { return areSingle || a.Title() == b.Title() },
		(*fleet.Release).SharesChart,
	} {
		left := slices.Clone(o.removed)
		for _, found := range sides[1] {
			partners := slices.DeleteFunc(slices.Clone(left), func(a *fleet.Release) bool { return !goesWith(a, found) })
			if len(partners) != 1 || o.was[found].Release != nil {
				continue
			}
			// Under the other's name and namespace, its objects differ only in what matters.
			twin, spec := *partners[0], *partners[0].Spec
			twin.Spec, spec.Name, spec.Namespace = &spec, found.Name, found.Namespace
			o.was[found] = earlier{Release: &twin, name: o.nameOf(partners[0])}
			o.removed = slices.DeleteFunc(o.removed, func(a *fleet.Release) bool { return a == partners[0] })
		}
	}
	return nil
}
