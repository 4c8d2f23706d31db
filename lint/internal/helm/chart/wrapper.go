package chart

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// maxWrapperTemplates allows for the Secret, the Ingress and the few others that
// people add to a chart which they only configure.
const maxWrapperTemplates = 4

// IsWrapper reports whether the chart is there to give values to its dependencies.
func (c *Chart) IsWrapper() bool {
	return c.ownTemplates() <= maxWrapperTemplates &&
		slices.ContainsFunc(c.Subcharts, func(subchart lint.Subchart) bool { return !subchart.Library })
}

func (c *Chart) ownTemplates() (n int) {
	for _, file := range c.Chart.Templates() {
		if !templates.IsPartial(file.Name) {
			n++
		}
	}
	return n
}

// IsForDependency reports whether a key in a wrapper's values.yaml can only be
// meant for a dependency: it stands under one's name, or one has a key like it.
func (c *Chart) IsForDependency(key lint.Path) bool {
	return len(key) > 0 && slices.ContainsFunc(c.Subcharts, func(subchart lint.Subchart) bool {
		_, isTheirs := slices.Concat(subchart.Path, key).In(c.Defaults)
		return !subchart.Library && (key.Within(subchart.Path) || isTheirs)
	})
}
