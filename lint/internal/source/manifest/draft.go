package manifest

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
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

// Lack reports why some values are not known, and adds a layer that may set anything. It does nothing for nil.
func (d *Draft) Lack(why *problem.Problem) {
	if why != nil {
		d.Report(why)
		d.AddYAML(text.Unknown(why.At))
	}
}

// Invalid returns the problem of a manifest that the tool refuses.
func Invalid(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.InvalidManifest, At: at, Message: fmt.Sprintf(format, args...)}
}

// Unchecked returns the problem of a release that cannot be evaluated.
func Unchecked(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.NotChecked, At: at, Message: fmt.Sprintf(format, args...)}
}

// Skipped returns the problem of a lesser part that cannot be evaluated.
func Skipped(at text.Place, format string, args ...any) *problem.Problem {
	p := Unchecked(at, format, args...)
	p.Severity = lint.Info
	return p
}

// Unreadable returns the problem of a file that a manifest names in vain.
func Unreadable(at text.Place, file string, cause error) *problem.Problem {
	return &problem.Problem{Rule: rule.UnreadableFile, At: at, Message: fmt.Sprintf("%s cannot be read: %v", file, cause)}
}

// OverLimit returns the problem of input that is too big to check.
func OverLimit(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.LimitExceeded, At: at, Message: fmt.Sprintf(format, args...)}
}
