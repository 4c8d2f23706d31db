package upgrade

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// The annotations by which an object steers a deploy tool.
const (
	helmHook       = "helm.sh/hook"
	deletePolicy   = "helm.sh/hook-delete-policy"
	resourcePolicy = "helm.sh/resource-policy"
	argoHook       = "argocd.argoproj.io/hook"
	syncOptions    = "argocd.argoproj.io/sync-options"
)

func says(o *object.Object, annotation string, words ...string) bool {
	return slices.ContainsFunc(o.Annotation(annotation), func(word string) bool { return slices.Contains(words, word) })
}

func (s *side) deployer() release.Deployer { return s.Evaluation.Spec.Deployer }

// isHook reports whether the release's tool takes an object for a hook. Helm does not know those of Argo CD.
func (s *side) isHook(o *object.Object) bool {
	return len(o.Annotation(helmHook)) > 0 || !s.deployer().Tool.KeepsRecord() && len(o.Annotation(argoHook)) > 0
}

func runsOnUpgrade(hook *object.Object) bool {
	return says(hook, helmHook, "pre-upgrade", "post-upgrade")
}

// isDeletedFirst reports whether Helm deletes a hook before it creates it. A hook may name other times for that.
func isDeletedFirst(hook *object.Object) bool {
	return len(hook.Annotation(deletePolicy)) == 0 || says(hook, deletePolicy, "before-hook-creation")
}

// isMadeAnew reports whether each upgrade deletes an object and creates it again. Argo CD runs every hook at each sync.
func (s *side) isMadeAnew(o *object.Object) bool {
	if s.deployer().Tool.KeepsRecord() {
		return runsOnUpgrade(o) && isDeletedFirst(o) && !isCRD(o)
	}
	return says(o, syncOptions, "Force=true") && says(o, syncOptions, "Replace=true") || s.isHook(o) && isDeletedFirst(o)
}

// leaves reports whether a deploy leaves an object in the cluster.
func (s *side) leaves(o *object.Object) bool {
	hasRun := runsOnUpgrade(o) || says(o, helmHook, "pre-install", "post-install")
	return !s.refuses(o) && (!s.isHook(o) || hasRun && !says(o, deletePolicy, "hook-succeeded"))
}

// isUpdated reports whether an object is still there when its new state is applied.
func (c *Comparison) isUpdated(old, o *object.Object) bool {
	isApplied := !c.after.isHook(o) || runsOnUpgrade(o)
	return isApplied && c.before.leaves(old) && !c.after.isMadeAnew(o) && !c.isReinstalled()
}

// Move names the part of the release's identity that is new, and returns its text. Both are empty if none is.
func (c *Comparison) Move() (part, text string) {
	old, spec := c.before.Evaluation.Spec, c.after.Evaluation.Spec
	switch {
	case old.Guessed != spec.Guessed:
		return "", "" // A guess has only Helm's defaults for them.
	case c.before.Renderer.Namespace() != c.after.Renderer.Namespace():
		return "namespace", spec.Namespace
	case old.Name == spec.Name && spec.Deployer.IsAddress && c.isReplaced():
		return "address, which no moved block explains,", spec.Deployer.Label
	case old.Name != spec.Name, c.isReplaced():
		return "name", spec.Name
	}
	return "", ""
}

func (c *Comparison) isReplaced() bool { return c.after.deployer().Replaces(c.before.deployer()) }

// isReinstalled reports whether the tool makes another release in place of an upgrade.
func (c *Comparison) isReinstalled() bool {
	part, _ := c.Move()
	return part != "" && c.after.deployer().Tool.KeepsRecord() || c.isReplaced()
}

// survivesUpgrade reports whether an object stays when the release no longer has it, and what would make it stay.
func (s *side) survivesUpgrade(o *object.Object) (survives bool, protection string) {
	byHelm, byArgo := says(o, resourcePolicy, "keep"), says(o, syncOptions, "Prune=false")
	switch deployer := s.deployer(); deployer.Tool {
	case release.ArgoCD:
		return byArgo || deployer.SparesObjects, syncOptions + ": Prune=false"
	case release.OtherTool:
		return byArgo || byHelm, ""
	default:
		return byHelm, resourcePolicy + ": keep"
	}
}

// survivesUninstall is the same for the end of the whole release.
func (s *side) survivesUninstall(o *object.Object) (survives bool, protection string) {
	byArgo := s.deployer().Tool == release.ArgoCD && (isCRD(o) || says(o, syncOptions, "Delete=false"))
	return byArgo || s.isHook(o) || says(o, resourcePolicy, "keep"), resourcePolicy + ": keep"
}
