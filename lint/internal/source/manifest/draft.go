package manifest

import (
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
