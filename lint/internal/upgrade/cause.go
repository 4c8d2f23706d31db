package upgrade

import (
	"maps"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// A reversal is a changed value, and what putting the old one back does to the new output.
type reversal struct {
	path        lint.Path
	differences []difference
}

func (r reversal) touches(id render.ID, at Address) bool {
	return slices.ContainsFunc(r.differences, func(d difference) bool { return d.meets(id, at) })
}

// changedLeaves returns the innermost paths at which two sets of values differ.
func changedLeaves(at lint.Path, before, after any) (paths []lint.Path) {
	old, wasMap := before.(map[string]any)
	entries, isMap := after.(map[string]any)
	if len(old)+len(entries) == 0 || !wasMap && before != nil || !isMap && after != nil {
		if helm.Equal(before, after) {
			return nil
		}
		return []lint.Path{at}
	}
	for _, key := range distinct(slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(entries))) {
		was, had := old[key]
		is, has := entries[key]
		if had != has && was == nil && is == nil || had && has && (was == nil) != (is == nil) {
			paths = append(paths, at.Key(key)) // A null is an override too.
		} else {
			paths = append(paths, changedLeaves(at.Key(key), was, is)...)
		}
	}
	return paths
}

// withOld returns the new overrides with the old one at a path.
func (c *Comparison) withOld(path lint.Path) map[string]any {
	if was, had := path.In(c.before.values); had {
		return values.With(c.after.values, path, was)
	}
	return values.Without(c.after.values, path)
}

func (c *Comparison) reversalOf(path lint.Path, overrides map[string]any) reversal {
	if reversed := c.after.render(overrides); reversed != nil {
		return reversal{path, differences(reversed, c.after.output)}
	}
	return reversal{path: path}
}

func (c *Comparison) reverseOverrides() (reversals []reversal) {
	for _, path := range changedLeaves(nil, c.before.values, c.after.values) {
		reversals = append(reversals, c.reversalOf(path, c.withOld(path)))
	}
	return reversals
}

// culprits returns the changed overrides behind a field or an object, unless the
// trouble is still there with the old ones.
func (c *Comparison) culprits(id render.ID, at Address, isTroubled func(output) bool) (paths []lint.Path) {
	if helm.Equal(c.before.values, c.after.values) {
		return nil
	}
	if withOld := c.after.render(c.before.values); withOld != nil && isTroubled(withOld) {
		return nil
	}
	for _, r := range c.reversals() {
		if r.touches(id, at) {
			paths = append(paths, r.path)
		}
	}
	return paths
}

// isUnknown reports whether a value is known only at deploy time, before or after.
func (c *Comparison) isUnknown(path lint.Path) bool {
	return slices.ContainsFunc([]*side{c.before, c.after}, func(s *side) bool {
		o := values.Nearest(s.Merged.Root, path)
		return o.Unknown || len(o.Path) == len(path) && slices.ContainsFunc(slices.Collect(o.All()), func(inner *lint.Override) bool { return inner.Unknown })
	})
}

// reverseDefaults does the same for the defaults that have changed, and that the user leaves as they are.
func (c *Comparison) reverseDefaults(changed []difference) (reversals []reversal) {
	if !c.chartChanged() {
		return nil
	}
	for _, path := range changedLeaves(nil, c.before.chart.Defaults, c.after.chart.Defaults) {
		was, had := path.In(c.before.chart.Defaults)
		is, has := path.In(c.after.chart.Defaults)
		if _, isSet := path.In(c.after.values); isSet || c.IsUnread(path) || !had && !mayShow(is, changed) {
			continue
		}
		if !had && has {
			was = values.Varied(is)
		}
		reversals = append(reversals, c.reversalOf(path, values.With(c.after.values, path, was)))
	}
	return reversals
}

// mayShow reports whether a new default is a switch that is on, or is printed in a changed field.
func mayShow(value any, changed []difference) bool {
	if value == true {
		return true
	}
	for _, own := range scalars(nil, value) {
		return value != false && slices.ContainsFunc(changed, func(d difference) bool { return d.after != nil && strings.Contains(spell(d.after), own) })
	}
	return false
}
