package experiment

import (
	"slices"
	"sort"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Fault is something that a render may have.
type Fault struct {
	// Scope is the least that has to be rendered to see it.
	Scope render.Scope
	// IsIn reports whether a render has it. One that stops earlier cannot tell, and has not.
	IsIn func(*render.Result) bool
	// Rank, if not nil, sorts overrides, with the likeliest first. A wrong guess costs only renders.
	Rank func([]*lint.Override)
	// KeepsItems says that list items are not taken apart. A fault for want of a field would show in any empty one.
	KeepsItems bool
}

// Needs returns the fewest overrides with which a fault shows, the likeliest
// first. They lie among candidates that are known to show it together.
func (l *Lab) Needs(f Fault, candidates []*lint.Override) []*lint.Override {
	if f.Rank == nil {
		f.Rank = func([]*lint.Override) {}
	}
	needed := l.fewest(f, nil, candidates, 0)
	for i := 0; i < len(needed) && !f.KeepsItems; {
		parts := l.Base.Pieces(needed[i])
		if len(parts) == 0 || l.Base.IsReplaced(needed[i]) {
			i++
			continue
		}
		others := slices.Delete(slices.Clone(needed), i, i+1)
		needed = slices.Insert(others, i, l.fewest(f, others, parts, 1)...)
	}
	f.Rank(needed)
	return needed
}

// fewest returns at least atLeast candidates that show a fault together with the
// given overrides, and none of which can be left out.
//
// It looks for the shortest run of likeliest candidates that does. The last one
// of that run is needed, and the search goes on among those before it. So each
// result costs a number of renders that grows with the logarithm of its rank.
func (l *Lab) fewest(f Fault, given, candidates []*lint.Override, atLeast int) (needed []*lint.Override) {
	f.Rank(candidates)
	shows := func(n int) bool {
		return f.IsIn(l.Probe(l.Base.Only(slices.Concat(given, needed, candidates[:n])), f.Scope))
	}
	for len(candidates) > 0 && !l.OverBudget() && (len(needed) < atLeast || !shows(0)) {
		passing, failing := 0, 1
		for failing < len(candidates) && !shows(failing) {
			passing, failing = failing, min(2*failing, len(candidates))
		}
		n := passing + 1 + sort.Search(failing-passing-1, func(i int) bool { return shows(passing + 1 + i) })
		needed, candidates = append(needed, candidates[n-1]), candidates[:n-1]
	}
	return needed
}
