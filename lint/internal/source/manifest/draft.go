package manifest

import (
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// helmVersion is that of the Helm with which Argo CD and Flux render.
const helmVersion = "4.0.0"

// A Draft is a release that is being read from a manifest.
type Draft struct {
	*release.Spec
	Secrets []text.Text
}

// NewDraft starts a release.
func NewDraft() Draft { return Draft{Spec: &release.Spec{HelmVersion: helmVersion}} }

// Report adds a problem.
func (d *Draft) Report(p *problem.Problem) { d.Problems = append(d.Problems, *p) }

// GiveUp leaves the release unchecked.
func (d *Draft) GiveUp(why *problem.Problem) {
	d.Unchecked = true
	d.Report(why)
}
