package render

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// maxDescent bounds how many nested includes Locate follows.
const maxDescent = 5

// Locate returns the template line that prints a line of a template's output.
// It follows includes inwards until stop accepts a line. The result has no
// File if the line cannot be told.
//
// Each step is a render with marks in one more template. A mark can change what
// a template does, so a step counts only if it prints the same line.
func (r *Renderer) Locate(
	overrides map[string]any, scope Scope, template, output string, line int, stop func(templates.Site) bool,
) templates.Site {
	want := strings.TrimSpace((&text.File{Content: output}).Line(line).String())
	wantKey, _, _ := strings.Cut(want, ":")
	var found templates.Site
	var marker templates.Marker
	marked := map[string]bool{}
	for name := template; name != "" && !marked[name] && len(marked) < maxDescent; name = found.Calls {
		marked[name] = true
		for _, tree := range r.Chart.Templates.Find(name) {
			marker.Mark(tree)
		}
		instance, final, err := r.coalesce(overrides, scope)
		if err != nil {
			break
		}
		files, failure := r.execute(instance, final, overrides, scope, marker.Edits)
		site, content := marker.Source(files[template], line)
		if key, _, _ := strings.Cut(strings.TrimSpace(content), ":"); failure != nil || site.File == nil || key != wantKey {
			break
		}
		if found = site; stop(site) {
			break
		}
	}
	return found
}
