package check

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// inspectRemoved adds the problems of the releases that are gone. It returns the inspection of each, or nil for it.
func (r *run) inspectRemoved(o *outcome) []*inspect.Inspection {
	o.removed = slices.DeleteFunc(o.removed, func(was *fleet.Release) bool {
		return was.Guessed && !was.IsEnvironment || was.Deployer.IsParked || o.mayHide(was)
	})
	all := make([]*inspect.Inspection, len(o.removed))
	r.tasks.Each(len(all), func(i int) {
		// If the task is abandoned, the removal goes unchecked.
		_ = r.tasks.Do(o.removed[i].Task, func() { all[i] = r.past.inspector.Explain(r.past.request(o.removed[i])) })
	})
	for i, was := range o.removed {
		if o.Secrets.Merge(was.Unit.Secrets); all[i] != nil {
			o.Secrets.Merge(all[i].Report.Secrets)
		}
		if was.Guessed || r.Between != nil || r.acceptsRemoval(was) {
			continue
		}
		name := o.NameOf(was, was.Title())
		for _, p := range fateOf(all[i], o.Uninstalls(was)) {
			p.Message, p.OwnWords = "this change removes the release "+name+", and "+p.Message, 0
			p.Help += "; to accept the removal, list " + name + " under removed: in .helmvet.yaml"
			p.At, p.Releases, p.Foreign = r.placeOfRemoved(was), []string{name}, was.Foreign
			o.Problems = append(o.Problems, &p)
		}
	}
	return all
}

// fateOf returns the problems with the data of a release that is removed. Its inspection may be nil.
func fateOf(before *inspect.Inspection, uninstalls bool) []problem.Problem {
	if before != nil && before.IsWhole() {
		before.JudgeRemoval(uninstalls)
		return before.Report.Problems
	}
	needsFetch := func(p problem.Problem) bool { return p.NeedsFetch }
	return []problem.Problem{{
		Rule: rule.NotChecked, Message: "what becomes of its data went unchecked, since it could not be rendered",
		Help:       "see whether it has claims",
		NeedsFetch: before != nil && slices.ContainsFunc(before.Report.Problems, needsFetch),
	}}
}

// mayHide reports whether a release may only seem to be gone, since a file that it reads is newly broken.
func (o *outcome) mayHide(was *fleet.Release) bool {
	hides := func(p problem.Problem) bool {
		return p.At.File != nil && o.Inspector.Severity(p) != lint.Info && was.MayTakeValuesFrom(p.At.File.Path)
	}
	for found, report := range o.Reports {
		isParent := was.Unit.Parent != nil && o.was[found].Release == was.Unit.Parent
		stopsHelm := func(p problem.Problem) bool { return p.HelmSays != "" }
		if isParent && (!report.Checked || slices.ContainsFunc(report.Problems, stopsHelm)) ||
			found.Unchecked && o.was[found].Release == nil && slices.ContainsFunc(found.Problems, hides) {
			return true
		}
	}
	return slices.ContainsFunc(o.Problems, func(p *problem.Problem) bool { return !p.IsOld && hides(*p) })
}

// acceptsRemoval reports whether the change itself lists a release under removed.
func (r *run) acceptsRemoval(was *fleet.Release) bool {
	earlier := r.past.config.Of(was.Spec).Removed
	return slices.ContainsFunc(r.config.Of(was.Spec).Removed, func(word string) bool {
		return was.IsNamed(word) && !slices.Contains(earlier, word)
	})
}

// placeOfRemoved returns where a release was declared. If that file is still there, its lines are others now.
func (r *run) placeOfRemoved(was *fleet.Release) text.Place {
	if old := was.At.File; old != nil {
		if file, err := r.snapshot.Read(old.Path); err == nil && file.Content != old.Content {
			return text.Place{Span: file.Line(1)}
		}
	}
	return text.Place{Span: was.At.Span}
}
