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
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A decoying renders a release with decoys in the place of some values.
type decoying struct {
	analysis *blame.Analysis
	secrets  *secret.Set
	// final is what the templates see with the setting, and output what they print, or nil.
	setting experiment.Setting
	final   map[string]any
	output  func() *render.Result
}

func (s *Inspection) newDecoying(setting experiment.Setting) *decoying {
	e := &decoying{analysis: s.Analysis, secrets: s.Report.Secrets, setting: setting.Flat()}
	e.final, _ = s.Analysis.Renderer.Final(e.setting.Values()) // An error is among the verdicts.
	e.output = sync.OnceValue(func() *render.Result {
		if helm.Equal(e.setting.Values(), s.Analysis.Output.Overrides()) {
			return s.Analysis.Output
		}
		return s.Analysis.Run(e.setting)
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

// withDecoys returns a flat setting with a decoy for each part, which may be one of a default.
func (e *decoying) withDecoys(setting experiment.Setting, parts ...part) experiment.Setting {
	for _, p := range parts {
		// An override replaces all of a list.
		outer := p.Path
		if i := slices.IndexFunc(outer, func(step lint.Step) bool { return step.IsIndex }); i >= 0 {
			outer = outer[:i]
		}
		if _, isSet := outer.In(setting.Values()); !isSet {
			usual, _ := outer.In(e.final)
			setting = setting.Supplying(outer, usual)
		}
		current, _ := p.Path.In(setting.Values())
		setting = setting.Supplying(p.Path, p.Decoy(p.Range, current)).Flat()
	}
	return setting
}

func whole(scalar secret.Scalar) part { return part{scalar, text.Range{End: len(scalar.Text)}} }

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
	deployed, output := s.Analysis.Deployed()
	e := s.newDecoying(deployed)
	decoy, setting := Decoy{Output: output, Kept: &secret.Set{}}, e.setting
	for name := range s.Evaluation.Output.Files {
		if file := s.Evaluation.Chart.Templates.File(name); file != nil {
			decoy.Kept.AddLiterals(file.Content)
		}
	}
	queue := [][]part{e.secretParts()}
	for tries := 0; len(queue) > 0 && len(queue[0]) > 0; queue, tries = queue[1:], tries+1 {
		parts := queue[0]
		if tries < maxDecoys {
			changed := e.withDecoys(setting, parts...)
			if output := s.Analysis.Run(changed); output != nil {
				decoy.Output, setting = output, changed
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
	settings := []experiment.Setting{s.Analysis.Given}
	if s.Evaluation.Output.Files == nil {
		settings = append(settings, s.Analysis.Base)
		for _, v := range s.Analysis.Verdicts[1:] {
			isSecret := func(o *lint.Override) bool { return o.Secret }
			if v.Culprit != nil && slices.ContainsFunc(scalarsIn(v.Culprit), isSecret) {
				settings = append(settings, s.Analysis.Base.Restoring(v.Culprit))
			}
		}
	}
	renderer := s.Analysis.Renderer
	for i, setting := range settings {
		e := s.newDecoying(setting)
		parts := e.secretParts()
		if len(parts) == 0 {
			continue
		}
		output := s.Evaluation.Output
		if i > 0 {
			output = renderer.Update(s.Analysis.Output, setting.Values(), render.Scope{})
		}
		decoy := renderer.Update(output, e.withDecoys(e.setting, parts...).Values(), render.Scope{})
		for name, content := range decoy.Files {
			e.secrets.AddDiffering(output.Files[name], content)
		}
		if output.Files == nil && decoy.Files == nil {
			e.secrets.AddDiffering(output.Failures[0].Cause, decoy.Failures[0].Cause)
		}
	}
}
