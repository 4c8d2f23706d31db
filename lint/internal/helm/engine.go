package helm

import (
	"path"
	"slices"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
)

// A Release is what templates see besides the chart and the values.
type Release struct {
	Name, Namespace string
	// KubeVersion is one that [ParseKubeVersion] takes.
	KubeVersion string
	// APIVersions are added to Served, or if that is nil to what helm template assumes.
	APIVersions, Served []string
	Helm                *semver.Version
	IsUpgrade           bool
	// Upgrades counts those since the install.
	Upgrades int
}

// A Rewrite gives the engine other templates than the stored ones.
type Rewrite struct {
	// Source returns what to run in place of a template, given its full name,
	// or false to leave the template out. If it is nil, all stay as they are.
	Source func(name string, stored []byte) ([]byte, bool)
	// Partial, if not empty, holds more defines.
	Partial []byte
	// IsQuick lets [Instance.ExecuteAgain] take quicker functions than Helm's own. No verdict may rest on that.
	IsQuick bool
}

// addedPartial is the name that Rewrite.Partial gets.
const addedPartial = "templates/_helmvet.tpl"

// Execute runs the templates with final values, which they may change, and
// returns the output of each.
func (in *Instance) Execute(
	final map[string]any, release Release, rewrite Rewrite,
) (map[string]string, *TemplateError) {
	files, err := in.library.render(in.prepare(rewrite), final, release, release.object())
	if err != nil {
		return nil, readTemplateError(err.Error())
	}
	return files, nil
}

func (in *Instance) prepare(rewrite Rewrite) *chart.Chart {
	prepared := copyChart(in.loaded, func(*chart.Chart) {})
	if rewrite.Source != nil {
		rewrite.apply(prepared)
	}
	if len(rewrite.Partial) > 0 {
		prepared.Templates = append(slices.Clip(prepared.Templates), &chart.File{Name: addedPartial, Data: rewrite.Partial})
	}
	return prepared
}

func (r Rewrite) apply(c *chart.Chart) {
	stored, prefix := c.Templates, c.ChartFullPath()
	c.Templates = nil
	for _, template := range stored {
		if source, runs := r.Source(path.Join(prefix, template.Name), template.Data); runs {
			c.Templates = append(c.Templates, &chart.File{Name: template.Name, Data: source})
		}
	}
	for _, subchart := range c.Dependencies() {
		r.apply(subchart)
	}
}

// object returns what templates see as .Release.
func (r Release) object() map[string]any {
	return map[string]any{
		"Name": r.Name, "Namespace": r.Namespace, "Service": "Helm",
		"Revision": 1 + r.Upgrades, "IsInstall": !r.IsUpgrade, "IsUpgrade": r.IsUpgrade,
	}
}

func (r Release) apiVersions(assumed []string) []string {
	if r.Served != nil {
		assumed = r.Served
	}
	return slices.Concat(assumed, r.APIVersions)
}
