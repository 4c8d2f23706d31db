package inspect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// maxInvolved is the number of switches that a finding points to.
const maxInvolved = 4

// problemOf gives a rule's report its places.
func (s *Inspection) problemOf(name rule.Name, d Diagnostic) problem.Problem {
	p := problem.Problem{Rule: name, Severity: d.Severity, Message: d.Message, Help: d.Help, IfShared: d.IfShared}
	p.Unless = d.Unless
	for _, lost := range s.Evaluation.Spec.Lost {
		if d.Lost != nil && slices.Equal(d.Lost.Key, lost.Key) {
			p.Key, p.At = lost.Key, lost.At
		}
	}
	if o := d.Override; o != nil {
		p.Key, p.At = o.Path, s.Merged.Place(o)
		if d.AtKey {
			p.At = s.Merged.KeyPlace(o)
		}
		p.IsOnText = o.Syntax == lint.YAML && p.At.File != nil && (p.At.String() == o.Text || p.At.String() == o.KeyText)
	}
	if o := d.Rival; o != nil {
		p.Related = append(p.Related, problem.Related{
			Message: "it is also set here", Key: o.Path, At: s.Merged.KeyPlace(o).Span,
		})
	}
	if v := d.Verdict; v != nil {
		s.addVerdict(&p, v)
	}
	if p.At.File == nil {
		p.At = s.Evaluation.Spec.At
	}
	p.Cause, p.OwnWords = s.causeOf(p, len(d.Fixes) > 0), ownWords(p.Message, d.Verdict)
	return p
}

// ownWords returns the length of a message before it quotes Helm. A rule's own
// words leave out the overrides that are marked as secret.
func ownWords(message string, v *blame.Verdict) int {
	if v == nil || v.Code == lint.NotServed || strings.TrimSpace(v.Cause) == "" {
		return len(message)
	}
	// It may be cut short, and folded into one line.
	if at := strings.Index(message, strings.Fields(v.Cause)[0]); at >= 0 {
		return max(at, 1)
	}
	return len(message)
}

// causeOf returns the [problem.Problem.Cause] where one edit can do for many
// overrides: the template line that they trip, or else their key in this chart.
func (s *Inspection) causeOf(p problem.Problem, hasFix bool) string {
	loaded := s.Evaluation.Chart
	switch {
	case p.Unless != nil:
		return fmt.Sprintln(loaded.Path, p.Identity().File, p.Unless)
	case p.Rule == rule.UnknownKey && !hasFix:
		return fmt.Sprintln(loaded.Path, p.Key)
	case p.Rule != rule.GoSyntax && p.Rule != rule.WeakTemplate && p.Rule != rule.ChartFault:
		return ""
	case p.Template == nil:
		return fmt.Sprintln(loaded.Path, p.Key)
	case p.Template.Line == 0:
		return ""
	}
	// A subchart has a name and a path for each chart that uses it.
	return fmt.Sprintln(path.Base(p.Template.File), p.Template.Line, p.Template.Text, loaded.ChartOf(p.Template.File))
}

func (s *Inspection) addVerdict(p *problem.Problem, v *blame.Verdict) {
	p.HelmSays, p.Template = v.HelmSays, v.Template
	if isSecret := v.InSecret || v.Culprit != nil && v.Culprit.Secret; isSecret && v.Template != nil {
		p.Template = new(*v.Template)
		p.Template.Rendered = secret.HideValues(v.Template.Rendered)
	}
	role := "takes part in this"
	switch {
	case v.Missing != nil:
		p.Key, p.At, role = v.Missing, s.placeForMissing(v), "makes it necessary"
	case v.Culprit == nil:
		p.At, role = s.placeInChart(v.Template, v), "brings this about"
	}
	for _, o := range v.Involved[:min(len(v.Involved), maxInvolved)] {
		message := o.Path.String() + " " + role
		if v.Culprit != nil && o.Value == true {
			message = o.Path.String() + " turns on the part that fails"
		}
		p.Related = append(p.Related, problem.Related{Message: message, Key: o.Path, At: s.Merged.Place(o).Span})
	}
	s.qualify(p, v)
}

// qualify corrects a problem whose failure may come from how helmvet renders,
// and not from what the user deploys.
func (s *Inspection) qualify(p *problem.Problem, v *blame.Verdict) {
	if v.AsksCluster {
		p.Help = "the template asks the cluster, which helmvet never does; --api-versions says which APIs it has"
		if !s.Evaluation.Spec.NoCluster {
			p.Rule, p.Severity = rule.NotChecked, lint.Warning
			p.Message = "a template that consults the cluster fails without one, so it went unchecked: " + strings.Join(strings.Fields(v.Cause), " ")
		}
	}
	switch spec := s.Evaluation.Spec; {
	case spec.AssumesHelmVersion && !v.Deploys && s.inspector.PassesWithHelm4(spec, v.Failure):
		p.Severity, p.Message = lint.Warning, p.Message+"; this fails with Helm 3 only"
		p.Help = "newer versions of the deploy tool have Helm 4; say which Helm deploys with helmVersion in .helmvet.yaml"
	case spec.MayFillIn && v.Culprit != nil && values.IsPlaceholder(v.Culprit.Value) && !v.Deploys:
		p.Severity, p.Message = lint.Warning, p.Message+", unless a program that runs before Helm fills it in"
	case spec.MayRepair(v.Kind, v.Field) && v.Stage > lint.Parsing && !v.Deploys:
		p.Severity, p.Message = lint.Warning, p.Message+", unless a patch repairs the manifest"
	case v.NeedsHelm4 && spec.Helm() != helm.Helm4:
		p.Help = "this works in Helm 4 only; if that is what deploys it, say so with --helm-version"
	}
	if lacking := s.Evaluation.Chart.Lacking; len(lacking) > 0 && v.Culprit == nil && v.Undefined {
		*p = problem.Problem{
			Rule: rule.ChartUnavailable, At: s.Evaluation.Spec.ChartPlace(), HelmSays: v.HelmSays,
			Message: "a subchart lacks its own dependency: there is no " + strings.Join(lacking, ", no "),
			Help:    "run `helm dependency build` in the subchart's folder",
		}
		if s.Evaluation.Spec.Guessed {
			p.Severity = lint.Warning
		}
	}
	if v.When != "" {
		p.Message += "; Kubernetes refuses that " + v.When
	}
	if v.LostTop {
		p.Help = "write $ before it, as in $.Values, or pass the top on to the template that is included"
	}
	// A default of the wrong type is no placeholder.
	isBadDefault := s.isInDefaults(v) && (v.Stage == lint.Parsing || v.Stage == lint.Decoding)
	mayBeGiven := s.Evaluation.Spec.Guessed || s.Evaluation.Spec.MayGetMore && v.Missing != nil
	if mayBeGiven && deployerMayCure(s.Evaluation.Spec, v) && !isBadDefault {
		p.Severity, s.Report.IsStopped = lint.Info, s.Report.IsStopped || v.Stage <= lint.Parsing
	}
}

// isInDefaults reports whether a value is missing since the chart's own text or list item for it does not work.
func (s *Inspection) isInDefaults(v *blame.Verdict) bool {
	usual, isDeclared := v.Missing.In(s.Evaluation.Chart.Defaults)
	word, _ := usual.(string)
	_, isGiven := v.Missing.In(s.Merged.Values)
	isOwn := word != "" && !values.IsPlaceholder(word) || isDeclared && v.Missing.HasIndex() && len(v.Involved) == 0
	return isOwn && !isGiven && v.Stage > lint.Schema && !v.Refused
}

// placeForMissing returns the empty value itself, or else the override that
// made it necessary, or else the map that it belongs in.
func (s *Inspection) placeForMissing(v *blame.Verdict) text.Place {
	nearest := values.Nearest(s.Merged.Root, v.Missing)
	if at := s.Evaluation.Chart.Describe(v.Missing).DefaultAt; at.File != nil && s.isInDefaults(v) {
		return s.placeInChart(&lint.TemplateLine{File: at.File.Path, Line: at.Line}, v)
	}
	inList := nearest.Path.Last().IsIndex || nearest.Parent != nil && nearest.Parent.Path.Last().IsIndex
	if len(nearest.Path) < len(v.Missing) && len(v.Involved) > 0 && !inList {
		return s.Merged.Place(v.Involved[0])
	}
	return s.Merged.Place(nearest)
}

// placeInChart returns a line of the chart if the user can edit it, or else
// the override that leads there.
func (s *Inspection) placeInChart(at *lint.TemplateLine, v *blame.Verdict) text.Place {
	if at != nil && s.Evaluation.Spec.Chart.Path != "" {
		if file, err := s.inspector.Snapshot.Read(s.Evaluation.Chart.StoredAt(at.File)); err == nil {
			line := file.Line(cmp.Or(at.Line, 1))
			line.Start = line.End - len(strings.TrimLeft(line.String(), " \t"))
			return text.Place{Span: line}
		}
	}
	if len(v.Involved) > 0 {
		return s.Merged.Place(v.Involved[0])
	}
	return s.Evaluation.Spec.ChartPlace()
}

func (s *Inspection) untraced(v *blame.Verdict) problem.Problem {
	p := problem.Problem{
		Rule: rule.UntracedFailure, At: s.Evaluation.Spec.At, Template: v.Template, HelmSays: v.HelmSays,
		Message: "the release fails, and helmvet could not trace it to an override: ",
	}
	if v.Stage < lint.Decoding {
		p.Message += v.Cause
	} else {
		p.Message += "Kubernetes refuses " + v.Field.String() + " in the " + v.Kind
	}
	if v.Deploys {
		p.Severity = lint.Warning
	}
	p.OwnWords = ownWords(p.Message, v)
	return p
}

// blameIgnoredDocument reports whether a missing value is given in a document
// that Helm ignores. If so, the warning on that document becomes an error.
func (s *Inspection) blameIgnoredDocument(v *blame.Verdict) bool {
	warning, failure, found := s.Merged.Ignored(v.Missing)
	if found {
		s.Report.Problems = slices.DeleteFunc(s.Report.Problems, func(p problem.Problem) bool {
			return p.Severity != lint.Error && p.Identity() == warning.Identity()
		})
		failure.HelmSays = v.HelmSays
		s.add(failure)
	}
	return found
}
