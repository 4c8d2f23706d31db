package render

import (
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/templates"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// execute runs Helm's engine on the templates in scope, with marks added to their source.
func (r *Renderer) execute(instance *helmchart.Chart, final, overrides map[string]any, scope Scope, marks map[string][]text.Edit) (map[string]string, error) {
	key := strings.Join(scope.Only, "\n")
	blanks, known := r.unreachable[key]
	if !known && scope.Only != nil {
		blanks = r.Chart.Templates.Unreachable(scope.Only)
		r.unreachable[key] = blanks
	}
	prepared := chart.Copy(instance, func(*helmchart.Chart) {})
	if r.prepare(prepared, scope, marks, blanks) {
		prepared.Templates = append(prepared.Templates, &helmchart.File{Name: templates.SteadyPartial, Data: templates.SteadyDefinitions()})
	}
	files, err := engine.Render(prepared, chartutil.Values{
		"Chart":        prepared.Metadata,
		"Capabilities": r.capabilities,
		"Values":       chartutil.Values(final),
		"Release": map[string]any{
			"Name": r.options.Name, "Namespace": r.options.Namespace, "Service": "Helm",
			"Revision": 1, "IsInstall": !r.options.IsUpgrade, "IsUpgrade": r.options.IsUpgrade,
		},
	})
	if len(blanks) == 0 || err == nil || !templates.IsUndefined(err.Error()) {
		return files, err
	}
	// The templates may have changed the values before they failed.
	r.unreachable[key] = nil
	if final, err = r.Final(overrides); err != nil {
		return nil, err
	}
	return r.execute(instance, final, overrides, scope, marks)
}

// prepare gives a copy of a chart the templates to run, and reports whether
// any of them needs the steady definitions.
func (r *Renderer) prepare(c *helmchart.Chart, scope Scope, marks, blanks map[string][]text.Edit) (steadied bool) {
	all := c.Templates
	c.Templates = nil
	prefix := c.ChartFullPath()
	for _, template := range all {
		name := path.Join(prefix, template.Name)
		switch file := r.Chart.Templates.File(name); {
		case slices.Contains(scope.Blank, name):
			template = &helmchart.File{Name: template.Name}
		case file == nil:
		case scope.Only != nil && !templates.IsPartial(name) && !slices.Contains(scope.Only, name):
			continue
		case len(file.Steady)+len(marks[name])+len(blanks[name]) > 0:
			edits := slices.DeleteFunc(slices.Concat(marks[name], file.Steady), func(edit text.Edit) bool {
				return slices.ContainsFunc(blanks[name], func(blank text.Edit) bool { return blank.Start <= edit.Start && edit.Start < blank.End })
			})
			template = &helmchart.File{Name: template.Name, Data: []byte(file.With(append(edits, blanks[name]...)))}
			steadied = steadied || len(file.Steady) > 0
		}
		c.Templates = append(c.Templates, template)
	}
	for _, subchart := range c.Dependencies() {
		steadied = r.prepare(subchart, scope, marks, blanks) || steadied
	}
	return steadied
}
