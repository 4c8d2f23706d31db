// Package trace follows one value through a release.
package trace

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A Trace tells where one release's value came from, and what it changes.
// No field holds a secret.
type Trace struct {
	Release string `json:"release,omitempty"`
	Key     string `json:"key"`
	// Layers are the places that set the key, weakest first. The chart's
	// default, if there is one, comes first.
	Layers []Layer `json:"layers"`
	// Set says that templates see a value at the key. Value is that value as
	// one line of JSON, and Type a word such as "list".
	Set   bool            `json:"set"`
	Type  string          `json:"type,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// ReadBy are the template lines that can read the key.
	ReadBy []lint.TemplateLine `json:"read_by"`
	// Changes are the manifest fields that depend on the value.
	Changes []Change `json:"changes"`
	// Note says why something above is missing, such as a release that does
	// not render.
	Note string `json:"note,omitempty"`
}

// A Layer is one setting of a traced key.
type Layer struct {
	// Location is nowhere for the chart's default.
	Location lint.Location `json:"location,omitzero"`
	Default  bool          `json:"default,omitempty"`
	// Value is one line of JSON.
	Value json.RawMessage `json:"value,omitempty"`
	// Wins says that all or part of this value reaches the templates.
	Wins bool `json:"wins"`
}

// A Change is a part of the rendered output that a value decides.
type Change struct {
	// Object is kind/name.
	Object string `json:"object"`
	// Field is empty when the value decides whether the object exists.
	Field string `json:"field,omitempty"`
}

// A layer is one setting of the key, with its secrets in clear. The chart's default has no place.
type layer struct {
	at    text.Span
	value any
}

// Follow follows the value at a path through a release.
func Follow(s *inspect.Inspection, snapshot *workspace.Snapshot, path lint.Path) Trace {
	layers, final := layersOf(s, path)
	value, isSet := path.In(final)
	changes, note := effectOf(s, path, value)
	s.Follow(func(inner lint.Path) bool { return inner.Within(path) })
	for _, l := range layers {
		s.FollowLayer(path, l.value)
	}

	if len(changes) == 0 && note == "" {
		note = whyIdle(s, path)
	}

	p := present.Presenter{Secrets: s.Report.Secrets, Snapshot: snapshot}
	show := func(value any) json.RawMessage { return p.JSON(p.Secrets.HideValue(path, value, false)) }
	t := Trace{Release: s.Report.Name, Key: path.String(), Set: isSet, Note: p.Text(note)}
	if isSet {
		t.Value, t.Type = show(value), strings.TrimPrefix(string(lint.ShapeOf(value)), "a ")
	}
	for i, l := range layers {
		wins := isSet && contributes(l.value, value, layers[i+1:])
		t.Layers = append(t.Layers, Layer{p.Location(l.at), l.at.File == nil, show(l.value), wins})
	}
	for _, d := range changes {
		t.Changes = append(t.Changes, Change{p.Text(d.Object().String()), p.Text(d.Field.String())})
	}
	if s.Analysis != nil {
		for _, site := range s.Evaluation.Chart.Usage().Exact().Sites(path) {
			t.ReadBy = append(t.ReadBy, lint.TemplateLine{
				File: site.File.Path, Line: site.Line, Text: site.File.Line(site.Line).String(),
			})
		}
	}
	return t
}

// whyIdle returns what the rules say of an override that changes nothing, or "".
func whyIdle(s *inspect.Inspection, path lint.Path) string {
	s.Judge(nil)
	s.GuardProblems()
	for _, d := range s.Diagnostics {
		if d.Override != nil && path.Within(d.Override.Path) && d.Verdict == nil {
			return d.Message
		}
	}
	return ""
}

// layersOf returns the settings of a key, weakest first, and all values as the templates see them.
func layersOf(s *inspect.Inspection, path lint.Path) (layers []layer, final map[string]any) {
	for o := values.Find(s.Merged.Root, path); o != nil; o = o.Earlier {
		layers = slices.Insert(layers, 0, layer{s.Merged.Place(o).Span, s.Merged.Written(o)})
	}
	if s.Analysis == nil {
		return layers, s.Merged.Values
	}
	if usual, ok := path.In(s.Evaluation.Chart.Defaults); ok {
		layers = slices.Insert(layers, 0, layer{value: usual})
	}
	final, err := s.Analysis.Renderer.Final(s.Merged.Values)
	if err != nil {
		return layers, s.Merged.Values
	}
	return layers, final
}

// contributes reports whether some part of a layer's value is in the final
// one, and in no stronger layer.
func contributes(own, final any, stronger []layer) bool {
	for part, value := range lint.Path(nil).Walk(own) {
		has := func(whole any) bool {
			held, ok := part.In(whole)
			return ok && helm.Equal(held, value)
		}
		isLeaf := helm.IsEmpty(value) || lint.ShapeOf(value).IsScalar()
		if isLeaf && has(final) && !slices.ContainsFunc(stronger, func(l layer) bool { return has(l.value) }) {
			return true
		}
	}
	return false
}

// effectOf returns the fields that differ when a value does, or says why they are not known.
func effectOf(s *inspect.Inspection, path lint.Path, value any) (changes []object.Difference, note string) {
	a := s.Analysis
	if a == nil {
		return nil, "the release cannot be rendered, so only its overrides are shown; helmvet lint says why"
	}
	for _, v := range a.Verdicts {
		if v.Culprit != nil && v.Stage <= lint.Parsing && v.Culprit.Path.Meets(path) {
			return nil, "the release does not render with this value; helmvet lint says why"
		}
	}
	others := []any{values.Varied(value), nil, map[string]any{"helmvet": "x"}, []any{map[string]any{"name": "x"}}}
	for _, other := range others {
		if result := a.Run(a.Base.Supplying(path, other)); result != nil && !helm.Equal(other, value) {
			// A checksum is among the changes, since it restarts pods.
			isRandom := func(d object.Difference) bool { return d.Noise == object.Random }
			return slices.DeleteFunc(a.Diff(a.Output, result, object.ByPlace), isRandom), ""
		}
	}
	return nil, "the chart renders with no other value that was tried, so the fields that it changes are not known"
}
