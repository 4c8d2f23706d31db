package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint/internal/problem"
)

const (
	// maxFolded is the number of further places that a finding lists.
	maxFolded = 9
	// minCustom is the number of places from which an unknown key is a custom
	// of the repository, and not a slip in each of them.
	minCustom = 5
)

// fold makes one problem of those that have one cause, at the first of their places.
func fold(problems []*problem.Problem) (folded []problem.Problem) {
	var groups [][]*problem.Problem
	byCause := map[string]int{}
	for _, p := range problems {
		cause := fmt.Sprintln(p.Rule, p.Severity, p.Cause)
		i, isKnown := byCause[cause]
		if !isKnown || p.Cause == "" || p.Foreign != "" {
			i, groups = len(groups), append(groups, nil)
		}
		if groups[i] = append(groups[i], p); p.Foreign == "" {
			byCause[cause] = i
		}
	}
	for _, group := range groups {
		switch {
		case group[0].Rule != rule.UnknownKey:
			folded = append(folded, join(group))
		case len(group) >= minCustom:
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

func join(group []*problem.Problem) problem.Problem {
	slices.SortStableFunc(group, func(a, b *problem.Problem) int {
		return cmp.Or(strings.Compare(a.Identity().File, b.Identity().File), a.At.Start-b.At.Start)
	})
	first, others := *group[0], group[1:]
	for i, other := range others {
		first.Releases = slices.Concat(first.Releases, other.Releases)
		related := problem.Related{Message: "the same goes for this", Key: other.Key, At: other.At.Span}
		switch {
		case i > maxFolded:
			continue
		case i == maxFolded:
			related = problem.Related{Message: fmt.Sprintf("and for %d more", len(others)-maxFolded)}
		case other.Key != nil:
			related.Message = "the same goes for " + other.Key.String() + " here"
		}
		first.Related = append(slices.Clip(first.Related), related)
	}
	first.Releases = slices.Compact(slices.Sorted(slices.Values(first.Releases)))
	return first
}
