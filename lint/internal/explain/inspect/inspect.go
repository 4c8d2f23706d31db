// Package inspect hosts the rules. It has the failures of an evaluation blamed,
// gives the rules their view of it, and makes problems of what they report.
package inspect

import (
	"fmt"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/neighbours"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
	"github.com/helmvet/helmvet/lint/internal/source/config"
)

// An Inspector holds what releases share. It is safe for concurrent use.
type Inspector struct {
	*evaluate.Evaluator
	// Rules are the built-in ones, and CallersRules those of a caller of check.
	Rules, CallersRules []lint.Rule
	Config              *config.Config
	// Neighbours is nil if each release is to be judged alone.
	Neighbours *neighbours.Index
}

// maxRenders is the budget of one release. A mistake takes ten to forty.
const maxRenders = 20_000

// A Report is what is kept of the work on one release.
type Report struct {
	// Name is the release's name, or else its chart's.
	Name     string
	Problems []problem.Problem
	// Checked is false if the release could not be rendered at all.
	Checked bool
	// IsStopped says that Helm stops on a guess for want of values, so that little was checked.
	IsStopped bool
	Secrets   *secret.Set
	Renders   int
	// Undefined holds the kinds of custom resources for which there was no CRD.
	Undefined []kube.Kind
	// Owned holds the objects that it is known to own, and OwnedBefore those that it did before the change.
	Owned, OwnedBefore []object.ID
	// Output is the render with every failure neutralised. It is nil if the
	// release is not Checked, and a caller may drop it to save memory.
	Output *render.Result
}

// An Inspection is the work on one release. It is not safe for concurrent use.
type Inspection struct {
	Report     *Report
	Evaluation *evaluate.Evaluation
	// Merged is that of the evaluation, with the secrets marked.
	Merged *values.Merged
	// Analysis is nil if the release is not Checked.
	Analysis *blame.Analysis
	// Diagnostics are what the rules have reported.
	Diagnostics []Diagnostic
	// Comparison is nil unless the release and what it was are both whole.
	Comparison *upgrade.Comparison
	Retired    []upgrade.Retired

	// suspects are the overrides that are concealed only because their text is in a Secret.
	suspects    map[*lint.Override]bool
	before      *Inspection
	inspector   *Inspector
	usages      once.Map[string, lint.Usage, error]
	byUsersText func() *usage.Usage
}

// A Diagnostic is a rule's report, with its defaults filled in.
type Diagnostic struct {
	lint.Diagnostic
	// Verdict is nil for a mistake that deploys.
	Verdict *blame.Verdict
	// Problem is the index of its problem in the Report.
	Problem int
}

// A Request asks for the inspection of a release.
type Request struct {
	Spec *release.Spec
	// Secrets are those that its source knows of. They may be nil.
	Secrets *secret.Set
	// Focus, if not nil, limits the rules to the overrides on, above or beneath these paths.
	Focus []lint.Path
	// Similar, if not nil, is a render with the same options and nearly the same
	// values. What the difference cannot affect is taken from it.
	Similar *render.Result
	// Progress may be nil. It is called after every few renders.
	Progress func()
}

// Inspect checks a release for the trial of a fix. It leaves out the rules whose usual severity is info.
func (in *Inspector) Inspect(request Request) *Inspection {
	s := in.Explain(request)
	if request.Focus == nil {
		request.Focus = []lint.Path{nil}
	}
	s.judge(request.Focus, nil)
	return s
}

// Judge runs the rules on a release that is explained. It compares the release with what it was, unless that is nil.
func (s *Inspection) Judge(before *Inspection) { s.judge(nil, before) }

func (s *Inspection) judge(focus []lint.Path, before *Inspection) {
	if s.Evaluation.Spec.IsDefaults {
		defer s.keepMistakesInDefaults()
	}
	if s.Analysis == nil {
		return
	}
	s.compareWith(before)
	s.runRules(focus)
	s.Report.Renders += s.Analysis.Renders
	if wasCutShort := s.before != nil && s.before.Analysis.OverBudget(); wasCutShort || s.Analysis.OverBudget() {
		s.add(problem.Problem{
			Rule: rule.LimitExceeded, At: s.Evaluation.Spec.At, Help: "correct the mistakes that are shown, and run helmvet again",
			Message: fmt.Sprintf("the check of %s was cut short after %d renders, so some of its mistakes may be missing", s.Report.Name, maxRenders),
		})
	}
}

// Explain takes a release as far as blame, and finds its secrets.
func (in *Inspector) Explain(request Request) *Inspection {
	e := in.EvaluateFrom(request.Spec, request.Similar)
	s := &Inspection{
		Report: &Report{
			Name: e.Name, Problems: slices.Clone(e.Problems), Checked: e.Renderable,
			Secrets: &secret.Set{Outer: request.Secrets}, Renders: 1,
		},
		Evaluation: e, Merged: e.Merged, inspector: in,
	}
	if e.Renderable {
		budget := experiment.Budget{Renders: maxRenders, Progress: request.Progress}
		s.Analysis = blame.Analyze(experiment.NewLab(e, s.Merged.Root, in.Neighbours.Around, budget), s.Merged)
		if !e.Merged.Partial && !e.Output.FailsBy(lint.Parsing) {
			s.Report.Owned = Owned(e.Output.Members())
		}
		s.Report.Output, s.Report.Undefined = s.Analysis.Output, s.Analysis.Output.Undefined()
		s.byUsersText = sync.OnceValue(func() *usage.Usage { return e.Chart.UsageByText(s.Merged.Values) })
	}
	s.findSecrets()
	return s
}

func (s *Inspection) ignoresKey(key lint.Path) bool {
	return s.inspector.Config.Of(s.Evaluation.Spec).IgnoresKey(key)
}

func (s *Inspection) add(p problem.Problem) { s.Report.Problems = append(s.Report.Problems, p) }

// Severity returns a problem's own severity, or else that of its rule.
func (in *Inspector) Severity(p problem.Problem) lint.Severity {
	if p.Severity != "" {
		return p.Severity
	}
	for _, rules := range [][]lint.Rule{in.Rules, in.CallersRules} {
		if i := slices.IndexFunc(rules, func(r lint.Rule) bool { return rule.Named(r.Name) == p.Rule }); i >= 0 {
			return rules[i].Severity
		}
	}
	return ""
}
