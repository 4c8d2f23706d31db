package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// maxClued bounds the overrides that are tried for one defect.
const maxClued = 6

// traceDefects adds a verdict for each override that gives the output a defect,
// which it does not have without that override.
func (a *Analysis) traceDefects() {
	// What is missing may come from an unknown layer, or be helmvet's own doing.
	if a.merged.Partial || a.Output.Files == nil || len(a.merged.Values) == 0 || a.real.FailsBy(lint.Parsing) {
		return
	}
	defects, given := a.Output.Defects(), a.real.Defects()
	for _, d := range defects {
		isReal := slices.ContainsFunc(given, func(other render.Defect) bool { return d.IsLike(other) && d.Value == other.Value })
		if !isReal || strings.Contains(fmt.Sprint(d.Value, d.Choices, d.Clues), text.StandIn) {
			continue
		}
		for _, o := range a.clued(d) {
			if slices.ContainsFunc(a.Verdicts, func(v *Verdict) bool { return v.Culprit == o && v.Code == d.Code }) {
				break
			}
			if a.ends(d, defects, a.render(a.current.without(o))) {
				a.Verdicts = append(a.Verdicts, a.verdictOn(d, o))
				break
			}
		}
	}
}

// clued returns the overrides that show in the clues of a defect, in their order.
func (a *Analysis) clued(d render.Defect) (found []*lint.Override) {
	add := func(isClued func(*lint.Override) bool) {
		for o := range a.merged.Root.All() {
			if len(found) < maxClued && isClued(o) && !o.Unknown && !a.current.isRemoved(o) && !slices.Contains(found, o) {
				found = append(found, o)
			}
		}
	}
	for _, clue := range d.Clues {
		add(func(o *lint.Override) bool { return isPrintedIn(o, clue) })
	}
	add(func(o *lint.Override) bool { return slices.Contains(d.Keys, o.Path.Last().Key) })
	return found
}

func isPrintedIn(o *lint.Override, clue string) bool {
	const telling = 3
	s, isString := o.Value.(string)
	// A template indents the lines of a text, so only one can be looked for.
	first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return isPartOf(o.Value, clue) && !strings.Contains(s, "{{") || isString && len(first) >= telling && strings.Contains(clue, first)
}

// ends reports whether a render lacks one of the defects of the output, and has
// not merely got another in its place.
func (a *Analysis) ends(d render.Defect, before []render.Defect, result *render.Result) bool {
	if !a.parses(result) {
		return false
	}
	unlike := func(other render.Defect) bool { return !d.IsLike(other) }
	like := slices.DeleteFunc(result.Defects(), unlike)
	if len(like) >= len(slices.DeleteFunc(slices.Clone(before), unlike)) ||
		d.Value != "" && slices.ContainsFunc(like, func(other render.Defect) bool { return other.Value == d.Value }) {
		return false
	}
	return !d.MayBeOutside || slices.ContainsFunc(result.Documents, func(document *render.Document) bool {
		if document.Template != d.Document.Template || document.Kind() != d.Document.Kind() {
			return false
		}
		held, has := d.Field.In(document.Manifest())
		return has && (d.Value == "" || held == d.Value)
	})
}

func (a *Analysis) verdictOn(d render.Defect, culprit *lint.Override) *Verdict {
	template := d.Document.Template
	v := &Verdict{
		Failure: lint.Failure{
			Stage: lint.Validation, Deploys: true, Code: d.Code, Cause: d.Cause, Culprit: culprit,
			Kind: d.Document.Kind(), Name: d.Document.Name(), Field: d.Field, Want: "valid", Choices: d.Choices,
		},
		Template: &lint.TemplateLine{File: template}, InSecret: d.Document.IsSecret(),
		scope: render.Scope{TemplatesOnly: true, Only: a.renderer.Chart.Templates.Needs(template), Blank: a.blank},
	}
	site := a.renderer.Locate(a.current.values(), v.scope, template, a.Output.Files[template], d.Line(), func(templates.Site) bool { return true })
	if site.File != nil {
		v.Template.File, v.Template.Line, v.Template.Text = site.File.Path, site.Line, site.File.Line(site.Line).String()
	}
	return v
}
