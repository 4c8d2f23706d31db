// Package experiment is the one place that changes a release's values, renders it and compares.
//
// A [Setting] states the values. A [Lab] runs it, and answers what a change
// does (effect.go), which overrides a fault needs (needs.go), and whether a fix
// holds (rehearse.go). It counts the renders, and knows the noise in them (diff.go).
package experiment

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Budget limits the experiments on one release. It counts renders and not
// time, so that a slow machine finds what a fast one does.
type Budget struct {
	Renders int
	// Progress, if not nil, is called after every few renders.
	Progress func()
}

const (
	// rendersPerProgress is how many renders lie between two calls of Progress.
	rendersPerProgress = 20
	// keptProbes is how many of the latest probes are remembered.
	keptProbes = 16
	// maxKeptSize keeps out a probe in which a template has printed all of its chart.
	maxKeptSize = 2 << 20
)

var errNotKept = errors.New("the probe is too large to keep")

// A Lab runs the experiments on one release. It is not safe for concurrent use.
type Lab struct {
	Renderer *render.Renderer
	// Base is the setting that experiments start from, and Output its render. Blame changes both, and adds to
	// Blank and Tolerated, until no failure is left that hides another.
	Base   Setting
	Output *render.Result
	// Blank holds the templates that are left out, since they fail for no override's fault.
	Blank []render.Blank
	// Tolerated holds the identities of the failures that no change is blamed for.
	Tolerated map[string]bool
	Renders   int

	around func() []cluster.Member
	budget Budget
	probes once.Recent[[sha256.Size]byte, *render.Result]
	noise  noise
}

// An Around returns the objects that a release's cluster has beside its own.
type Around func(spec *release.Spec, own []cluster.Member) []cluster.Member

// NewLab returns the lab of a release that is Renderable. The root is that of the
// evaluation's overrides or of a copy. Unknown values get the stand-ins that they have there.
func NewLab(evaluation *evaluate.Evaluation, root *lint.Override, around Around, budget Budget) *Lab {
	l := &Lab{
		Renderer: evaluation.Renderer(), Base: Setting{root: root}, Output: evaluation.Output,
		Tolerated: map[string]bool{}, budget: budget,
		noise: noise{random: object.Fields{}, examined: map[string]bool{}},
	}
	l.probes.Size = keptProbes
	l.around = sync.OnceValue(func() []cluster.Member { return around(evaluation.Spec, l.Output.Members()) })
	for o := range root.All() {
		if usual, has := evaluation.Chart.StandIn(o); has {
			l.Base = l.Base.With(o, usual)
		}
	}
	return l
}

// OverBudget reports whether an experiment was left out for the budget's sake.
func (l *Lab) OverBudget() bool { return l.Renders > l.budget.Renders }

// Count counts a render, and reports whether the budget allows it.
func (l *Lab) Count() bool {
	if l.Renders++; l.Renders%rendersPerProgress == 0 && l.budget.Progress != nil {
		l.budget.Progress()
	}
	return !l.OverBudget()
}

// Rebase brings Output up to date with Base and Blank.
func (l *Lab) Rebase() {
	l.Count()
	l.Output = l.Renderer.Update(l.Output, l.Base.Values(), render.Scope{Blank: l.Blank, IsQuick: true})
}

// IsWhole reports whether Output holds all that Base renders.
func (l *Lab) IsWhole() bool {
	return l.Output.Files != nil && len(l.Blank) == 0 && !l.Output.FailsBy(lint.Parsing)
}

// View returns the objects of a render among those that the cluster has beside them.
func (l *Lab) View(result *render.Result) *cluster.View {
	return cluster.NewView(result.Members(), l.around(), l.Renderer.Cluster())
}

// Scope returns the one that runs just some templates and what they need. With none, it runs all.
func (l *Lab) Scope(templates ...string) render.Scope {
	scope := render.Scope{TemplatesOnly: true, IsQuick: true, Blank: l.Blank}
	for _, name := range templates {
		scope.Only = append(scope.Only, l.Renderer.Chart.Templates.Needs(name)...)
	}
	return scope
}

// Probe renders a setting in a scope, failures included. Past the budget, the result is empty.
func (l *Lab) Probe(s Setting, scope render.Scope) *render.Result {
	if !l.Count() {
		return &render.Result{}
	}
	overrides := s.Values()
	key := sha256.Sum256(appendTyped(fmt.Append(nil, scope), overrides))
	result, _ := l.probes.Get(key, func() (*render.Result, error) {
		result, size := l.Renderer.Render(overrides, scope), 0
		for _, content := range result.Files {
			size += len(content)
		}
		if size > maxKeptSize {
			return result, errNotKept
		}
		return result, nil
	})
	return result
}

// Run returns the whole output with a setting, or nil if Helm fails with it where it does not with Base.
// It runs only the templates that can read what differs from Base.
func (l *Lab) Run(s Setting) *render.Result {
	if l.Output.Files == nil || !l.Count() {
		return nil
	}
	result := l.Renderer.Update(l.Output, s.Values(), l.Scope())
	isNew := func(f *render.Failure) bool { return f.Stage == lint.Parsing && l.Output.Find(f) == nil }
	if result.Files == nil || slices.ContainsFunc(result.Failures, isNew) {
		return nil
	}
	return result
}

// appendTyped spells a value so that the integer 1 differs from the float.
func appendTyped(b []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		b = append(b, '{')
		for _, key := range slices.Sorted(maps.Keys(value)) {
			b = appendTyped(strconv.AppendQuote(b, key), value[key])
		}
	case []any:
		b = append(b, '[')
		for _, item := range value {
			b = appendTyped(b, item)
		}
	default:
		b = fmt.Appendf(b, "%T %#[1]v", value)
	}
	return append(b, ';')
}
