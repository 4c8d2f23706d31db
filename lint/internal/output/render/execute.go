package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// execute runs Helm's engine on the templates in scope, with marks added to their source.
func (r *Renderer) execute(
	instance *chart.Instance, final, overrides map[string]any, scope Scope, marks map[string][]text.Edit,
) (map[string]string, *helm.TemplateError) {
	key := strings.Join(scope.Only, "\n")
	pruned, known := r.unreachable[key]
	if !known && scope.Only != nil {
		pruned = r.Chart.Templates.Unreachable(scope.Only)
		r.unreachable[key] = pruned
	}
	release := r.options.Release
	if scope.Served != nil {
		release.Served = scope.Served
	}
	rewrite := helm.Rewrite{
		Partial: r.Chart.Templates.FixedTextPartial(), IsQuick: scope.IsQuick,
		Source: func(name string, stored []byte) ([]byte, bool) {
			return r.source(name, stored, scope, marks[name], pruned[name])
		},
	}
	isPlain := len(scope.Blank)+len(marks) == 0
	if isPlain && instance.HasRun.Load() && !r.isErring || scope.IsQuick && r.Chart.Templates.Copies() {
		var kept string
		if isPlain {
			kept = fmt.Sprint(scope.IsQuick, scope.Only == nil, len(pruned), key)
		}
		if files, ok := instance.ExecuteAgain(final, release, rewrite, kept); ok {
			return files, nil
		}
		if scope.SkipsCause {
			return nil, &helm.TemplateError{}
		}
		final = r.finalAgain(overrides)
	}
	files, failure := instance.Execute(final, release, rewrite)
	r.isErring = failure != nil
	if isPlain && scope.Only == nil && failure == nil {
		instance.HasRun.Store(true)
	}
	if len(pruned) == 0 || failure == nil || !failure.Undefined {
		return files, failure
	}
	// A computed name or a tpl text needs a define that seemed out of reach.
	r.unreachable[key] = nil
	return r.execute(instance, r.finalAgain(overrides), overrides, scope, marks)
}

// finalAgain replaces final values that templates may have changed.
func (r *Renderer) finalAgain(overrides map[string]any) map[string]any {
	final, _ := r.Final(overrides) // They have been merged once without an error.
	return final
}

// source returns what to run for a template, or false to leave it out.
func (r *Renderer) source(name string, stored []byte, scope Scope, marks, removals []text.Edit) ([]byte, bool) {
	file := r.Chart.Templates.File(name)
	switch {
	case slices.Contains(scope.Blank, Blank{Template: name, Whole: true}):
		return nil, true
	case file == nil:
		return stored, true
	case slices.Contains(scope.Blank, Blank{Template: name}):
		removals = file.WithoutBody()
	case scope.Only != nil && !templates.IsPartial(name) && !slices.Contains(scope.Only, name):
		return nil, false
	case len(file.FixedText)+len(marks)+len(removals) == 0:
		return stored, true
	}
	edits := slices.DeleteFunc(slices.Concat(marks, file.FixedText), func(edit text.Edit) bool {
		return slices.ContainsFunc(removals, func(removal text.Edit) bool {
			return removal.Start <= edit.Start && edit.Start < removal.End
		})
	})
	return []byte(file.With(append(edits, removals...))), true
}

// Files runs the templates just as they are stored, random text included.
func (r *Renderer) Files(overrides map[string]any) (map[string]string, error) {
	instance, final, err := r.coalesce(overrides, Scope{})
	if err != nil {
		return nil, err
	}
	files, failure := instance.Execute(final, r.options.Release, helm.Rewrite{})
	if failure != nil {
		return nil, errors.New(failure.Text)
	}
	return files, nil
}
