package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// IsWhole reports whether the release renders, if only with its failures neutralised.
func (s *Inspection) IsWhole() bool {
	hasError := slices.ContainsFunc(s.Evaluation.Problems, func(p problem.Problem) bool { return s.inspector.Severity(p) == lint.Error })
	return s.Analysis != nil && s.Analysis.IsWhole() && !hasError
}

// compareWith starts the comparison with what the release was, which may be nil.
func (s *Inspection) compareWith(before *Inspection) {
	if before == nil {
		return
	}
	s.Report.Secrets.Merge(before.Report.Secrets)
	if s.IsWhole() && before.IsWhole() {
		state := func(s *Inspection) upgrade.State {
			return upgrade.State{Evaluation: s.Evaluation, Merged: s.Merged, Analysis: s.Analysis, Usage: s.Usage}
		}
		s.before, s.Comparison = before, upgrade.Compare(state(before), state(s))
		s.Retired = s.Comparison.Retired(s.inspector.IgnoresKey)
	}
}

// newChart names the chart as it is now.
func (s *Inspection) newChart() string {
	if loaded := s.Evaluation.Chart; loaded.Version() != s.before.Evaluation.Chart.Version() {
		return loaded.Name() + " " + loaded.Version()
	}
	return "the changed chart"
}

// reportUpdates reports what the step from the old objects to the new ones breaks.
func (s *Inspection) reportUpdates() {
	if s.Comparison == nil || !s.Comparison.BothRender() {
		return
	}
	// A release under another name is installed anew.
	if old, spec := s.before.Evaluation.Spec, s.Evaluation.Spec; old.Name == spec.Name && old.Namespace == spec.Namespace {
		for _, r := range s.Comparison.Refusals() {
			s.addUpdate(s.refusalProblem(r), r.Culprits)
		}
	}
	for _, o := range s.Comparison.Orphans() {
		s.addUpdate(s.orphanProblem(o), o.Culprits)
	}
}

// addUpdate places a problem at the first of its culprits, or else at the chart's version.
func (s *Inspection) addUpdate(p problem.Problem, culprits []lint.Path) {
	p.At = s.Evaluation.Spec.VersionPlace()
	for i, path := range culprits {
		at := s.Merged.Place(values.Nearest(s.Merged.Root, path))
		if i > 0 {
			p.Related = append(p.Related, problem.Related{Message: path.String() + " takes part in this", Key: path, At: at.Span})
		} else if p.Key, p.At = path, at; at.File == nil {
			p.At = s.Evaluation.Spec.At
		}
	}
	p.OwnWords = len(p.Message)
	// One override is one finding, however many objects it reaches.
	if i := slices.IndexFunc(s.Report.Problems, func(other problem.Problem) bool { return other.Identity() == p.Identity() }); i >= 0 {
		known := s.Report.Problems[i]
		if s.inspector.Severity(p) == lint.Error && s.inspector.Severity(known) != lint.Error {
			known, p = p, known
		}
		known.Related = append(known.Related, problem.Related{Message: p.Message})
		s.Report.Problems[i] = known
		return
	}
	s.add(p)
}

// subject names what makes a change.
func (s *Inspection) subject(culprits []lint.Path) string {
	switch {
	case len(culprits) == 0 && s.Evaluation.Chart == s.before.Evaluation.Chart:
		return "this change"
	case len(culprits) == 0:
		return s.newChart()
	case values.Find(s.Merged.Root, culprits[0]) == nil:
		return "leaving out " + culprits[0].String()
	}
	return "the new value of " + culprits[0].String()
}

const unlessMigrated = ", unless the old values said the same with other keys; --since can tell"

// maxFieldsNamed is the number of changed fields that a finding lists.
const maxFieldsNamed = 4

func (s *Inspection) refusalProblem(r upgrade.Refusal) problem.Problem {
	p := problem.Problem{
		Rule:    rule.ImmutableField,
		Message: fmt.Sprintf("%s changes %s of %s, which Kubernetes refuses to update", s.subject(r.Culprits), joinAnd(r.Fields), r.Object),
		Help:    fmt.Sprintf("delete the %s just before the upgrade, which then creates it anew", r.Object.Kind),
	}
	if r.Cause != "" {
		p.Message += ": " + r.Cause
	}
	var within []string
	for _, at := range r.Changed {
		if !slices.Contains(r.Fields, at.String()) {
			within = append(within, strings.NewReplacer("spec.selector.matchLabels.", "the label ", "spec.template.spec.", "").Replace(at.String()))
		}
	}
	if len(within) > maxFieldsNamed {
		within = append(within[:maxFieldsNamed], fmt.Sprint(len(within)-maxFieldsNamed, " more"))
	}
	if len(within) > 0 {
		p.Related = []problem.Related{{Message: "what differs: " + strings.Join(within, ", ")}}
	}
	switch {
	case r.IsHook:
		p.Help = "add before-hook-creation to its helm.sh/hook-delete-policy; without that, the old hook is still there"
	case r.Object.Kind == "Job":
		p.Help = "make the Job a hook, give it a new name for each change, or delete it before the upgrade"
	case r.Object.Kind == "StatefulSet" && !slices.Contains(r.Fields, "spec.selector"):
		p.Help = "delete the StatefulSet with --cascade=orphan just before the upgrade; its pods and claims stay as they are"
	case r.Object.Kind == "PersistentVolumeClaim" || r.Object.Kind == "PersistentVolume":
		p.Help = "copy the data to a claim with another name; deleting this one may delete the data"
	case r.Object.Kind == "CustomResourceDefinition":
		p.Help = "migrate its objects first; deleting a CRD deletes them all"
	}
	if len(r.Culprits) > 0 {
		p.Help = "keep the old value, or " + p.Help
	}
	switch spec := s.Evaluation.Spec; {
	case r.InDoubt:
		p.Severity, p.Message = lint.Info, p.Message+unlessMigrated
	case r.Expires:
		p.Severity, p.Message = lint.Warning, p.Message+", unless its ttlSecondsAfterFinished has run out by then"
	case spec.IsPatched:
		p.Severity, p.Message = lint.Warning, p.Message+", unless a patch undoes it"
	case len(r.Culprits) == 0 && (s.Merged.Partial || s.before.Merged.Partial):
		p.Severity, p.Message = lint.Warning, p.Message+", unless the values that went unchecked decide it"
	case spec.Guessed && !spec.IsEnvironment:
		p.Severity = lint.Warning
	}
	return p
}

func (s *Inspection) orphanProblem(o upgrade.Orphan) problem.Problem {
	p := problem.Problem{Rule: rule.OrphanedData, Message: fmt.Sprintf("%s removes %s", s.subject(o.Culprits), o.Object)}
	if o.Heir.Kind != "" {
		p.Message = fmt.Sprintf("%s replaces %s with %s, which starts without its data", s.subject(o.Culprits), o.Object, o.Heir)
	}
	switch {
	case o.Claim != "" && o.IsKept:
		p.Message += fmt.Sprintf("; the old claims, such as %s, stay behind unused", o.Claim)
		p.Help = "copy the data over or delete the old claims after the upgrade"
	case o.Claim != "":
		p.Message += "; its claims are deleted with it, since whenDeleted is Delete"
		p.Help = "back the data up before the upgrade"
	case o.IsKept:
		p.Message += "; the old claim is kept, but nothing mounts it"
		p.Help = "copy the data over or delete the old claim after the upgrade"
	default:
		p.Message += "; the claim is deleted, and so is the data unless its volume's reclaim policy is Retain"
		p.Help = "back the data up, or first deploy the claim with the annotation helm.sh/resource-policy: keep"
	}
	switch {
	case len(o.Culprits) > 0:
		p.Help = "keep the old value, or " + p.Help
	case o.Keeping != nil:
		p.Help = fmt.Sprintf("set %s to %s to keep the name, or %s", o.Keeping, o.KeepingValue, p.Help)
	}
	if o.InDoubt {
		p.Severity, p.Message = lint.Info, p.Message+unlessMigrated
	}
	return p
}
