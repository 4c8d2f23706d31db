package experiment

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Rehearsal is a pair of renders around one fix.
type Rehearsal struct {
	// After is the render with the fix.
	After *render.Result

	lab           *Lab
	before, after Setting
}

// Rehearse renders a setting with the changes of a fix, schemas included. It returns
// nil if anything fails that is not Tolerated. Most wrong fixes already fail in the
// scope of the mistake, which is quick to run and may be nil.
//
// The budget does not apply, and several calls may run at once.
func (l *Lab) Rehearse(mistaken Setting, changes []lint.Change, scope *render.Scope) *Rehearsal {
	s, _ := l.thin(mistaken, changes)
	r, renderer := &Rehearsal{lab: l, before: s, after: s.Changed(changes...)}, l.Renderer.Fork()
	if scope != nil && l.failsAnew(renderer.Render(r.after.Values(), *scope)) {
		return nil
	}
	r.After = renderer.Update(l.Output, r.after.Values(), render.Scope{Blank: l.Blank})
	if r.After.Files == nil || l.failsAnew(r.After) {
		return nil
	}
	return r
}

// failsAnew leaves an API that is not served to the verifier, since the right fix may only expose that.
func (l *Lab) failsAnew(result *render.Result) bool {
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		return !l.Tolerated[f.Identity()] && f.Fault.Code != lint.NotServed
	})
}

// maxCrashes bounds the templates that Outputs leaves out.
const maxCrashes = 8

// Outputs returns what the templates that the fix can affect print without it
// and with it. One that does not run without the fix prints nothing in either,
// and then whole is false. Both are nil if there is nothing to compare.
func (r *Rehearsal) Outputs() (before, after *render.Result, whole bool) {
	l := r.lab
	old, fixed := r.before.Values(), r.after.Values()
	scope := l.Scope()
	scope.Only = l.Renderer.Affected(old, fixed)
	crashes := 0
	for before = l.Renderer.Render(old, scope); before.Files == nil; before = l.Renderer.Render(old, scope) {
		template := before.Failures[0].Template
		if crashes++; template == "" || crashes > maxCrashes {
			return nil, nil, false
		}
		scope.Blank = append(slices.Clip(scope.Blank), render.Blank{Template: template})
	}
	if scope.Only == nil && crashes == 0 {
		return before, r.After, true
	}
	if after = l.Renderer.Render(fixed, scope); after.Files == nil {
		return nil, nil, false
	}
	return before, after, crashes == 0
}
