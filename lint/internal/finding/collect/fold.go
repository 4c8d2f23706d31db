package collect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// minCustom is the number of files from which an unknown key is a custom of the
// repository, and not a slip in each of them.
const minCustom = 5

// Fold makes one problem of those that have one cause, at the first of their places.
func Fold(problems []*problem.Problem) (folded []problem.Problem) {
	var groups [][]*problem.Problem
	byCause := map[string]int{}
	for _, p := range problems {
		cause := causeOf(p)
		i, isKnown := byCause[cause]
		if !isKnown || cause == "" {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i], byCause[cause] = append(groups[i], p), i
	}
	for _, group := range groups {
		switch {
		case group[0].Rule != rule.UnknownKey:
			folded = append(folded, join(group))
		case filesOf(group) >= minCustom:
			custom := join(group)
			custom.Help = "if another tool reads it, list it under ignoreKeys in .helmvet.yaml"
			folded = append(folded, custom)
		default:
			for _, p := range group {
				folded = append(folded, *p)
			}
		}
	}
	return folded
}

// causeOf returns what is equal for the problems that are shown as one, or "" for one that stands alone.
func causeOf(p *problem.Problem) string {
	cause := p.Cause
	if p.Rule == rule.NotChecked && p.Severity != lint.Info {
		cause = cmp.Or(cause, p.Message) // One reason may leave hundreds of releases unchecked.
	}
	if cause == "" || p.Foreign != "" {
		return ""
	}
	return fmt.Sprintln(p.Rule, p.Severity, cause)
}

func join(group []*problem.Problem) problem.Problem {
	slices.SortStableFunc(group, func(a, b *problem.Problem) int {
		return cmp.Or(strings.Compare(a.Identity().File, b.Identity().File), a.At.Start-b.At.Start)
	})
	first, others := *group[0], group[1:]
	first.Related, first.Releases = slices.Clone(first.Related), slices.Clone(first.Releases)
	for _, other := range others {
		related := problem.Related{Message: "the same goes for this", Key: other.Key, At: other.At.Span}
		if other.Key != nil {
			related.Message = "the same goes for " + other.Key.String() + " here"
		}
		first.Related, first.Releases = append(first.Related, related), append(first.Releases, other.Releases...)
	}
	first.Releases = slices.Compact(slices.Sorted(slices.Values(first.Releases)))
	return first
}

func filesOf(group []*problem.Problem) int {
	files := map[string]bool{}
	for _, p := range group {
		files[p.Identity().File] = true
	}
	return len(files)
}
