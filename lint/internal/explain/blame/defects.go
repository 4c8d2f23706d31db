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

// A tracer traces the defects of one output.
type tracer struct {
	*Analysis
	view *cluster.View
	// without holds the view without each override that was tried. It is nil if nothing renders then.
	without map[*lint.Override]*cluster.View
}

// traceDefects adds a verdict for each override that gives the output a defect,
// which it does not have without that override.
func (a *Analysis) traceDefects() {
	// What is missing may come from an unknown layer, or be helmvet's own doing.
	if a.merged.Partial || a.Output.Files == nil || a.real.FailsBy(lint.Parsing) {
		return
	}
	t := &tracer{Analysis: a, view: a.View(a.Output), without: map[*lint.Override]*cluster.View{}}
	given := t.view
	if a.real != a.Output {
		given = a.View(a.real)
	}
	for _, d := range t.view.Defects() {
		if !given.Has(d) || strings.Contains(fmt.Sprint(d.Value, d.Choices, d.Clues), text.StandIn) {
			continue
		}
		if o, isTraced := t.culpritOf(d); isTraced {
			t.add(d, o)
		}
	}
}

// add gives each override one verdict of a kind. All that is denied in an object for no override's fault is one too.
func (t *tracer) add(d cluster.Defect, o *lint.Override) {
	i := slices.IndexFunc(t.Verdicts, func(v *Verdict) bool {
		return v.Culprit == o && v.Code == d.Code && (o != nil || d.Code != lint.Denied || v.Name == d.Object.Name)
	})
	if i < 0 {
		t.Verdicts = append(t.Verdicts, t.verdictOn(d, o))
	} else if v := t.Verdicts[i]; d.Code == lint.Denied && v.Name == d.Object.Name && !strings.Contains(v.Cause, d.Value) {
		v.Cause += "; " + d.Value
	}
}

func (t *tracer) viewWithout(o *lint.Override) *cluster.View {
	if _, isKnown := t.without[o]; !isKnown {
		t.without[o] = nil
		if result := t.Run(t.Base.Without(o)); result != nil {
			t.without[o] = t.View(result)
		}
	}
	return t.without[o]
}

// culpritOf returns the override behind a defect, or nil if the chart breaks itself when
// a feature is turned on, or is not admitted as it is. It reports false for any other defect.
func (t *tracer) culpritOf(d cluster.Defect) (culprit *lint.Override, isTraced bool) {
	leads := t.shownIn(d)
	for _, o := range leads {
		// The user's own word is wrong even if the default in its place is too.
		isSpelt := !d.InDoubt && fmt.Sprint(o.Value) == d.Value
		if without := t.viewWithout(o); without != nil && (t.view.EndsIn(without, d) || isSpelt && !without.Keeps(d)) {
			return o, true
		}
	}
	// An override that renames what another's object refers to shows in the new name.
	if d.InDoubt && (d.Object.Origin != "" || t.isMadeElsewhere(d)) || len(t.merged.Values) == 0 {
		return nil, d.Code == lint.Denied
	}
	fault := experiment.Fault{
		Scope: t.Scope(d.Templates()...),
		IsIn:  func(result *render.Result) bool { return t.View(result).Has(d) },
	}
	// The release may print its own Namespace, and a template may include another by a computed name.
	if d.Code == lint.Denied || !fault.IsIn(t.Probe(t.Base, fault.Scope)) {
		fault.Scope = t.Scope()
	}
	for _, o := range t.Needs(fault, t.Base.Pieces(t.merged.Root)) {
		switch {
		case o.Unknown || slices.Contains(leads, o) || !t.brings(o, d):
		case o.Value == true && d.Code != lint.Denied && (d.Code != lint.Dangling || d.InDoubt):
			return nil, true
		default:
			return o, true
		}
	}
	return nil, d.Code == lint.Denied && !t.merged.HasUnknown()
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
func (t *tracer) brings(o *lint.Override, d cluster.Defect) bool {
	without := t.viewWithout(o)
	if without == nil || !t.view.IsMendedIn(without, d) {
		return false
	}
	// If a boolean puts another text in the field, that text is the chart's.
	return o.Shape() != lint.Boolean || d.Code == lint.Denied || without.Keeps(d)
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
	template := d.Templates()[0]
	v := &Verdict{
		Failure: lint.Failure{
			Stage: lint.Validation, Deploys: d.Code != lint.Denied, Code: d.Code, Cause: d.Cause, Culprit: culprit,
			Kind: d.Object.Kind, Name: d.Object.Name, Field: d.Field, Want: "valid", Choices: d.Choices,
		},
		Template: &lint.TemplateLine{File: template}, InSecret: d.Object.Kind == "Secret", scope: a.Scope(template),
	}
	if d.Object.Origin != "" || d.Field == nil {
		return v
	}
	line, atOnce := a.Output.LineOf(d.Object.Object, d.Field), func(templates.Site) bool { return true }
	v.placeAt(a.Renderer.Locate(a.Base.Values(), v.scope, template, a.Output.Files[template], line, atOnce))
	return v
}
