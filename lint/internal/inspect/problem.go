package inspect

import (
	"cmp"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/blame"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// maxInvolved is the number of switches that a finding points to.
const maxInvolved = 4

// problemOf gives a rule's report its places.
func (s *inspection) problemOf(d diagnostic) problem.Problem {
	p := problem.Problem{Rule: rule.Named(d.rule), Severity: d.Severity, Message: d.Message, Help: d.Help}
	if o := d.Override; o != nil {
		if p.Key, p.At = o.Path, s.merged.Place(o); d.AtKey {
			p.At = s.merged.KeyPlace(o)
		}
	}
	relate := func(o *lint.Override, message string) {
		p.Related = append(p.Related, problem.Related{Message: message, Key: o.Path, At: s.merged.KeyPlace(o).Span})
	}
	if d.Dropped != nil {
		relate(d.Dropped, "this list is dropped")
	}
	if len(d.Tail) > 0 {
		relate(d.Tail[0], "this is read as a key of its own")
	}
	if v := d.verdict; v != nil {
		s.addVerdict(&p, v)
	}
	if p.At.File == nil {
		p.At = s.release.At
	}
	return p
}

func (s *inspection) addVerdict(p *problem.Problem, v *blame.Verdict) {
	p.HelmSays, p.Template = v.HelmSays, v.Template
	if v.InSecret && v.Template != nil {
		p.Template.Rendered = secret.HideValues(v.Template.Rendered)
	}
	role := "takes part in this"
	switch {
	case v.Missing != nil:
		p.Key, p.At, role = v.Missing, s.placeForMissing(v), "makes it necessary"
	case v.Culprit == nil:
		p.At, role = s.placeInChart(v), "brings this about"
	}
	for _, o := range v.Involved[:min(len(v.Involved), maxInvolved)] {
		message := o.Path.String() + " " + role
		if v.Culprit != nil && o.Value == true {
			message = o.Path.String() + " turns on the part that fails"
		}
		p.Related = append(p.Related, problem.Related{Message: message, Key: o.Path, At: s.merged.Place(o).Span})
	}
	s.qualify(p, v)
}

// qualify corrects a problem whose failure may come from how helmvet renders,
// and not from what the user deploys.
func (s *inspection) qualify(p *problem.Problem, v *blame.Verdict) {
	if v.AsksCluster {
		p.Help = "the template asks the cluster, which helmvet never does; --api-versions says which APIs it has"
		if !s.release.NoCluster {
			p.Rule, p.Severity = rule.NotChecked, lint.Warning
			p.Message = "a template that consults the cluster fails without one, so it went unchecked: " + strings.Join(strings.Fields(v.Cause), " ")
		}
	}
	if v.NeedsHelm4 {
		p.Help = "this works in Helm 4 only; if that is what deploys it, say so with --helm-version"
		if s.release.IsHelm4() {
			p.Rule, p.Severity, p.Help, p.HelmSays = rule.NotChecked, lint.Warning, "", ""
			p.Message = "a template needs Helm 4, and helmvet renders with Helm 3, so it went unchecked: " + v.Cause
		}
	}
	if lacking := s.renderer.Chart.Lacking; len(lacking) > 0 && v.Culprit == nil && v.Undefined {
		*p = problem.Problem{
			Rule: rule.ChartUnavailable, At: s.release.ChartPlace(), HelmSays: v.HelmSays,
			Message: "a subchart lacks its own dependency: there is no " + strings.Join(lacking, ", no "),
			Help:    "run `helm dependency build` in the subchart's folder",
		}
	}
	// Nobody deploys a guessed release, so it owes the chart no values.
	if s.release.Guessed && v.Culprit == nil && (v.Missing != nil || v.Refused || v.Stage == lint.Validation) {
		p.Severity = lint.Info
	}
}

// placeForMissing returns the empty value itself, or else the override that
// made it necessary, or else the map that it belongs in.
func (s *inspection) placeForMissing(v *blame.Verdict) text.Place {
	nearest := values.Nearest(s.merged.Root, v.Missing)
	inList := nearest.Path.Last().IsIndex || nearest.Parent != nil && nearest.Parent.Path.Last().IsIndex
	if len(nearest.Path) < len(v.Missing) && len(v.Involved) > 0 && !inList {
		return s.merged.Place(v.Involved[0])
	}
	return s.merged.Place(nearest)
}

// placeInChart returns the template's line if the user can edit it, or else
// the override that leads there.
func (s *inspection) placeInChart(v *blame.Verdict) text.Place {
	if v.Template != nil && s.release.Chart.Path != "" {
		if file, err := s.Snapshot.Read(s.renderer.Chart.StoredAt(v.Template.File)); err == nil {
			line := file.Line(cmp.Or(v.Template.Line, 1))
			line.Start = line.End - len(strings.TrimLeft(line.String(), " \t"))
			return text.Place{Span: line}
		}
	}
	if len(v.Involved) > 0 {
		return s.merged.Place(v.Involved[0])
	}
	return s.release.ChartPlace()
}
