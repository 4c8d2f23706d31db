package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A comparison is the judgement of one release in a trial.
type comparison struct {
	*trial
	// before and after are the release without and with the fixes.
	before *fleet.Release
	after  *release.Spec
	// report is on the release as it is without fixes.
	report *inspect.Report
	own    []owned
	// old and edited are the merged overrides without and with the fixes.
	old, edited *values.Merged
}

// run judges the fixes by what they do to the release.
func (c *comparison) run() {
	isSame := c.before.Digest() == c.after.Digest() && len(c.after.Problems) <= len(c.before.Problems)
	if c.report = c.Reports[c.before]; c.report == nil && !isSame {
		c.report, _ = c.others.Get(c.before, func() (*inspect.Report, error) { return c.Report(c.before), nil })
	}
	if c.report != nil {
		c.own = c.ownedBy(c.report.Problems)
	}
	if !isSame || len(c.own) > 0 {
		c.do(c.before.Task, c.before.Reads, c.judge)
	}
}

func (c *comparison) judge() {
	c.old, c.edited = values.Merge(c.before.Layers), values.Merge(c.after.Layers)
	switch isExplained := c.isExplained(); {
	case len(c.own) > 0 && (isExplained || c.only != nil && c.own[0].IsRepair()):
		c.judgeOwn()
	case isExplained:
		// A later layer overrides what the fixes change.
	case len(c.own) == 0 && c.onlyPassesOn():
		// Its children judge the fixes.
	case len(c.own) == 0 && c.only != nil:
		c.judgeBystander()
	default:
		c.markUnclear(c.before.Reads)
	}
}

// isExplained reports whether the release's own fixes account for all that has
// changed in it. The edits of a suggestion have to mean just its changes.
func (c *comparison) isExplained() bool {
	expected := c.old.Values
	var repairs []owned
	for _, o := range c.own {
		expected = values.Changed(expected, o.Changes...)
		if o.IsRepair() {
			repairs = append(repairs, o)
		}
	}
	if len(repairs) == 0 {
		isWorse := c.serious(c.after.Problems, c.edited.Problems) > c.serious(c.before.Problems, c.old.Problems)
		return !isWorse && c.hasSameOptions() && helm.Equal(expected, c.edited.Values)
	}
	for _, path := range values.Differences(nil, expected, c.edited.Values) {
		_, wasSet := path.In(expected)
		// Text that did not parse, and has no key, may set anything that was not set.
		explains := func(o owned) bool {
			if len(o.problem.Key) == 0 {
				return !wasSet
			}
			return path.Meets(o.problem.Key)
		}
		if !slices.ContainsFunc(repairs, explains) {
			return false
		}
	}
	return true
}

// onlyPassesOn reports whether nothing changes in a parent's output but the
// values that it gives to its children.
func (c *comparison) onlyPassesOn() bool {
	if c.before.Printed == nil || !c.hasSameOptions() {
		return false
	}
	old, edited := c.Inspector.Evaluate(c.before.Spec).Output, c.Inspector.Evaluate(c.after).Output
	if edited == nil || edited.FailsBy(lint.Parsing) {
		return false
	}
	return !slices.ContainsFunc(object.Diff(old.Objects(), edited.Objects(), object.ByPlace),
		func(d object.Difference) bool {
			inValues := d.At.Has("helm") || d.At.Has("values")
			return !inValues || !render.Deploys(d.Old.Manifest())
		})
}

// hasSameOptions reports whether the fixes change at most the release's values.
func (c *comparison) hasSameOptions() bool {
	before, after := *c.before.Spec, *c.after
	before.Layers, after.Layers = nil, nil
	return before.Digest() == after.Digest()
}

// serious counts the errors and warnings.
func (c *comparison) serious(lists ...[]problem.Problem) (count int) {
	for _, p := range slices.Concat(lists...) {
		if c.Inspector.Severity(p) != lint.Info {
			count++
		}
	}
	return count
}

func (c *comparison) inspectEdited(focus []lint.Path) *inspect.Inspection {
	request := inspect.Request{Spec: c.after, Focus: focus, Progress: func() { c.Tasks.Renew(c.taskFor(c.before.Task)) }}
	if c.hasSameOptions() {
		request.Similar = c.report.Output
	}
	s := c.Inspector.Inspect(request)
	c.budget.Add(-int64(s.Report.Renders))
	return s
}

// judgeOwn judges the fixes that the release has proposed.
func (c *comparison) judgeOwn() {
	// A repair may well bring other mistakes to light, anywhere.
	hasRepair := slices.ContainsFunc(c.own, owned.IsRepair)
	var focus []lint.Path
	if !hasRepair {
		for _, o := range c.own {
			focus = append(focus, pathsOf(o.Changes)...)
		}
	}
	after := c.inspectEdited(focus)
	if !after.Report.Checked && !c.report.Checked {
		return // Without its chart, the release has no say.
	}
	objections := map[problem.Kind]bool{}
	for _, o := range c.own {
		o.candidate.cured.Store(true)
		for _, p := range after.Report.Problems {
			if c.objects(p, o) {
				objections[p.Kind()] = true
				o.candidate.rejected.Store(true)
			}
		}
		if o.IsRepair() && !values.Shows(c.edited.Values, o.Changes) {
			o.candidate.rejected.Store(true)
		}
		if !o.Safe {
			o.candidate.guessed.Store(true)
		}
	}
	if !after.Report.Checked || !hasRepair && c.hasNewProblem(after.Report, objections) {
		c.markUnclear(c.before.Reads)
	}
	c.judgeRepairs(after)
}

func pathsOf(changes []lint.Change) (paths []lint.Path) {
	for _, change := range changes {
		if change.Override != nil && !change.Keeps {
			paths = append(paths, change.Override.Path)
		}
		if change.MoveTo != nil {
			paths = append(paths, change.MoveTo)
		}
	}
	return paths
}

// objects reports whether a problem of the edited release is about what a fix has written.
func (c *comparison) objects(p problem.Problem, o owned) bool {
	isSerious := c.Inspector.Severity(p) != lint.Info
	isAboutChange := isSerious && slices.ContainsFunc(pathsOf(o.Changes), p.Key.Within)
	if isAboutChange || !o.IsRepair() {
		return isAboutChange
	}
	// An edit that breaks an expression would make its value unknown.
	isNewlyUnknown := p.Rule == rule.NotChecked && unknowns(c.after) > unknowns(c.before.Spec)
	if isBroken := isNewlyUnknown && o.problem.Rule != rule.UnexpandedVariable; !isSerious && !isBroken {
		return false
	}
	isAboutKey := len(o.problem.Key) > 0 && p.Key.Within(o.problem.Key)
	wroteIt := func(edit text.Edit) bool {
		return p.At.File != nil && touches(p.At.Span, text.Span{File: edit.File, Range: edit.Result(c.edits)})
	}
	return isAboutKey || slices.ContainsFunc(o.Edits, wroteIt)
}

// unknowns counts the stand-ins in what Helm is given.
func unknowns(spec *release.Spec) (count int) {
	for _, layer := range spec.Layers {
		count += strings.Count(layer.Text.String(), text.StandIn)
	}
	return count
}

// hasNewProblem reports whether the edited release has an error or a warning
// that it had not before, apart from some that are accounted for.
func (c *comparison) hasNewProblem(after *inspect.Report, known map[problem.Kind]bool) bool {
	for _, p := range c.report.Problems {
		known[p.Kind()] = true
	}
	return slices.ContainsFunc(after.Problems, func(p problem.Problem) bool {
		// The report may have spoken of a retired value within the key instead.
		wasThere := p.Rule == rule.UnknownKey && len(c.own) > 0 && values.Find(c.old.Root, p.Key) != nil
		// A migration brings back the objects of the old release, in whatever API the chart has for them.
		isBack := p.Rule == rule.APIVersion && p.Key == nil &&
			slices.ContainsFunc(c.own, func(o owned) bool { return o.problem.Rule == rule.RetiredValue })
		return c.Inspector.Severity(p) != lint.Info && !known[p.Kind()] && !wasThere && !isBack
	})
}

// judgeRepairs finds the repairs that are not safe after all. One that ends an
// error leaves no earlier output to keep. One that ends a warning does.
func (c *comparison) judgeRepairs(after *inspect.Inspection) {
	var repairs []owned
	var changes []lint.Change
	for _, o := range c.own {
		if !o.IsRepair() || !o.Safe || c.Inspector.Severity(o.problem) == lint.Error {
			continue
		}
		repairs = append(repairs, o)
		old, edited := values.Find(c.old.Root, o.problem.Key), values.Find(c.edited.Root, o.problem.Key)
		if old != nil && edited != nil {
			changes = append(changes, lint.Change{Override: old, Value: edited.Value})
		}
	}
	switch {
	case len(repairs) == 0 || c.keepsOutput(after, changes):
	case len(repairs) == 1:
		repairs[0].candidate.guessed.Store(true)
	default:
		c.markUnclear(c.before.Reads)
	}
}

// judgeBystander judges a trial's only fix by a release that it was not meant for.
func (c *comparison) judgeBystander() {
	fixed := c.only.problems[0]
	isRetiredToo := func(p problem.Problem) bool { return p.Rule == rule.RetiredValue && p.Key.Meets(fixed.Key) }
	if fixed.Rule == rule.RetiredValue && slices.ContainsFunc(c.report.Problems, isRetiredToo) {
		return // Its own layers are migrated in a later round.
	}
	after := c.inspectEdited(nil)
	// A file that did not parse hid its other mistakes, and the chart of a release that lags behind lacks the new keys.
	if !fixed.Rule.IsSyntax() && !c.only.fix().OnlyAdds() && c.hasNewProblem(after.Report, map[problem.Kind]bool{}) {
		c.only.rejected.Store(true)
	}
	switch {
	case c.keepsOutput(after, nil):
	case c.losesValue():
		// It takes away what the release uses or may use.
		c.only.rejected.Store(true)
		name := c.Fleet.NameOf(c.before, c.report.Name)
		c.naming.Lock()
		defer c.naming.Unlock()
		c.only.neededBy = min(cmp.Or(c.only.neededBy, name), name)
	default:
		c.only.guessed.Store(true)
	}
}

// losesValue reports whether the fixes take a value from its key, or give it another shape.
func (c *comparison) losesValue() bool {
	for o := range c.old.Root.All() {
		now, stays := o.Path.In(c.edited.Values)
		areScalars := lint.ShapeOf(now).IsScalar() && o.Shape().IsScalar()
		if keepsShape := areScalars || lint.ShapeOf(now) == o.Shape(); !stays || !keepsShape {
			return true
		}
	}
	return false
}

// keepsOutput reports whether the release is known to render as it did, apart
// from the fields that some changes correct.
func (c *comparison) keepsOutput(after *inspect.Inspection, changes []lint.Change) bool {
	if c.hasSameOptions() && helm.Equal(c.old.Values, c.edited.Values) {
		return true
	}
	old, edited := c.Inspector.Evaluate(c.before.Spec).Output, after.Evaluation.Output
	if old == nil || edited == nil || old.FailsBy(lint.Parsing) || edited.FailsBy(lint.Parsing) {
		return false
	}
	return !hasSideEffect(after.Analysis.Compare(old, edited), nil, changes)
}
