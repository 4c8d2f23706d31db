package upgrade

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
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

// reverseOverrides undoes each changed override that can affect a template, or any if that is "".
func (c *Comparison) reverseOverrides(template string) (reversals []reversal) {
	for _, path := range changedLeaves(nil, c.before.values, c.after.values) {
		reversed := c.withOld(path)
		if affected := c.after.Analysis.Renderer().Affected(c.after.values, reversed); template != "" && affected != nil && !slices.Contains(affected, template) {
			continue
		}
		if _, isKnown := c.reversals[path.String()]; !isKnown {
			c.reversals[path.String()] = c.reversalOf(path, reversed)
		}
		reversals = append(reversals, c.reversals[path.String()])
	}
	return reversals
}

// culprits returns the changed overrides behind a field or an object, unless the
// trouble is still there with the old ones.
func (c *Comparison) culprits(id render.ID, at Address, isTroubled func(output) bool) (paths []lint.Path) {
	if helm.Equal(c.before.values, c.after.values) {
		return nil
	}
	if withOld := c.withOldValues(); withOld != nil && isTroubled(withOld) {
		return nil
	}
	var template string
	if o := c.after.output[id]; o != nil {
		template = o.document.Template
	}
	for _, r := range c.reverseOverrides(template) {
		if r.touches(id, at) {
			paths = append(paths, r.path)
		}
	}
	return paths
}

// mayComeOfMigration reports whether some trouble hangs on keys that only the new
// chart reads, while the old values are not known. Those may have said the same with the old keys.
func (c *Comparison) mayComeOfMigration(isTroubled func(output) bool) bool {
	if !c.before.Evaluation.Spec.HasLaterValues {
		return false
	}
	rest := c.after.values
	for _, o := range leavesOf(c.after.Merged.Root) {
		if !c.before.Usage(o.Path).Read && !c.IsUnread(o.Path) {
			rest = values.Without(rest, o.Path)
		}
	}
	if helm.Equal(rest, c.after.values) {
		return false
	}
	other := c.after.render(rest)
	return other != nil && !isTroubled(other)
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
		if _, isSet := path.In(c.after.values); isSet || c.IsUnread(path) {
			continue
		}
		if was, had := path.In(c.before.chart.Defaults); had {
			reversals = append(reversals, c.reversalOf(path, values.With(c.after.values, path, was)))
		} else if r := c.reverseNewDefault(path, changed); r.differences != nil {
			reversals = append(reversals, r)
		}
	}
	return reversals
}

// reverseNewDefault is for a key that the old chart lacks. The template may have had
// the same built in, so it counts only where it is printed, or turns on just what is added.
func (c *Comparison) reverseNewDefault(path lint.Path, changed []difference) reversal {
	value, _ := path.In(c.after.chart.Defaults)
	suspects := slices.DeleteFunc(slices.Clone(changed), func(d difference) bool {
		if value == true {
			return d.before != nil
		}
		return len(marksShowing(value, d.object, d.at, d.after)) <= len(marksShowing(value, d.object, d.at, d.before))
	})
	if len(suspects) == 0 || isEmpty(value) {
		return reversal{}
	}
	r := c.reversalOf(path, values.With(c.after.values, path, values.Varied(value)))
	r.differences = slices.DeleteFunc(r.differences, func(d difference) bool {
		return !slices.ContainsFunc(suspects, func(suspect difference) bool {
			return suspect.meets(d.object.ID, d.at) && (value != true || d.before == nil && len(d.at) == len(suspect.at))
		})
	})
	return r
}
