package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// traceDefects adds a verdict for each override that gives the output a defect,
// which it does not have without that override.
func (a *Analysis) traceDefects() {
	// What is missing may come from an unknown layer, or be helmvet's own doing.
	if a.merged.Partial || a.Output.Files == nil || len(a.merged.Values) == 0 || a.real.FailsBy(lint.Parsing) {
		return
	}
	for _, d := range a.Output.View().Defects() {
		if !a.real.View().Has(d) || strings.Contains(fmt.Sprint(d.Value, d.Choices, d.Clues), text.StandIn) {
			continue
		}
		if o, isTraced := a.culpritOf(d); isTraced && !a.isBlamedFor(o, d) {
			a.Verdicts = append(a.Verdicts, a.verdictOn(d, o))
		}
	}
}

func (a *Analysis) isBlamedFor(o *lint.Override, d cluster.Defect) bool {
	return slices.ContainsFunc(a.Verdicts, func(v *Verdict) bool { return v.Culprit == o && v.Code == d.Code })
}

// culpritOf returns the override behind a defect, or nil if the chart breaks
// itself when a feature is turned on. It reports false for any other defect.
func (a *Analysis) culpritOf(d cluster.Defect) (culprit *lint.Override, isTraced bool) {
	view, leads := a.Output.View(), a.shownIn(d)
	for _, o := range leads {
		if a.isBlamedFor(o, d) {
			return o, true
		}
		if without := a.Run(a.Base.Without(o)); without != nil && view.EndsIn(without.View(), d) {
			return o, true
		}
	}
	if d.Target == cluster.Unknown && a.isMadeElsewhere(d) {
		return nil, false
	}
	fault := experiment.Fault{
		Scope: a.Scope(d.Templates()...),
		IsIn:  func(result *render.Result) bool { return result.View().Has(d) },
		Rank:  func(overrides []*lint.Override) { a.rankByReaders(overrides, d.Templates()) },
	}
	for _, o := range a.Needs(fault, a.Base.Pieces(a.merged.Root)) {
		switch {
		case o.Unknown || slices.Contains(leads, o) || !a.brings(o, d):
		case o.Value == true && (d.Code != lint.Dangling || d.Target == cluster.Unknown):
			return nil, true
		default:
			return o, true
		}
	}
	return nil, false
}

// isMadeElsewhere reports whether no override can have taken the target of a reference away. That
// holds if the user has spelt its name, or if no object that could be the target is renamed.
func (a *Analysis) isMadeElsewhere(d cluster.Defect) bool {
	if d.Near == nil || d.Value == "" {
		return d.Near == nil
	}
	if slices.Contains(helm.StringsIn(a.merged.Values), d.Value) {
		return true
	}
	return !slices.ContainsFunc(d.Near, func(m cluster.Member) bool {
		return a.Probe(a.Base.Only(nil), a.Scope(m.Template)).Objects().Get(m.ID) == nil
	})
}

// brings tells an override that breaks a sound field from a mere switch for a defect of the chart.
func (a *Analysis) brings(o *lint.Override, d cluster.Defect) bool {
	without := a.Run(a.Base.Without(o))
	if without == nil || !a.Output.View().IsMendedIn(without.View(), d) {
		return false
	}
	// If a boolean puts another text in the field, that text is the chart's.
	return o.Shape() != lint.Boolean || without.View().Keeps(d)
}

// rankByReaders puts first the overrides that some templates can read.
func (a *Analysis) rankByReaders(overrides []*lint.Override, templates []string) {
	rank := map[*lint.Override]int{}
	for _, o := range overrides {
		readers := a.Renderer.Chart.Usage().Affected([]lint.Path{o.Path})
		if slices.ContainsFunc(templates, func(name string) bool { return slices.Contains(readers, name) }) {
			rank[o] = -1
		}
	}
	slices.SortStableFunc(overrides, func(a, b *lint.Override) int { return rank[a] - rank[b] })
}

// maxLeads bounds the overrides that are tried for a defect before all are searched.
const maxLeads = 6

// shownIn returns the overrides that show in the clues of a defect, in their order.
func (a *Analysis) shownIn(d cluster.Defect) (found []*lint.Override) {
	add := func(shows func(*lint.Override) bool) {
		for o := range a.merged.Root.All() {
			if len(found) < maxLeads && shows(o) && !o.Unknown && !a.Base.IsRemoved(o) && !slices.Contains(found, o) {
				found = append(found, o)
			}
		}
	}
	for _, clue := range d.Clues {
		add(func(o *lint.Override) bool { return isPrintedIn(o, clue) })
	}
	add(func(o *lint.Override) bool { return d.Key != "" && o.Path.Last().Key == d.Key })
	return found
}

func isPrintedIn(o *lint.Override, clue string) bool {
	const telling = 3
	s, _ := o.Value.(string)
	// A template indents the lines of a text, so only one can be looked for.
	first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	isWhole := isPartOf(o.Value, clue) && !strings.Contains(s, "{{")
	return isWhole || len(first) >= telling && strings.Contains(clue, first)
}

func (a *Analysis) verdictOn(d cluster.Defect, culprit *lint.Override) *Verdict {
	template := d.Object.Template
	v := &Verdict{
		Failure: lint.Failure{
			Stage: lint.Validation, Deploys: true, Code: d.Code, Cause: d.Cause, Culprit: culprit,
			Kind: d.Object.Kind, Name: d.Object.Name, Field: d.Field, Want: "valid", Choices: d.Choices,
		},
		Template: &lint.TemplateLine{File: template}, InSecret: d.Object.Kind == "Secret", scope: a.Scope(template),
	}
	line, atOnce := a.Output.LineOf(d.Object, d.Field), func(templates.Site) bool { return true }
	v.placeAt(a.Renderer.Locate(a.Base.Values(), v.scope, template, a.Output.Files[template], line, atOnce))
	return v
}
