package inspect

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/blame"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/spelling"
	"github.com/helmvet/helmvet/lint/internal/usage"
)

// A diagnostic is a rule's report, with its defaults filled in.
type diagnostic struct {
	lint.Diagnostic
	rule    string
	verdict *blame.Verdict
}

// A pass serves the rules for one release.
type pass struct {
	*inspection
	// focus, if not nil, limits the overrides to those on, above or beneath these paths.
	focus []lint.Path

	unexplained []*blame.Verdict
	reported    map[*lint.Override]bool
	diagnostics []diagnostic

	byUsersText func() *usage.Usage
}

func (s *inspection) runRules(focus []lint.Path) []diagnostic {
	p := &pass{inspection: s, focus: focus, reported: map[*lint.Override]bool{}}
	p.byUsersText = sync.OnceValue(func() *usage.Usage { return s.renderer.Chart.UsageByText(s.merged.Values) })
	final := sync.OnceValue(func() map[string]any {
		values, _ := s.renderer.Final(s.analysis.Values()) // Blame has reported any error.
		return values
	})
	for _, v := range s.analysis.Verdicts {
		switch {
		case v.Untraced:
			s.Problems = append(s.Problems, s.untraced(v))
		case v.Missing != nil && s.merged.BlameIgnored(v.Missing, v.HelmSays):
		default:
			p.unexplained = append(p.unexplained, v)
			p.reported[v.Culprit] = true
		}
	}
	view := &lint.Pass{
		Failures: p.failures, Overrides: func(yield func(*lint.Override) bool) { p.overrides(s.merged.Root, yield) },
		Subcharts:      s.renderer.Chart.Subcharts,
		Default:        func(path lint.Path) (any, bool) { return path.In(s.renderer.Chart.Defaults) },
		Final:          func(path lint.Path) (any, bool) { return path.In(final()) },
		RepeatsDefault: p.repeatsDefault, Usage: p.usage, Keys: p.keys,
		Closest: spelling.Closest, Prints: s.analysis.Output.Prints, Try: s.analysis.Try,
	}
	for _, rule := range s.Rules {
		if rule.Run != nil && (focus == nil || rule.Severity != lint.Info) {
			view.Report = func(d lint.Diagnostic) { p.report(rule, d) }
			rule.Run(view)
		}
	}
	return p.diagnostics
}

func (s *inspection) untraced(v *blame.Verdict) problem.Problem {
	p := problem.Problem{
		Rule: rule.UntracedFailure, At: s.release.At, Template: v.Template, HelmSays: v.HelmSays,
		Message: "the release fails, and helmvet could not trace it to an override: " + v.Cause,
	}
	if v.Field != nil {
		p.Message += "Kubernetes refuses " + v.Field.String() + " in the " + v.Kind
	}
	if v.Stage == lint.UnknownField {
		p.Severity = lint.Warning
	}
	return p
}

func (p *pass) failures(yield func(*lint.Failure) bool) {
	for _, v := range slices.Clone(p.unexplained) {
		if !yield(&v.Failure) {
			return
		}
	}
}

func (p *pass) overrides(parent *lint.Override, yield func(*lint.Override) bool) bool {
	for _, o := range parent.Children {
		inFocus := p.focus == nil || slices.ContainsFunc(p.focus, func(path lint.Path) bool { return o.Path.Within(path) || path.Within(o.Path) })
		if p.reported[o] || !inFocus {
			continue
		}
		if !yield(o) || !p.reported[o] && !p.overrides(o, yield) {
			return false
		}
	}
	return true
}

func (p *pass) report(rule lint.Rule, reported lint.Diagnostic) {
	d := diagnostic{Diagnostic: reported, rule: rule.Name}
	d.Severity = cmp.Or(d.Severity, rule.Severity)
	if i := slices.IndexFunc(p.unexplained, func(v *blame.Verdict) bool { return &v.Failure == d.Failure }); i >= 0 {
		d.verdict = p.unexplained[i]
		d.Override = cmp.Or(d.Override, d.Failure.Culprit)
		p.unexplained = slices.Delete(p.unexplained, i, i+1)
	}
	// Of a value that is unknown, only the key can be wrong.
	if d.verdict == nil && d.Override.Unknown && !d.AtKey {
		return
	}
	for _, piece := range d.Tail {
		if p.reported[piece] = true; d.Override.Secret {
			p.merged.MarkKeySecret(piece)
		}
	}
	p.reported[d.Override] = true
	p.diagnostics = append(p.diagnostics, d)
}

func (p *pass) repeatsDefault(o *lint.Override) bool {
	for _, defaults := range []map[string]any{p.renderer.Chart.Values(), p.renderer.Chart.Defaults} {
		if usual, ok := o.Path.In(defaults); ok && helm.Equal(usual, o.Value) {
			return true
		}
	}
	return false
}

func (p *pass) usage(path lint.Path) lint.Usage {
	loaded := p.renderer.Chart
	templates := loaded.Usage().Exact()
	readByHelm := loaded.SwitchesSubchart(path)
	readByText := sync.OnceValue(func() bool { return p.byUsersText().CanRead(path) || loaded.UsageByOwnText().Exact().CanRead(path) })
	found := lint.Usage{
		Tested: templates.Has(path, usage.Tested), Defaulted: templates.Has(path, usage.Defaulted),
		DefaultsTrue: templates.Has(path, usage.DefaultsTrue),
		Direct:       templates.ReadsDirectly(path) || p.byUsersText().ReadsDirectly(path),
		Read:         readByHelm || templates.CanRead(path) || readByText(),
	}
	// A chart computes its keys from words that it holds.
	found.Computed = !found.Read && (loaded.Usage().ReadsAll() || loaded.UsageByOwnText().CanRead(path) ||
		loaded.Usage().CanRead(path) && loaded.Templates.Quotes(path.Last().Key))
	for _, guard := range templates.Guards(path) {
		value, given := guard.In(p.merged.Values)
		if !given {
			value, _ = guard.In(loaded.Defaults)
		}
		if value == false && !guard.Within(path) && !readByHelm && !p.merged.Partial && !readByText() {
			found.Off = guard
			break
		}
	}
	return found
}

func (p *pass) keys(path lint.Path) []string {
	keys := p.renderer.Chart.Usage().Exact().Keys(path)
	if declared, _ := path.In(p.renderer.Chart.Defaults); lint.ShapeOf(declared) == lint.Map {
		entries, _ := declared.(map[string]any)
		keys = slices.AppendSeq(keys, maps.Keys(entries))
	}
	for _, subchart := range p.renderer.Chart.Subcharts {
		for _, own := range subchart.Switches {
			if len(own) > len(path) && own.Within(path) {
				keys = append(keys, own[len(path)].Key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
