package upgrade

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A reversal is a changed value, and what putting the old one back does to the new output.
type reversal struct {
	// key is nil for all overrides at once.
	key  lint.Path
	kind lint.CauseKind
	// isRetired marks an override that the new chart no longer reads.
	isRetired bool
	// isLastResort says that it is a cause only where no other is.
	isLastResort bool
	// crowd holds the entries of the map at key that are put back together.
	crowd       map[string]bool
	differences []object.Difference
	objects     *object.Set
}

// reversalOf returns what the new output has otherwise than one with another setting.
func (c *Comparison) reversalOf(key lint.Path, other experiment.Setting) *reversal {
	r := &reversal{key: key, kind: lint.ByOverride, isLastResort: key == nil}
	if reversed := c.after.Run(other); reversed != nil {
		r.differences, r.objects = c.after.differences(reversed, c.after.result), reversed.Objects()
	}
	return r
}

// changedOverrides returns the paths at which the overrides differ. Where that is so for many entries that no template
// can name, such as a thousand annotations, their map stands for that crowd. A render for each would cost their square.
func (c *Comparison) changedOverrides() (paths []lint.Path, crowds map[string]map[string]bool) {
	paths, crowds = values.Differences(nil, c.before.values, c.after.values), map[string]map[string]bool{}
	for _, path := range paths {
		for end := 1; end < len(path); end++ {
			outer := path[:end].String()
			if crowds[outer] == nil {
				crowds[outer] = map[string]bool{}
			}
			crowds[outer][path[end].Key] = !slices.Contains(c.after.chart.Keys(path[:end]), path[end].Key)
		}
	}
	maps.DeleteFunc(crowds, func(_ string, entries map[string]bool) bool {
		maps.DeleteFunc(entries, func(_ string, isAnonymous bool) bool { return !isAnonymous })
		return len(entries) <= experiment.MaxPeers
	})
	for i := range paths {
		for end := 1; end < len(paths[i]); end++ {
			if crowds[paths[i][:end].String()][paths[i][end].Key] {
				paths[i] = paths[i][:end]
			}
		}
	}
	return slices.CompactFunc(paths, slices.Equal), crowds
}

// withOld returns the new overrides with the old one at a path, or with the old entries of a crowd there.
func (c *Comparison) withOld(path lint.Path, crowd map[string]bool) experiment.Setting {
	was, had := path.In(c.before.values)
	if crowd != nil {
		now, _ := path.In(c.after.values)
		old, _ := was.(map[string]any)
		entries, _ := now.(map[string]any)
		entries = helm.CloneMap(entries)
		for key := range crowd {
			if entries[key] = old[key]; old[key] == nil {
				delete(entries, key)
			}
		}
		was, had = entries, true
	}
	if had {
		return c.after.setting.Supplying(path, was)
	}
	return c.after.setting.WithoutPath(path)
}

// reverseOverrides undoes each changed override that can affect a template, or any if that is "".
func (c *Comparison) reverseOverrides(template string) (reversals []*reversal) {
	paths, crowds := c.changedOverrides()
	for _, path := range paths {
		name := path.String()
		reversed := c.withOld(path, crowds[name])
		affected := c.after.Renderer.Affected(c.after.values, reversed.Values())
		if template != "" && affected != nil && !slices.Contains(affected, template) {
			continue
		}
		if c.reversals[name] == nil {
			c.reversals[name] = c.reversalOf(path, reversed)
			c.reversals[name].crowd = crowds[name]
		}
		reversals = append(reversals, c.reversals[name])
	}
	return reversals
}

// A trouble reports whether some objects have what is wrong with the new ones.
type trouble func(*object.Set) bool

// updateOf traces what is wrong with a field, or with a whole object. It reports false if unknown values decide it.
func (c *Comparison) updateOf(id object.ID, at object.Address, isTroubled trouble) (u lint.Update, isKnown bool) {
	u = lint.Update{Kind: id.Kind, Object: id.String(), Culprits: c.culprits(id, at, isTroubled)}
	u.IsLeftOut = len(u.Culprits) > 0 && values.Find(c.after.Merged.Root, u.Culprits[0]) == nil
	u.InDoubt = c.mayComeOfMigration(isTroubled)
	return u, !slices.ContainsFunc(u.Culprits, c.isUnknown)
}

// culprits returns the changed overrides behind a field or an object, unless the
// trouble is still there with the old ones.
func (c *Comparison) culprits(id object.ID, at object.Address, isTroubled trouble) (paths []lint.Path) {
	if helm.Equal(c.before.values, c.after.values) {
		return nil
	}
	if withOld := c.withOldValues(); withOld != nil && isTroubled(withOld.Objects()) {
		return nil
	}
	var template string
	if o := c.after.output.Get(id); o != nil {
		template = o.Template
	}
	for _, r := range c.reverseOverrides(template) {
		touches := slices.ContainsFunc(r.differences, func(d object.Difference) bool { return meets(d, id, at) })
		if touches || r.objects != nil && !isTroubled(r.objects) {
			paths = append(paths, r.key)
		}
	}
	return paths
}

// mayComeOfMigration reports whether some trouble hangs on keys that only the new
// chart reads, while the old values are not known. Those may have said the same with the old keys.
func (c *Comparison) mayComeOfMigration(isTroubled trouble) bool {
	if !c.before.Evaluation.Spec.HasLaterValues {
		return false
	}
	newKeys := slices.DeleteFunc(leavesOf(c.after.Merged.Root), func(o *lint.Override) bool {
		return c.before.Usage(o.Path).Read || c.IsUnread(o.Path)
	})
	if len(newKeys) == 0 {
		return false
	}
	other := c.after.Run(c.after.setting.Without(newKeys...))
	return other != nil && !isTroubled(other.Objects())
}

// isUnknown reports whether a value is known only at deploy time, before or after.
func (c *Comparison) isUnknown(path lint.Path) bool {
	return slices.ContainsFunc([]*side{c.before, c.after}, func(s *side) bool {
		o := values.Nearest(s.Merged.Root, path)
		isUnknown := func(inner *lint.Override) bool { return inner.Unknown }
		holdsUnknown := len(o.Path) == len(path) && slices.ContainsFunc(slices.Collect(o.All()), isUnknown)
		return o.Unknown || holdsUnknown
	})
}

// reverseDefaults does the same for the defaults that have changed, and that the user leaves as they are.
func (c *Comparison) reverseDefaults(changed []object.Difference) (reversals []*reversal) {
	if !c.chartChanged() {
		return nil
	}
	for _, path := range values.Differences(nil, c.before.chart.Defaults, c.after.chart.Defaults) {
		if _, isSet := path.In(c.after.values); isSet || c.IsUnread(path) {
			continue
		}
		var r *reversal
		if was, had := path.In(c.before.chart.Defaults); had {
			r = c.reversalOf(path, c.after.setting.Supplying(path, was))
		} else {
			r = c.reverseNewDefault(path, changed)
		}
		r.kind, reversals = lint.ByDefault, append(reversals, r)
	}
	return reversals
}

// reverseNewDefault is for a key that the old chart lacks. The template may have had
// the same built in, so it counts only where it is printed, or turns on just what is added.
func (c *Comparison) reverseNewDefault(path lint.Path, changed []object.Difference) *reversal {
	value, _ := path.In(c.after.chart.Defaults)
	suspects := slices.DeleteFunc(slices.Clone(changed), func(d object.Difference) bool {
		if value == true {
			return d.Before != nil
		}
		return len(marksShowing(value, subjectOf(d), d.At, d.After)) <= len(marksShowing(value, subjectOf(d), d.At, d.Before))
	})
	if len(suspects) == 0 || helm.IsEmpty(value) {
		return &reversal{}
	}
	r := c.reversalOf(path, c.after.setting.Supplying(path, values.Varied(value)))
	r.isLastResort = value == true
	r.differences = slices.DeleteFunc(r.differences, func(d object.Difference) bool {
		return !slices.ContainsFunc(suspects, func(suspect object.Difference) bool {
			isWhollyAdded := d.Before == nil && len(d.At) == len(suspect.At)
			return meets(suspect, subjectOf(d).ID, d.At) && (value != true || isWhollyAdded)
		})
	})
	return r
}
