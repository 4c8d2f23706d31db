package upgrade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Orphans returns the objects whose data the new release does not get.
func (c *Comparison) Orphans() (orphans []lint.Orphan) {
	for _, old := range c.before.output.All() {
		if !holdsData(old) || c.before.refuses(old) {
			continue
		}
		orphan, isLost := c.orphanOf(old, c.after.output)
		if !isLost {
			continue
		}
		var isKnown bool
		orphan.Update, isKnown = c.updateOf(old.ID, nil, func(others *object.Set) bool {
			_, isStillLost := c.orphanOf(old, others)
			return isStillLost
		})
		if !isKnown {
			continue
		}
		if heir := c.heirOf(old.ID); heir != nil && hasClaims(old) && !orphan.IsHook {
			if orphan.Heir = heir.String(); heir.Namespace != old.Namespace {
				orphan.HeirIn = heir.Namespace
			} else if heir.Kind == old.Kind && heir.Name != old.Name && orphan.Culprits == nil {
				orphan.Keeping, orphan.KeepingValue = c.keepName(old, heir)
			}
		}
		orphans = append(orphans, orphan)
	}
	return append(orphans, c.prunedCRDFiles()...)
}

// orphanOf reports whether an object's data is deleted or left behind when the release gets some new objects.
func (c *Comparison) orphanOf(old *object.Object, objects *object.Set) (orphan lint.Orphan, isLost bool) {
	o := objects.Get(old.ID)
	survives, protection := c.after.survivesUpgrade(old)
	switch {
	case c.isReinstalled():
		survives, protection = c.before.survivesUninstall(old)
		survives = survives || !c.before.deployer().Uninstalls
	case o != nil && c.after.isMadeAnew(o) && !c.before.isMadeAnew(old):
		survives, protection = false, ""
	case c.before.isHook(old), o != nil && !c.after.isHook(o):
		return orphan, false
	case isCRD(old) && c.after.deployer().Tool == release.ArgoCD && defines(c.after.crdFiles, old):
		return orphan, false // To Argo CD, crds/ is one more template.
	}
	orphan = newOrphan(old, survives, protection)
	orphan.IsHook = o != nil && c.after.isHook(o)
	isInUse := o != nil || !hasClaims(old) || mounts(objects, old.Namespace, cmp.Or(orphan.Claim, old.Name))
	return orphan, !orphan.IsKept || !isInUse
}

func newOrphan(old *object.Object, survives bool, protection string) lint.Orphan {
	update := lint.Update{Kind: old.Kind, Object: old.String()}
	orphan := lint.Orphan{Update: update, IsKept: survives, Protection: protection}
	if templates := claimTemplates(old); len(templates) > 0 {
		orphan.Claim = templates[0] + "-" + old.Name + "-0"
		orphan.IsKept = survives || old.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
	}
	return orphan
}

// prunedCRDFiles returns the CRDs that have left crds/, if Argo CD then deletes them.
func (c *Comparison) prunedCRDFiles() (orphans []lint.Orphan) {
	if c.after.deployer().Tool != release.ArgoCD || c.isReinstalled() {
		return nil
	}
	now := slices.Concat(c.after.crdFiles, c.after.result.CRDs())
	for _, crd := range c.before.crdFiles {
		if slices.ContainsFunc(now, func(other *kube.CRD) bool { return other.Digest() == crd.Digest() }) {
			continue
		}
		for _, old := range render.ObjectsIn(crd.Content) {
			if survives, protection := c.after.survivesUpgrade(old); !survives && !defines(now, old) {
				orphans = append(orphans, newOrphan(old, false, protection))
			}
		}
	}
	return orphans
}

// Removal returns what becomes of the data when a release is no longer declared.
func Removal(last State, uninstalls bool) (orphans []lint.Orphan) {
	s := newSide(last)
	for _, old := range s.output.All() {
		if !holdsData(old) || !s.leaves(old) {
			continue
		}
		survives, protection := s.survivesUninstall(old)
		if orphan := newOrphan(old, survives || !uninstalls, protection); !orphan.IsKept || hasClaims(old) {
			orphans = append(orphans, orphan)
		}
	}
	return orphans
}

// mounts reports whether some pod has a claim as a volume.
func mounts(objects *object.Set, namespace, claim string) bool {
	return slices.ContainsFunc(objects.All(), func(o *object.Object) bool {
		return o.Namespace == namespace && strings.Contains(o.Content, claim) &&
			slices.ContainsFunc(contentOf(o), func(l string) bool { return strings.HasSuffix(l, ".claimName="+claim) })
	})
}

var namesSomething = regexp.MustCompile(`(?i)^(full)?name(override)?$`)

// keepName looks for an override that gives an heir the old name. A trial with a
// mark shows what the chart puts around the value, and so what that has to be.
func (c *Comparison) keepName(old, heir *object.Object) (lint.Path, string) {
	const mark = "q0q"
	keys := slices.DeleteFunc(c.newKeys(), func(k key) bool {
		return !namesSomething.MatchString(k.path.Last().Key) || !c.after.mayReach(k.path, []string{heir.Template})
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
		return c.before.output.Get(o.ID) != nil && hasClaims(o)
	})
}
