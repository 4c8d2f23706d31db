package evaluate

import (
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Peek is Render for a caller that gives no verdict. It skips the schemas, and takes quicker functions.
func (ev *Evaluator) Peek(spec *release.Spec) *Evaluation {
	e := ev.Prepare(spec)
	if e.Renderable {
		e.Output = e.Renderer().Render(e.Overrides, render.Scope{TemplatesOnly: true, SkipsCause: true})
	}
	return e
}
