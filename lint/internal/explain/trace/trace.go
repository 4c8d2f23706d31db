// Package trace follows one value through a release.
package trace

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A Trace tells where a value came from, and what it changes. Its values have
// their secrets masked.
type Trace struct {
	// Layers are weakest first.
	Layers []Layer
	Set    bool
	Value  any
	Shape  lint.Shape
	ReadBy []templates.Site
	// Changes are the fields that differ when the value does.
	Changes []object.Difference
	Note    string
}

// A Layer is one setting of a traced key. The chart's default has no place.
type Layer struct {
	At    text.Place
	Value any
	Wins  bool
}

// Follow follows the value at a path through a release.
func Follow(s *inspect.Inspection, path lint.Path) *Trace {
	trace := &Trace{}
	given := values.Find(s.Merged.Root, path)
	for o := given; o != nil; o = o.Earlier {
		trace.Layers = slices.Insert(trace.Layers, 0, Layer{At: s.Merged.Place(o), Value: s.Merged.Written(o)})
	}
	final := s.Merged.Values
	if s.Analysis == nil {
		trace.Note = "the release cannot be rendered, so only its overrides are shown; helmvet lint says why"
	} else {
		if usual, ok := path.In(s.Evaluation.Chart.Defaults); ok {
			trace.Layers = slices.Insert(trace.Layers, 0, Layer{Value: usual})
		}
		if coalesced, err := s.Evaluation.Renderer().Final(final); err == nil {
			final = coalesced
		}
		trace.ReadBy = s.Evaluation.Chart.Usage().Exact().Sites(path)
	}
	value, set := path.In(final)
	trace.Set, trace.Shape = set, lint.ShapeOf(value)
	if s.Analysis != nil {
		findEffect(s, trace, path, value)
	}

	s.Follow(func(inner lint.Path) bool { return inner.Within(path) })
	for _, layer := range trace.Layers {
		s.FollowLayer(path, layer.Value)
	}
	mask := func(value any) any { return s.Report.Secrets.HideValue(path, value, false) }
	for i, layer := range trace.Layers {
		trace.Layers[i].Wins = contributes(layer.Value, value, trace.Layers[i+1:]) && set
	}
	for i, layer := range trace.Layers {
		trace.Layers[i].Value = mask(layer.Value)
	}
	trace.Value = mask(value)
	return trace
}

// contributes reports whether some part of a layer's value is in the final
// one, and in no stronger layer.
func contributes(own, final any, stronger []Layer) bool {
	for part, value := range lint.Path(nil).Walk(own) {
		has := func(whole any) bool {
			held, ok := part.In(whole)
			return ok && helm.Equal(held, value)
		}
		isLeaf := helm.IsEmpty(value) || lint.ShapeOf(value).IsScalar()
		if isLeaf && has(final) && !slices.ContainsFunc(stronger, func(layer Layer) bool { return has(layer.Value) }) {
			return true
		}
	}
	return false
}

func findEffect(s *inspect.Inspection, trace *Trace, path lint.Path, value any) {
	for _, v := range s.Analysis.Verdicts {
		if v.Culprit != nil && v.Stage <= lint.Parsing && v.Culprit.Path.Meets(path) {
			trace.Note = "the release does not render with this value; helmvet lint says why"
			return
		}
	}
	for _, other := range []any{values.Varied(value), nil, map[string]any{"helmvet": "x"}, []any{map[string]any{"name": "x"}}} {
		lab := s.Analysis.Lab
		if result := lab.Run(lab.Base.Supplying(path, other)); result != nil && !helm.Equal(other, value) {
			// A checksum is among the changes, since it restarts pods.
			isRandom := func(d object.Difference) bool { return d.Noise == object.Random }
			trace.Changes = slices.DeleteFunc(lab.Diff(lab.Output, result, object.ByPlace), isRandom)
			return
		}
	}
	trace.Note = "the chart renders with no other value that was tried, so the fields that it changes are not known"
}
