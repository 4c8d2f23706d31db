package inspect

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A decoying renders a release with decoys in the place of some values.
type decoying struct {
	analysis *blame.Analysis
	secrets  *secret.Set
	// final is what the templates see with the overrides, and output what they print, or nil.
	overrides, final map[string]any
	output           func() *render.Result
}

func (s *Inspection) newDecoying(overrides map[string]any) *decoying {
	e := &decoying{analysis: s.Analysis, secrets: s.Report.Secrets, overrides: overrides}
	e.final, _ = s.Analysis.Renderer.Final(overrides) // An error is among the verdicts.
	e.output = sync.OnceValue(func() *render.Result {
		if helm.Equal(overrides, s.Analysis.Base.Values()) {
			return s.Analysis.Output
		}
		return s.Analysis.Run(experiment.SettingOf(&lint.Override{Value: overrides}))
	})
	return e
}

func (e *decoying) usage() *usage.Usage { return e.analysis.Renderer.Chart.Usage().Exact() }

// A part is a range of a scalar's text.
type part struct {
	secret.Scalar
	text.Range
}

func (e *decoying) secretParts() (parts []part) {
	for _, scalar := range e.secrets.Scalars(nil, e.final) {
		for _, r := range scalar.Secrets {
			parts = append(parts, part{scalar, r})
		}
	}
	return parts
}

// withDecoys returns overrides with a decoy for each part, which may be one of a default.
func (e *decoying) withDecoys(overrides map[string]any, parts []part) map[string]any {
	for _, p := range parts {
		// An override replaces all of a list.
		outer := p.Path
		if i := slices.IndexFunc(outer, func(step lint.Step) bool { return step.IsIndex }); i >= 0 {
			outer = outer[:i]
		}
		if _, isSet := outer.In(overrides); !isSet {
			usual, _ := outer.In(e.final)
			overrides = values.With(overrides, outer, usual)
		}
		current, _ := p.Path.In(overrides)
		overrides = values.With(overrides, p.Path, p.Decoy(p.Range, current))
	}
	return overrides
}

// A Decoy is the output of a release with other values for its secrets. What
// differs from the real output comes from a secret, in whatever form.
type Decoy struct {
	Output *render.Result
	// Kept holds the secrets for which the chart takes no other value. They have to be searched for.
	Kept *secret.Set
}

// maxDecoys is the number of renders that the search for decoys may take.
const maxDecoys = 200

// Decoy finds all secrets of a release that is whole, and renders it without them. Where the chart
// refuses that, as it may for a token without its prefix, it changes as much of them as it can.
func (s *Inspection) Decoy() Decoy {
	s.Follow(func(lint.Path) bool { return true })
	e := s.newDecoying(s.deployed())
	decoy, overrides := Decoy{Output: s.Evaluation.Output, Kept: &secret.Set{}}, e.overrides
	if decoy.Output.FailsBy(lint.Parsing) {
		decoy.Output = s.Analysis.Output
	}
	for name := range s.Evaluation.Output.Files {
		if file := s.Evaluation.Chart.Templates.File(name); file != nil {
			decoy.Kept.AddLiterals(file.Content)
		}
	}
	queue := [][]part{e.secretParts()}
	for tries := 0; len(queue) > 0 && len(queue[0]) > 0; queue, tries = queue[1:], tries+1 {
		parts := queue[0]
		if tries < maxDecoys {
			changed := e.withDecoys(overrides, parts)
			if output := s.Analysis.Run(experiment.SettingOf(&lint.Override{Value: changed})); output != nil {
				decoy.Output, overrides = output, changed
				continue
			}
		}
		queue = append(queue, halves(parts)...)
		if len(parts) == 1 {
			decoy.Kept.AddEcho(parts[0].Text)
		}
	}
	return decoy
}

// halves cuts some parts in two, or else the one part, unless that is a single character.
func halves(parts []part) [][]part {
	if middle := len(parts) / 2; middle > 0 {
		return [][]part{parts[:middle], parts[middle:]}
	}
	first, second := parts[0], parts[0]
	chars := []rune(first.Of(first.Text))
	if len(chars) < 2 || !utf8.ValidString(first.Text) {
		return nil
	}
	first.End = first.Start + len(string(chars[:len(chars)/2]))
	second.Start = first.End
	return [][]part{{first}, {second}}
}

// mayQuoteValue reports whether a failure shows words that are neither its template's nor its culprit's.
func (s *Inspection) mayQuoteValue(v *blame.Verdict) bool {
	if v.Stage == lint.Rendering || v.Template == nil {
		return v.Stage == lint.Rendering
	}
	var known string
	if file := s.Evaluation.Chart.Templates.File(v.Template.File); file != nil {
		known = file.Content
	}
	if v.Culprit != nil && !v.Culprit.Secret && v.Culprit.Shape().IsScalar() {
		known += fmt.Sprintf("%v %[1]q", v.Culprit.Value)
	}
	return slices.ContainsFunc(strings.Fields(strings.Join(v.Template.Rendered, " ")), func(word string) bool {
		return !strings.Contains(known, word)
	})
}

// learnForms adds the forms that the templates give to secrets, if a failure may quote their output.
func (s *Inspection) learnForms() {
	if s.Analysis == nil || !slices.ContainsFunc(s.Analysis.Verdicts, s.mayQuoteValue) {
		return
	}
	// Only the first failure shows with the user's values. The others need their culprits alone.
	settings := []map[string]any{s.Evaluation.Overrides}
	if s.Evaluation.Output.Files == nil {
		settings = append(settings, s.Analysis.Base.Values())
		for _, v := range s.Analysis.Verdicts[1:] {
			isSecret := func(o *lint.Override) bool { return o.Secret }
			if v.Culprit != nil && slices.ContainsFunc(scalarsIn(v.Culprit), isSecret) {
				settings = append(settings, values.With(s.Analysis.Base.Values(), v.Culprit.Path, v.Culprit.Value))
			}
		}
	}
	renderer := s.Analysis.Renderer
	for i, overrides := range settings {
		e := s.newDecoying(overrides)
		parts := e.secretParts()
		if len(parts) == 0 {
			continue
		}
		output := s.Evaluation.Output
		if i > 0 {
			output = renderer.Update(s.Analysis.Output, overrides, render.Scope{})
		}
		decoy := renderer.Update(output, e.withDecoys(overrides, parts), render.Scope{})
		for name, content := range decoy.Files {
			e.secrets.AddDiffering(output.Files[name], content)
		}
		if output.Files == nil && decoy.Files == nil {
			e.secrets.AddDiffering(output.Failures[0].Cause, decoy.Failures[0].Cause)
		}
	}
}
