package manifest

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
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

// AddYAML adds a layer of values.
func (d *Draft) AddYAML(content text.Text) {
	d.Layers = append(d.Layers, values.Layer{Syntax: lint.YAML, Text: content})
}

// Report adds a problem.
func (d *Draft) Report(p *problem.Problem) { d.Problems = append(d.Problems, *p) }

// GiveUp leaves the release unchecked.
func (d *Draft) GiveUp(why *problem.Problem) {
	d.Unchecked = true
	d.Report(why)
}
