package blame

import (
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// narrow finds the fewest overrides that still fail.
func (t *trial) narrow() {
	if o := t.spellsField(); o != nil {
		t.suspects, t.least = []*lint.Override{o}, t.Base.Only(t.candidates)
		return
	}
	isIn := func(result *render.Result) bool {
		if !t.showsIn(result) {
			return false
		}
		t.evidence = result
		return true
	}
	fault := experiment.Fault{Scope: t.scope, IsIn: isIn, Rank: t.rank, KeepsItems: t.failure.Absent}
	t.suspects = t.Needs(fault, t.candidates)
	t.least = t.Base.Only(t.suspects)
}

// spellsField returns an override with the key and the value of the refused field, without which the failure
// ends. Among many candidates that spares a long search, since some charts need dozens of values to print anything.
func (t *trial) spellsField() *lint.Override {
	if len(t.candidates) <= experiment.MaxPeers || t.failure.Stage < lint.Decoding || t.failure.Absent {
		return nil
	}
	manifest, field := t.refusedField()
	refused, _ := field.In(manifest)
	alike := slices.DeleteFunc(slices.Collect(t.merged.Root.All()), func(o *lint.Override) bool {
		return o.Path.Last() != field.Last() || !o.Shape().IsScalar() || !helm.Equal(o.Value, refused) || t.Base.IsRemoved(o)
	})
	for _, o := range alike[:min(len(alike), maxLeads)] {
		if without := t.probe(t.Base.Without(o)); !without.FailsBy(lint.Parsing) && !without.Has(t.failure) {
			return o
		}
	}
	return nil
}

// rank sorts overrides by how likely they are to have a part in a failure.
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
	value, _ := path.WithoutIndexes().In(a.Renderer.Chart.Defaults)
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
