package blame

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A trial is the investigation of one failure.
type trial struct {
	*Analysis
	failure *render.Failure
	scope   render.Scope
	frames  []helm.Frame
	// templates are those that may have been running. Helm does not name one
	// that calls a helper with the template action.
	templates []string

	// isRandom says that the refused text differs from render to render.
	isRandom bool

	// candidates are overrides that together are known to fail.
	candidates []*lint.Override
	// suspects are the fewest overrides that still fail, likeliest culprit
	// first. least is the setting with only those, and evidence its render.
	suspects []*lint.Override
	least    experiment.Setting
	evidence *render.Result
	// cure is the value, at the culprit or the missing path, that ends the
	// failure, and cured the render with it. Both are nil if none was found.
	cure  any
	cured *render.Result
}

func (t *trial) probe(s experiment.Setting) *render.Result { return t.Probe(s, t.scope) }

// instead renders the least setting with another value for an override.
func (t *trial) instead(o *lint.Override, value any) *render.Result {
	return t.probe(t.least.With(o, value))
}

// giveUp reports the failure as it is.
func (t *trial) giveUp() {
	v := t.verdict()
	v.Untraced = true
	t.Verdicts = append(t.Verdicts, v)
	t.Tolerated[t.failure.Identity()] = true
}

// findScope finds the least that has to be rendered to see the failure again.
func (t *trial) findScope() {
	f, set := t.failure, t.Renderer.Chart.Templates
	if f.Stage == lint.Schema {
		t.scope = render.Scope{SchemaOnly: true}
		return
	}
	t.templates = []string{f.Template}
	if templates.IsPartial(f.Template) && !f.Engine.Unparsable {
		t.templates = set.Callers(f.Template, f.Engine.Frames[0].Line)
	}
	t.scope = t.Scope()
	for _, name := range t.templates {
		if t.scope = t.Scope(name); len(t.templates) == 1 || t.probe(t.Base).Find(f) != nil {
			return
		}
	}
}

// reproduces reports whether the failure shows again, and widens the scope if
// it must: templates can change the values for one another.
func (t *trial) reproduces(stale bool) bool {
	t.candidates = t.Base.Pieces(t.merged.Root)
	t.rank(t.candidates)
	for _, lead := range t.leads() {
		if t.evidence = t.probe(t.Base.Only(lead)); t.evidence.Has(t.failure) {
			t.candidates = lead
			return true
		}
	}
	if t.evidence = t.probe(t.Base); t.evidence.Has(t.failure) {
		return true
	}
	if stale {
		return false // If it is still there, the next round has it.
	}
	t.scope.Only = nil
	if t.evidence = t.probe(t.Base); t.evidence.Find(t.failure) == nil {
		t.giveUp() // Its wording is random. It is a failure all the same.
		return false
	}
	t.isRandom = !t.evidence.Has(t.failure)
	return true
}

// showsIn reports whether a render has the very failure, and not one like it
// that comes of taking an override away.
func (t *trial) showsIn(result *render.Result) bool {
	return result.Has(t.failure) || t.isRandom && result.Find(t.failure) != nil
}

// leads returns small sets of candidates that are likely to show the failure
// alone. With them, 300 mistakes do not each cost a render of all 300.
func (t *trial) leads() (leads [][]*lint.Override) {
	if len(t.candidates) > 1 && !t.failure.Absent && namedAfter(t.candidates[0], t.failure.Fault.Field) != nil {
		leads = append(leads, t.candidates[:1])
	}
	if len(t.candidates) <= experiment.MaxPeers {
		return leads
	}
	// A mistake that is made in one item of a list is often made in the next ones too.
	for _, earlier := range slices.Backward(t.Verdicts) {
		if earlier.Culprit == nil || earlier.failure.Signature != t.failure.Signature {
			continue
		}
		near := map[*lint.Override]bool{}
		for _, o := range earlier.Involved {
			near[pieceOf(o)] = true
		}
		piece := pieceOf(earlier.Culprit)
		following := piece.Parent.Children[slices.Index(piece.Parent.Children, piece)+1:]
		for _, o := range following[:min(len(following), experiment.MaxPeers)] {
			near[o] = true
		}
		return append(leads, slices.DeleteFunc(slices.Clone(t.candidates), func(o *lint.Override) bool { return !near[o] }))
	}
	return leads
}

// pieceOf returns the outermost list item that an override lies in, or else the override.
func pieceOf(o *lint.Override) *lint.Override {
	piece := o
	for ; o != nil; o = o.Parent {
		if o.Path.Last().IsIndex {
			piece = o
		}
	}
	return piece
}

// verdict starts the verdict with what the failure itself tells.
func (t *trial) verdict() *Verdict {
	f := t.failure
	v := &Verdict{
		Failure: lint.Failure{
			Stage: f.Stage, Cause: f.Cause, Refused: f.Refused, InTpl: f.Engine.InTpl,
			Field: f.Fault.Field, Code: f.Fault.Code, Want: f.Fault.Want, WantShape: f.Fault.Shape,
			Choices: f.Fault.Known, Deploys: f.Fault.Deploys, When: f.Fault.When,
		},
		MayLackValue: f.Absent, Undefined: f.Engine.Undefined, LostTop: f.Engine.LostTop, NeedsHelm4: f.Engine.NeedsHelm4,
		failure: f, scope: t.scope,
	}
	// Helm lists all that a schema refuses, and else stops at its first error.
	if i := slices.Index(t.real.Failures, f); i == 0 || i > 0 && f.Stage == lint.Schema {
		v.HelmSays = f.HelmSays
	}
	if f.Template != "" {
		v.Template = &lint.TemplateLine{File: f.Template}
	}
	if f.Document != nil {
		v.Kind, v.Name = cmp.Or(f.Fault.Kind, f.Document.Kind()), f.Fault.Name
		v.InSecret = f.Document.IsSecret() || v.Kind == "Secret"
		if f.Stage > lint.Parsing && f.Document.IsTest() && !v.Deploys {
			v.When = "when `helm test` runs"
		}
	}
	return v
}

// neutralise gets a failure out of the way.
func (t *trial) neutralise(v *Verdict) {
	// If the culprit is removed already, its parent is removed.
	o := v.Culprit
	for o != nil && t.Base.IsRemoved(o) {
		o = o.Parent
	}
	isSupplied := slices.ContainsFunc(t.neutralised, func(path lint.Path) bool { return slices.Equal(path, v.Missing) })
	switch {
	case t.failure.Fault.IsRemark():
		t.Tolerated[t.failure.Identity()] = true // It hides nothing, and the rules should see the value.
	case o != nil && o.Parent != nil:
		// A default stands in best, but a field of a list item has none.
		inList := o.Path.HasIndex()
		if t.cure != nil && inList && o == v.Culprit && !t.Base.IsReplaced(o) {
			t.Base = t.Base.With(o, t.cure)
		} else {
			t.Base, t.removed = t.Base.Without(o), append(t.removed, o)
		}
		t.neutralised = append(t.neutralised, o.Path)
	case v.Missing != nil && t.cure != nil && !isSupplied:
		t.Base = t.Base.Supplying(v.Missing, t.cure)
		t.neutralised = append(t.neutralised, v.Missing)
	default:
		t.Tolerated[t.failure.Identity()] = true
		for _, name := range t.templates {
			blank := render.Blank{Template: name, Whole: t.failure.Engine.Unparsable}
			if v.Stage == lint.Rendering && name != "" && !slices.Contains(t.Blank, blank) {
				t.Blank = append(slices.Clip(t.Blank), blank)
			}
		}
	}
}
