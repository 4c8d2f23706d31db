package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/templates"
	"github.com/helmvet/helmvet/lint/internal/usage"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// maxMissingCandidates bounds the paths that are tried for one failure.
const maxMissingCandidates = 12

// lacksValue finds a value whose absence causes the failure. The parse trees
// suggest paths, and supplying one confirms it.
func (t *trial) lacksValue(v *Verdict) bool {
	if !t.failure.Absent || t.failure.Document != nil {
		return false
	}
	if violation := t.failure.Violation; violation != nil {
		_, v.Missing = t.current.find(t.probe(t.current).Find(t.failure).Violation.Path)
		t.cure = "x" // A schema that wants another type will say so, and be let be.
		return true
	}
	for _, path := range t.absences() {
		for _, sample := range slices.Concat(samples(cmp.Or(nonNull(t.defaultShape(path)), lint.String)), samples(lint.Map), samples(lint.List)) {
			result := t.probe(t.least.supplying(path, sample))
			if result.Find(t.failure) != nil {
				break
			}
			if v.Missing == nil || t.isBetter(result) {
				v.Missing, t.cure = path, sample
			}
			if t.isBetter(result) {
				break
			}
		}
		if v.Missing != nil {
			return true
		}
	}
	return false
}

func nonNull(shape lint.Shape) lint.Shape {
	if shape == lint.Null {
		return ""
	}
	return shape
}

// absences returns the empty values that may be behind the failure, likeliest first.
func (t *trial) absences() []lint.Path {
	final, err := t.renderer.Final(t.original.values())
	if err != nil {
		final = values.CloneMap(t.renderer.Chart.Defaults)
		values.Overlay(final, t.merged.Values)
	}
	score := map[*usage.Absence]int{}
	var candidates []*usage.Absence
	for _, absence := range t.renderer.Chart.Usage().Exact().Absences(final) {
		// Of a list that the user gave, only the items among the suspects count.
		owner := values.Nearest(t.merged.Root, absence.Path)
		if slices.ContainsFunc(owner.Path, func(step lint.Step) bool { return step.IsIndex }) &&
			!slices.ContainsFunc(t.suspects, func(o *lint.Override) bool { return owner.Path.Within(o.Path) }) {
			continue
		}
		if n := t.likelihood(absence); n > 0 {
			candidates, score[&absence] = append(candidates, &absence), n
		}
	}
	slices.SortStableFunc(candidates, func(a, b *usage.Absence) int { return score[b] - score[a] })
	var paths []lint.Path
	for _, candidate := range candidates[:min(len(candidates), maxMissingCandidates)] {
		paths = append(paths, candidate.Path)
	}
	return paths
}

func (t *trial) likelihood(absence usage.Absence) int {
	f, key := t.failure, absence.Path.Last().Key
	score := 0
	add := func(points int, applies bool) {
		if applies {
			score += points
		}
	}
	for _, frame := range f.Frames {
		here := slices.Contains(absence.Sites, templates.Site{File: t.renderer.Chart.Templates.File(frame.File), Line: frame.Line})
		add(4, here)
		add(8, here && strings.HasSuffix(frame.Expression, "."+key))
	}
	if f.Refused {
		add(5, absence.Use&usage.Required != 0)
		add(1, absence.Use&usage.GuardsFail != 0)
		add(3, score > 0 && strings.Contains(f.Cause, key))
		add(3, len(absence.Path) > 1 && strings.Contains(f.Cause, absence.Path[len(absence.Path)-2:].String()))
	}
	return score
}
