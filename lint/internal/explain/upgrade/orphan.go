package upgrade

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// An Orphan is a claim, or a StatefulSet with claim templates, that the release no longer has.
type Orphan struct {
	Object render.ID
	// Heir takes its place, unless it is the zero ID.
	Heir render.ID
	// Claim is the name of a StatefulSet's first claim.
	Claim string
	// IsKept says that the claims stay in the cluster.
	IsKept bool
	// Culprits are the changed overrides that bring it about. With none, the chart does.
	Culprits []lint.Path
	// InDoubt says that it may only come of not knowing the old values.
	InDoubt bool
	// Keeping is an override with which the object keeps its name, if there is one, and KeepingValue its value.
	Keeping      lint.Path
	KeepingValue string
}

// Orphans returns the objects whose data the new release does not get.
func (c *Comparison) Orphans() (orphans []Orphan) {
	for _, old := range c.before.output.without(c.after.output) {
		orphan, claim := Orphan{Object: old.ID, IsKept: old.isKept()}, old.Name
		if templates := old.claimTemplates(); len(templates) > 0 {
			claim = templates[0] + "-" + old.Name + "-0"
			orphan.Claim = claim
			orphan.IsKept = orphan.IsKept || old.get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
		} else if !old.isClaim() {
			continue
		}
		if old.isHook() || c.before.refuses(old) || orphan.IsKept && c.after.mounts(claim) {
			continue
		}
		isGone := func(other output) bool { return other[old.ID] == nil }
		orphan.Culprits, orphan.InDoubt = c.culprits(old.ID, nil, isGone), c.mayComeOfMigration(isGone)
		if slices.ContainsFunc(orphan.Culprits, c.isUnknown) {
			continue
		}
		if heir := c.heirs()[old.ID]; heir != nil {
			if orphan.Heir = heir.ID; heir.Kind == old.Kind && orphan.Culprits == nil {
				orphan.Keeping, orphan.KeepingValue = c.keepName(old, heir)
			}
		}
		orphans = append(orphans, orphan)
	}
	return orphans
}

func (o *object) isKept() bool {
	return slices.Contains(o.annotation("helm.sh/resource-policy"), "keep") || slices.Contains(o.annotation("argocd.argoproj.io/sync-options"), "Prune=false")
}

// mounts reports whether some pod of the output has a claim as a volume.
func (s *side) mounts(claim string) bool {
	return slices.ContainsFunc(s.output.sorted(), func(o *object) bool {
		return strings.Contains(o.document.Content, claim) &&
			slices.ContainsFunc(o.lines(), func(line string) bool { return strings.HasSuffix(line, ".claimName="+claim) })
	})
}

var namesSomething = regexp.MustCompile(`(?i)^(full)?name(override)?$`)

// keepName looks for an override that gives an heir the old name. A trial with a
// mark shows what the chart puts around the value, and so what that has to be.
func (c *Comparison) keepName(old, heir *object) (lint.Path, string) {
	const mark = "q0q"
	search := newSearch(c)
	keys := slices.DeleteFunc(search.keys(), func(k key) bool {
		return !namesSomething.MatchString(k.path.Last().Key) || !search.mayReach(k.path, []string{heir.document.Template})
	})
	// The innermost renames the fewest other objects.
	slices.SortStableFunc(keys, func(a, b key) int { return len(b.path) - len(a.path) })
	for _, k := range keys[:min(len(keys), maxTrials)] {
		for _, o := range c.after.render(values.With(c.after.values, k.path, mark)).sorted() {
			prefix, suffix, isMarked := strings.Cut(o.Name, mark)
			value, hasPrefix := strings.CutPrefix(old.Name, prefix)
			value, hasSuffix := strings.CutSuffix(value, suffix)
			if o.Kind == old.Kind && o.document.Template == heir.document.Template && isMarked && hasPrefix && hasSuffix && value != "" &&
				c.keeps(old, values.With(c.after.values, k.path, value)) {
				return k.path, value
			}
		}
	}
	return nil, ""
}

// keeps reports whether some overrides bring an object back, and cost no other its data.
func (c *Comparison) keeps(old *object, overrides map[string]any) bool {
	trial := c.after.render(overrides)
	return trial[old.ID] != nil && !slices.ContainsFunc(c.after.output.without(trial), func(o *object) bool {
		return c.before.output[o.ID] != nil && (o.isClaim() || len(o.claimTemplates()) > 0)
	})
}
