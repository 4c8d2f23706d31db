package blame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// word is well-formed wherever a chart takes a name.
const word = "x"

// samples holds harmless values of each shape. None is empty, which would
// switch off the very lines that fail.
var samples = map[lint.Shape][]any{
	lint.String:  {word},
	lint.Number:  {1.0},
	lint.Boolean: {true},
	lint.Map:     {map[string]any{"name": word}},
	lint.List:    {[]any{word}, []any{map[string]any{"name": word}}},
}

// wrongShape blames an override that works in the shape of its default.
func (t *trial) wrongShape(v *Verdict) bool {
	for _, suspect := range t.suspects {
		o := t.misshapen(suspect)
		if o == nil {
			continue
		}
		// Some charts take a text or a structure, so the mistake may lie further in.
		usual := t.defaultShape(o.Path)
		further := o != suspect && usual.IsScalar() || t.failure.Engine.InTpl
		candidates := samples[usual]
		if own, _ := o.Path.In(t.Renderer.Chart.Defaults); !usual.IsScalar() && !helm.IsEmpty(own) {
			candidates = append(slices.Clip(candidates), own) // The chart may need more in it than a sample has.
		}
		if further && t.cures(v, suspect, t.respellings(suspect)) || t.cures(v, o, candidates) {
			return true
		}
	}
	return false
}

// curable blames the innermost override that works when it is written another way.
func (t *trial) curable(v *Verdict) bool {
	if t.failure.Refused {
		return false // Any other value would do, which says nothing about this one.
	}
	if slices.ContainsFunc(t.suspects, func(o *lint.Override) bool { return t.cures(v, o, t.respellings(o)) }) {
		return true
	}
	tried := map[*lint.Override]bool{}
	for _, o := range t.suspects {
		for ; o.Parent != nil && !tried[o] && t.defaultShape(o.Path) != o.Shape(); o = o.Parent {
			if tried[o] = true; t.cures(v, o, t.otherShapes(o)) {
				return true
			}
		}
	}
	return false
}

// respellings returns values that say the same as a scalar in another type,
// or that have its type and nothing odd in them. A switch is not cured by these.
func (t *trial) respellings(o *lint.Override) []any {
	// To a template that only computes with a number, any word is a zero.
	if o.Shape() == lint.Number && t.failure.Stage == lint.Validation &&
		!strings.Contains(t.failure.Document.Content, fmt.Sprint(o.Value)) {
		return samples[lint.Number]
	}
	switch value := o.Value.(type) {
	case string:
		if !isPlain(value) {
			return samples[lint.String]
		}
	case int64:
		if t.failure.Stage == lint.Rendering {
			return []any{fmt.Sprint(value), float64(value)}
		}
		return []any{fmt.Sprint(value), word}
	case float64:
		if t.failure.Stage == lint.Rendering {
			return []any{strconv.FormatFloat(value, 'f', -1, 64), int64(value)}
		}
		return []any{strconv.FormatFloat(value, 'f', -1, 64), word}
	case bool:
		if !t.isSwitch(o) {
			return []any{fmt.Sprint(value), word}
		}
	}
	return nil
}

func (t *trial) otherShapes(o *lint.Override) []any {
	shapes := []lint.Shape{lint.String, lint.List, lint.Map, lint.Number, lint.Boolean}
	s, isString := o.Value.(string)
	if hasKey := strings.Contains(s, "=") || strings.Contains(s, ": "); hasKey && !strings.HasPrefix(s, "-") {
		shapes[1], shapes[2] = lint.Map, lint.List
	}
	// A digit makes a valid name of anything. That does not make a number the right type.
	if isString && t.failure.Stage == lint.Validation && !strings.ContainsAny(s[:min(len(s), 1)], "0123456789") {
		shapes = shapes[:3]
	}
	var found []any
	for _, shape := range shapes {
		if shape != o.Shape() {
			found = append(found, samples[shape]...)
		}
	}
	return found
}

// cures blames o if one of the values, in its place, ends the failure.
func (t *trial) cures(v *Verdict, o *lint.Override, candidates []any) bool {
	for _, candidate := range candidates {
		result := t.instead(o, candidate)
		if !t.isBetter(result) || !t.outputSurvives(o, result) {
			continue
		}
		t.cure, t.cured = candidate, result
		v.Culprit, v.Need = o, lint.ShapeOf(candidate)
		if v.Need == lint.Number && o.Shape() == lint.Number && t.failure.Stage == lint.Validation {
			v.Need = "" // It is the amount that is wrong.
		}
		if items, ok := candidate.([]any); ok && lint.ShapeOf(items[0]) == lint.Map {
			v.NeedItems = lint.Map
		}
		if s, ok := o.Value.(string); ok && v.Need == lint.String && t.failure.Document != nil {
			v.Unquoted = t.isBetter(t.instead(o, strconv.Quote(s)))
		}
		return true
	}
	return false
}

// isBetter reports whether a render lacks the failure, and has no other that
// could be hiding it. A sample is not expected to satisfy the API in full.
func (t *trial) isBetter(result *render.Result) bool {
	return result.Find(t.failure) == nil && !slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		switch isElsewhere := f.Template != t.failure.Template && f.Document != nil; {
		case t.evidence.Find(f) != nil || f.Stage > lint.Decoding || isElsewhere:
			return false
		case f.Stage == lint.Decoding:
			// A word is no quantity, yet it shows that a string is what parses.
			return f.Fault.Code == lint.BadShape || t.failure.Stage > lint.Decoding
		}
		return !f.Absent || t.failure.Stage != lint.Rendering
	})
}

// outputSurvives tells a repair from turning a switch: a plain word or a
// boolean that merely selects the failing lines takes them with it.
func (t *trial) outputSurvives(o *lint.Override, result *render.Result) bool {
	if !isPlain(o.Value) || t.failure.Document == nil || t.misshapen(o) != nil {
		return true
	}
	now, before := linesIn(result, t.failure), linesIn(t.evidence, t.failure)
	return now == before || now > before && o.Value != false
}

// linesIn counts the lines with content that the template of a failure prints.
func linesIn(result *render.Result, f *render.Failure) (n int) {
	for line := range strings.Lines(result.Files[f.Template]) {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}

// Texts in the formats that charts and the API parse. None is empty, which would switch the failing lines off.
var (
	yamlTexts  = []string{`{"name": "x"}`, `- name: x`, `- x`}
	otherTexts = []string{"1", "1.0.0", "1s"}
)

// wrongFormat blames a string that is parsed, however far from where it is read: a mere
// word fails in its place, and a text of some format does not. For a switch, both would do alike.
func (t *trial) wrongFormat(v *Verdict) bool {
	if t.failure.Refused || v.Undefined || t.failure.Engine.InTpl {
		return false
	}
	for _, o := range t.suspects {
		helps := func(other string) bool { return t.isBetter(t.instead(o, other)) }
		if o.Shape() != lint.String || helps(word) {
			continue
		}
		if v.AsYAML = slices.ContainsFunc(yamlTexts, helps); v.AsYAML || slices.ContainsFunc(otherTexts, helps) {
			v.Culprit = o
			return true
		}
	}
	return false
}
