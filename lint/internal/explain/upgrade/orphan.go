package upgrade

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// Orphans returns the objects whose data the new release does not get.
func (c *Comparison) Orphans() (orphans []lint.Orphan) {
	for _, old := range c.before.output.Without(c.after.output) {
		orphan, claim := lint.Orphan{IsKept: isKept(old)}, old.Name
		if templates := claimTemplates(old); len(templates) > 0 {
			claim = templates[0] + "-" + old.Name + "-0"
			orphan.Claim = claim
			orphan.IsKept = orphan.IsKept || old.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
		} else if !isClaim(old) {
			continue
		}
		if isHook(old) || c.before.refuses(old) || orphan.IsKept && c.after.mounts(claim) {
			continue
		}
		var isKnown bool
		orphan.Update, isKnown = c.updateOf(old.ID, nil, func(others *object.Set) bool { return others.Get(old.ID) == nil })
		if !isKnown {
			continue
		}
		if heir := c.heirs()[old.ID]; heir != nil {
			if orphan.Heir = heir.String(); heir.Kind == old.Kind && orphan.Culprits == nil {
				orphan.Keeping, orphan.KeepingValue = c.keepName(old, heir)
			}
		}
		orphans = append(orphans, orphan)
	}
	return orphans
}

func isKept(o *object.Object) bool {
	return slices.Contains(o.Annotation("helm.sh/resource-policy"), "keep") ||
		slices.Contains(o.Annotation("argocd.argoproj.io/sync-options"), "Prune=false")
}

// mounts reports whether some pod of the output has a claim as a volume.
func (s *side) mounts(claim string) bool {
	return slices.ContainsFunc(s.output.All(), func(o *object.Object) bool {
		return strings.Contains(o.Content, claim) &&
			slices.ContainsFunc(linesOf(o), func(line string) bool { return strings.HasSuffix(line, ".claimName="+claim) })
	})
}

var namesSomething = regexp.MustCompile(`(?i)^(full)?name(override)?$`)

// keepName looks for an override that gives an heir the old name. A trial with a
// mark shows what the chart puts around the value, and so what that has to be.
func (c *Comparison) keepName(old, heir *object.Object) (lint.Path, string) {
	const mark = "q0q"
	search := newSearch(c)
	keys := slices.DeleteFunc(search.keys(), func(k key) bool {
		return !namesSomething.MatchString(k.path.Last().Key) || !search.mayReach(k.path, []string{heir.Template})
	})
	// The innermost renames the fewest other objects.
	slices.SortStableFunc(keys, func(a, b key) int { return len(b.path) - len(a.path) })
	for _, k := range keys[:min(len(keys), maxTrials)] {
		for _, o := range c.after.Run(c.after.setting.Supplying(k.path, mark)).Objects().All() {
			prefix, suffix, isMarked := strings.Cut(o.Name, mark)
			value, hasPrefix := strings.CutPrefix(old.Name, prefix)
			value, hasSuffix := strings.CutSuffix(value, suffix)
			isHeir, fits := o.Kind == old.Kind && o.Template == heir.Template, isMarked && hasPrefix && hasSuffix
			if isHeir && fits && value != "" && c.keeps(old, c.after.setting.Supplying(k.path, value)) {
				return k.path, value
			}
		}
	}
	return nil, ""
}

// keeps reports whether a setting brings an object back, and costs no other its data.
func (c *Comparison) keeps(old *object.Object, setting experiment.Setting) bool {
	trial := c.after.Run(setting).Objects()
	return trial.Get(old.ID) != nil && !slices.ContainsFunc(c.after.output.Without(trial), func(o *object.Object) bool {
		return c.before.output.Get(o.ID) != nil && (isClaim(o) || len(claimTemplates(o)) > 0)
	})
}
