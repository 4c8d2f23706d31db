package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Rehearsal is a pair of renders around one fix, in which every other failure
// stays neutralised.
type Rehearsal struct {
	// After is the render with the fix.
	After *render.Result

	analysis      *Analysis
	before, after setting
}

// Rehearse renders the release with changes that are to end the failures of some
// verdicts, which are none for a mistake that deploys. It returns nil if anything
// fails that did not have to be tolerated before. The budget does not apply.
// Several calls may run at once.
func (a *Analysis) Rehearse(verdicts []*Verdict, changes []lint.Change) *Rehearsal {
	whole := a.current
	for _, v := range verdicts {
		if v.Culprit != nil {
			whole = whole.alter(v.Culprit, alteration{})
		}
	}
	s, _ := a.thin(whole, changes)
	r := &Rehearsal{analysis: a, before: s, after: s.changed(changes...)}
	renderer := a.renderer.Fork()
	// Most candidates already fail in the one template, which is quick to run.
	if len(verdicts) > 0 && a.failsAnew(renderer.Render(r.after.values(), verdicts[0].scope)) {
		return nil
	}
	r.After = renderer.Update(a.Output, r.after.values(), render.Scope{Blank: a.blank})
	if r.After.Files == nil || a.failsAnew(r.After) {
		return nil
	}
	return r
}

// RenderInstead returns the render of a rehearsal, or nil. The budget applies.
func (a *Analysis) RenderInstead(verdicts []*Verdict, changes []lint.Change) *render.Result {
	if !a.count() {
		return nil
	}
	if r := a.Rehearse(verdicts, changes); r != nil {
		return r.After
	}
	return nil
}

func (a *Analysis) failsAnew(result *render.Result) bool {
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool { return !a.tolerated[f.Identity()] })
}

// maxCrashes bounds the templates that Outputs leaves out.
const maxCrashes = 8

// Outputs returns what the templates that the fix can affect print without it
// and with it. One that does not run without the fix prints nothing in either,
// and then whole is false. Both are nil if there is nothing to compare.
func (r *Rehearsal) Outputs() (before, after *render.Result, whole bool) {
	a := r.analysis
	old, fixed := r.before.values(), r.after.values()
	scope := render.Scope{TemplatesOnly: true, Only: a.renderer.Affected(old, fixed), Blank: a.blank}
	crashes := 0
	for before = a.renderer.Render(old, scope); before.Files == nil; before = a.renderer.Render(old, scope) {
		template := before.Failures[0].Template
		if crashes++; template == "" || crashes > maxCrashes {
			return nil, nil, false
		}
		scope.Blank = append(slices.Clip(scope.Blank), render.Blank{Template: template})
	}
	if scope.Only == nil && crashes == 0 {
		return before, r.After, true
	}
	if after = a.renderer.Render(fixed, scope); after.Files == nil {
		return nil, nil, false
	}
	return before, after, crashes == 0
}
