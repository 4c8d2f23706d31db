package blame

import (
	"regexp"
	"slices"
	"sort"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// narrow finds the fewest overrides that still fail.
func (t *trial) narrow() {
	t.suspects = t.fewest(nil, t.candidates, 0)
	// A failure for want of something would come back with every field taken away.
	for i := 0; i < len(t.suspects) && !t.failure.Absent; {
		item := t.suspects[i]
		parts := t.current.pieces(item)
		if len(parts) == 0 || t.current.altered[item].replaced {
			i++
			continue
		}
		t.rank(parts)
		others := slices.Delete(slices.Clone(t.suspects), i, i+1)
		t.suspects = slices.Insert(others, i, t.fewest(others, parts, 1)...)
	}
	t.rank(t.suspects)
	t.least = t.current.only(t.suspects)
}

// fewest returns some candidates that fail together with the given overrides,
// at least atLeast, and none of which can be left out. The candidates are
// ranked, and all together are known to fail.
//
// It looks for the shortest run of likeliest candidates that fails. The last
// one of that run is needed, and the search goes on among those before it, so
// each result costs a number of renders that grows with the logarithm of its rank.
func (t *trial) fewest(given, candidates []*lint.Override, atLeast int) []*lint.Override {
	var needed []*lint.Override
	fails := func(n int) bool {
		result := t.probe(t.current.only(slices.Concat(given, needed, candidates[:n])))
		if !t.showsIn(result) {
			return false
		}
		t.evidence = result
		return true
	}
	for len(candidates) > 0 && !t.OverBudget() && (len(needed) < atLeast || !fails(0)) {
		passing, failing := 0, 1
		for failing < len(candidates) && !fails(failing) {
			passing, failing = failing, min(2*failing, len(candidates))
		}
		n := passing + 1 + sort.Search(failing-passing-1, func(i int) bool { return fails(passing + 1 + i) })
		needed, candidates = append(needed, candidates[n-1]), candidates[:n-1]
	}
	return needed
}

// rank sorts overrides by how likely they are to have a part in a failure.
// A wrong guess costs only renders.
func (t *trial) rank(overrides []*lint.Override) {
	field := t.failure.Fault.Field
	if t.failure.Violation != nil {
		field = t.failure.Violation.Path
	}
	score := make(map[*lint.Override]int, len(overrides))
	for _, o := range overrides {
		switch {
		case t.misshapen(o) != nil:
			score[o] = 5
		case len(field) > 1 && namedAfter(o, field) != nil:
			score[o] = 4
		case o.Shape() == lint.String && !isPlain(o.Value):
			score[o] = 3
		case o.Shape() != lint.Boolean && o.Shape() != lint.Number && o.Shape() != lint.String:
			score[o] = 2
		case o.Shape() == lint.Boolean:
			score[o] = 1
		}
	}
	slices.SortStableFunc(overrides, func(a, b *lint.Override) int { return score[b] - score[a] })
}

// defaultShape returns the shape that the chart's defaults suggest for a
// path, or lint.Null. The first item of a list speaks for all.
func (a *Analysis) defaultShape(path lint.Path) lint.Shape {
	path = slices.Clone(path)
	for i := range path {
		path[i].Index = 0
	}
	value, _ := path.In(a.renderer.Chart.Defaults)
	return lint.ShapeOf(value)
}

// misshapen returns the outermost of o and the overrides above it that has
// another shape than its default, or nil.
func (a *Analysis) misshapen(o *lint.Override) *lint.Override {
	var outermost *lint.Override
	for ; o.Parent != nil; o = o.Parent {
		if usual := a.defaultShape(o.Path); usual != lint.Null && usual != o.Shape() {
			outermost = o
		}
	}
	return outermost
}

// namedAfter returns the innermost of o and the overrides above it that has
// the last key of a field, or nil.
func namedAfter(o *lint.Override, field lint.Path) *lint.Override {
	for ; o.Parent != nil; o = o.Parent {
		if step := o.Path.Last(); !step.IsIndex && step == field.Last() {
			return o
		}
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

// isPlain reports whether a scalar reads the same however a template prints it.
func isPlain(value any) bool {
	if s, ok := value.(string); ok {
		return plainWord.MatchString(s) && yamlpos.Quote(s) == s
	}
	return lint.ShapeOf(value).IsScalar()
}
