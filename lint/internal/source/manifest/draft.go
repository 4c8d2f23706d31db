package manifest

import (
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// usualHelm is the last Helm 3 that Argo CD and Flux have. Their later versions have Helm 4.
const usualHelm = "3.19.4"

// A Draft is a release that is being read from a manifest.
type Draft struct {
	*release.Spec
	Secrets []text.Text
}

// NewDraft starts a release.
func NewDraft() Draft {
	return Draft{Spec: &release.Spec{HelmVersion: usualHelm, AssumesHelmVersion: true}}
}

// pinned matches a revision that is a version or a commit, and not a branch that the work tree is on its way to.
var pinned = regexp.MustCompile(`\d\.\d|^[0-9a-f]{7,40}$`)

// PinTo doubts a release that takes some paths from a revision, unless they are there as they are here.
func (d *Draft) PinTo(c *Checkout, revision string, paths ...string) {
	if len(paths) == 0 || !pinned.MatchString(revision) {
		return
	}
	then, err := c.At(revision)
	if err != nil || slices.ContainsFunc(paths, func(path string) bool { return c.Snapshot.Differs(then, path, nil) }) {
		d.Doubt = "the release is pinned to " + revision + ", and helmvet checked the work tree"
	}
}

var (
	targetKind = regexp.MustCompile(`^\w+$`)
	patchKind  = regexp.MustCompile(`(?m)^kind: *(\w+)\s*$`)
)

// AddPatch notes which kinds a patch of kustomize may change. Its content counts if it has no target.
func (d *Draft) AddPatch(target *Value, content string) {
	kinds := []string{targetKind.FindString(target.Get("kind").String())}
	if matches := patchKind.FindAllStringSubmatch(content, -1); target == nil && matches != nil {
		kinds = nil
		for _, match := range matches {
			kinds = append(kinds, match[1])
		}
	}
	d.IsPatched, d.PatchedKinds = true, append(d.PatchedKinds, kinds...)
}
