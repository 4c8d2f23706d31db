package upgrade

import (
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
	differences  []object.Difference
	objects      *object.Set
}

// reversalOf returns what the new output has otherwise than one with another setting.
func (c *Comparison) reversalOf(key lint.Path, other experiment.Setting) *reversal {
	r := &reversal{key: key, kind: lint.ByOverride, isLastResort: key == nil}
	if reversed := c.after.Run(other); reversed != nil {
		r.differences, r.objects = c.after.differences(reversed, c.after.result), reversed.Objects()
	}
	return r
}

// reverseOverrides undoes each changed override. Many entries that no template can name, such as
// a thousand annotations, are undone with their whole map, since a render for each would cost their square.
func (c *Comparison) reverseOverrides() (reversals []*reversal) {
	paths, crowds := values.Differences(nil, c.before.values, c.after.values), map[string]int{}
	for _, path := range paths {
		crowds[c.after.namedPart(path).String()]++
	}
	for _, key := range paths {
		outer := c.after.namedPart(key)
		isInCrowd := len(outer) > 0 && crowds[outer.String()] > experiment.MaxPeers
		if isInCrowd {
			key = outer
		}
		if slices.ContainsFunc(reversals, func(r *reversal) bool { return slices.Equal(r.key, key) }) {
			continue
		}
		reversed := c.after.setting.WithoutPath(key)
		if was, had := key.In(c.before.values); had {
			reversed = c.after.setting.Supplying(key, was)
		}
		r := c.reversalOf(key, reversed)
		r.isLastResort = isInCrowd
		reversals = append(reversals, r)
	}
	return reversals
}

// namedPart returns a path as far as the chart names its keys.
func (s *side) namedPart(path lint.Path) lint.Path {
	for end, step := range path {
		if !slices.Contains(s.chart.Keys(path[:end]), step.Key) {
			return path[:end]
		}
	}
	return path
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
	for _, r := range c.reversals() {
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
func (c *Comparison) reverseDefaults() (reversals []*reversal) {
	if !c.chartChanged() {
		return nil
	}
	for _, path := range values.Differences(nil, c.before.chart.Defaults, c.after.chart.Defaults) {
		was, had := path.In(c.before.chart.Defaults)
		usual, _ := path.In(c.after.chart.Defaults)
		if _, isSet := path.In(c.after.values); isSet || c.IsUnread(path) || !had && usual != true {
			continue
		}
		r := c.reversalOf(path, c.after.setting.Supplying(path, was))
		if r.kind = lint.ByDefault; !had {
			// The template may have had a new switch built in, so that counts only for the objects that it adds.
			r.differences = slices.DeleteFunc(r.differences, func(d object.Difference) bool { return d.Old != nil })
		}
		reversals = append(reversals, r)
	}
	return reversals
}
