package upgrade

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// Obstacles returns what the deploy tool stumbles over in what the old release has left in the cluster.
func (c *Comparison) Obstacles() (obstacles []lint.Obstacle) {
	for _, o := range c.after.output.All() {
		obstacle := c.obstacleOf(o)
		if obstacle.What == "" {
			continue
		}
		var isKnown bool
		obstacle.Update, isKnown = c.updateOf(o.ID, nil, func(others *object.Set) bool {
			return others.Get(o.ID) != nil && c.obstacleOf(others.Get(o.ID)).What == obstacle.What
		})
		if isKnown {
			obstacles = append(obstacles, obstacle)
		}
	}
	return append(obstacles, c.stillUsed()...)
}

// stillUsed finds the objects that the upgrade takes away from under others, which are not the release's.
func (c *Comparison) stillUsed() (obstacles []lint.Obstacle) {
	gone := slices.DeleteFunc(slices.Clone(c.before.result.Members()), func(m cluster.Member) bool {
		survives, _ := c.after.survivesUpgrade(m.Object)
		return c.after.result.Objects().Get(m.ID) != nil || survives
	})
	if len(gone) == 0 {
		return nil
	}
	view := c.after.View(c.after.result)
	for _, m := range gone {
		users := view.UsersOf(m.Provides())
		i := slices.IndexFunc(users, func(user cluster.Member) bool { return user.Origin != "" })
		if i < 0 || view.Provides(m.Provides()) {
			continue
		}
		if u, isKnown := c.updateOf(m.ID, nil, func(others *object.Set) bool { return others.Get(m.ID) == nil }); isKnown {
			obstacles = append(obstacles, lint.Obstacle{
				What: fmt.Sprintf("takes away %s, which %s still uses", m.ID, users[i].String()),
				Help: "change that too, or keep the name", Update: u, MayDeploy: true,
			})
		}
	}
	return obstacles
}

// obstacleOf returns that of a new object, or the zero Obstacle.
func (c *Comparison) obstacleOf(o *object.Object) lint.Obstacle {
	old, spec := c.before.output.Get(o.ID), c.after.Evaluation.Spec
	keepsRecord := spec.Deployer.Tool.KeepsRecord()
	if why := c.whyNotOwned(old, o); why != "" && keepsRecord && !spec.Deployer.TakesOwnership {
		what := fmt.Sprintf("makes the upgrade fail: Helm does not take over %s, since it %s", o.ID, why)
		return lint.Obstacle{What: what, Help: "upgrade once with --take-ownership"}
	}
	switch {
	case c.isReinstalled():
		return lint.Obstacle{}
	case old == nil:
	case old.Content != o.Content && c.isHookInTheWay(old, o) && !c.isNamedAnew(o):
		return lint.Obstacle{
			What: fmt.Sprintf("makes the upgrade fail: Helm 3 creates the hook %s while the last one is still there", o.ID),
			Help: "add before-hook-creation to its helm.sh/hook-delete-policy", MayDeploy: spec.AssumesHelmVersion || expires(old),
		}
	case keepsRecord && c.isDeletedAsHook(old, o):
		return lint.Obstacle{
			What: fmt.Sprintf("makes %s a hook, so the upgrade deletes it as an object that has left the release", o.ID),
			Help: "first deploy it with the annotation helm.sh/resource-policy: keep", MayDeploy: true,
		}
	case old.Content != o.Content && c.isUpdated(old, o):
		if ports := c.after.Renderer.Cluster().DroppedPorts(old.Manifest(), o.Manifest()); ports != nil {
			what := fmt.Sprintf("changes %s of %s, which then lacks a port: the upgrade's patch takes two ports with one number for the same", ports, o.ID)
			return lint.Obstacle{What: what, Help: "replace the object, or use server-side apply", MayDeploy: true}
		}
	}
	if keepsRecord && spec.Deployer.CRDs != release.ApplyCRDs {
		return c.withOldCRDs(o)
	}
	return lint.Obstacle{}
}

// whyNotOwned says why a new object is in the cluster without belonging to the release, or returns "".
func (c *Comparison) whyNotOwned(old, o *object.Object) string {
	switch {
	case c.after.isHook(o):
	case old == nil:
		if isCRD(o) && defines(c.before.crdFiles, o) {
			return "came from crds/"
		}
	case !c.before.leaves(old) || !c.before.deployer().Tool.KeepsRecord():
	case c.isReinstalled():
		if survives, _ := c.before.survivesUninstall(old); survives || !c.before.deployer().Uninstalls {
			return "belongs to the old release"
		}
	case c.before.isHook(old) && len(old.Annotation("meta.helm.sh/release-name")) == 0:
		return "was a hook"
	}
	return ""
}

// isHookInTheWay reports whether Helm 3, which never updates a hook, finds the object of the last run.
func (c *Comparison) isHookInTheWay(old, o *object.Object) bool {
	spec := c.after.Evaluation.Spec
	return spec.Deployer.Tool.KeepsRecord() && spec.Helm() != helm.Helm4 && c.after.isHook(o) && c.isUpdated(old, o)
}

// isDeletedAsHook reports whether Helm deletes an object as one that has left the release, after any hook has made it.
func (c *Comparison) isDeletedAsHook(old, o *object.Object) bool {
	survives, _ := c.after.survivesUpgrade(old)
	return !c.before.isHook(old) && c.after.isHook(o) && !says(o, helmHook, "post-upgrade") && !survives && !holdsData(old)
}

// withOldCRDs judges an object by the CRD that the cluster has, since the upgrade does not apply crds/.
func (c *Comparison) withOldCRDs(o *object.Object) lint.Obstacle {
	const help = "apply the new CRDs before the upgrade; with Flux, set upgrade.crds to CreateReplace"
	kind := kube.Kind{Group: o.Group, Kind: o.Kind}
	if o.Group == "" || slices.Equal(c.before.crdFiles, c.after.crdFiles) {
		return lint.Obstacle{}
	}
	now, stored := kube.Defining(kind, c.after.crdFiles), kube.Defining(kind, c.before.Renderer.CRDs(c.before.result))
	switch {
	case len(now) == 0:
		return lint.Obstacle{}
	case len(stored) > 0:
	case c.before.output.Get(o.ID) == nil && c.after.deployer().CRDs == release.InstallCRDs:
		what := fmt.Sprintf("adds %s, whose CRD is new in crds/; an upgrade installs nothing from there, so it fails", o.ID)
		return lint.Obstacle{What: what, Help: help}
	default:
		return lint.Obstacle{}
	}
	faultsBy := func(crds []*kube.CRD) []kube.Fault {
		return c.after.Renderer.Cluster().Check(o.Manifest(), func(kube.Kind) []*kube.CRD { return crds }).Faults
	}
	own := faultsBy(now)
	for _, fault := range faultsBy(stored) {
		if !fault.IsRemark() && !slices.ContainsFunc(own, fault.IsAt) {
			mayDeploy := fault.Deploys || fault.Stage == lint.UnknownField && c.after.Evaluation.Spec.AssumesHelmVersion
			fate := "refuses"
			if mayDeploy {
				fate = "drops"
			}
			what := fmt.Sprintf("sets %s in %s, which needs the new CRD in crds/; an upgrade leaves the old one, which %s it", fault.Field, o.ID, fate)
			return lint.Obstacle{What: what, Help: help, MayDeploy: mayDeploy}
		}
	}
	return lint.Obstacle{}
}

// defines reports whether one of some CRDs is for the same kind as an object that is a CRD.
func defines(crds []*kube.CRD, crd *object.Object) bool {
	group, _ := crd.Get("spec", "group").(string)
	kind, _ := crd.Get("spec", "names", "kind").(string)
	return len(kube.Defining(kube.Kind{Group: group, Kind: kind}, crds)) > 0
}
