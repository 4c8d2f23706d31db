package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// refusedField returns the manifest and the field of the failure, as the evidence has them.
func (t *trial) refusedField() (map[string]any, lint.Path) {
	seen := t.evidence.Find(t.failure)
	return seen.Document.Manifest(), seen.Fault.Field
}

// passedOn blames a map or a list that the chart prints as it is, around the
// field that the API refuses. It points as far into it as the field's path leads.
func (t *trial) passedOn(v *Verdict) bool {
	if t.failure.Stage != lint.Validation {
		return false
	}
	manifest, field := t.refusedField()
	for depth := len(field); depth >= 0; depth-- {
		node, _ := field[:depth].In(manifest)
		for _, o := range t.aroundSuspects() {
			given := t.given(o)
			// An empty map is part of any map, so it counts only as the field itself.
			isField := depth == len(field) && isEmpty(node)
			isPrinted := isPartOf(given, node) && (isField || !isEmpty(given))
			if isPrinted && !lint.ShapeOf(given).IsScalar() {
				v.Culprit = t.follow(o, node, field[depth:])
				return true
			}
		}
	}
	return false
}

// aroundSuspects returns the suspects, all that lies in them, and all above them.
func (t *trial) aroundSuspects() (around []*lint.Override) {
	for _, suspect := range t.suspects {
		around = slices.AppendSeq(around, suspect.All())
		for o := suspect; o.Parent != nil; o = o.Parent {
			around = append(around, o)
		}
	}
	return around
}

// given returns what the least setting has of an override, or nil.
func (t *trial) given(o *lint.Override) any { return t.least.ValueOf(o) }

// follow goes along a path in a node of the manifest, and as far as it can in
// the override that is printed there.
func (t *trial) follow(o *lint.Override, node any, path lint.Path) *lint.Override {
	if len(path) > 0 {
		step := path[0]
		inner, _ := path[:1].In(node)
		// Of two equal items, the later is the repeat.
		for _, child := range slices.Backward(o.Children) {
			given := t.given(child)
			isItem, isEntry := step.IsIndex && isPartOf(given, inner), !step.IsIndex && child.Path.Last() == step
			if given != nil && (isItem || isEntry) {
				return t.follow(child, inner, path[1:])
			}
		}
	}
	if t.failure.Absent && t.defaultShape(o.Path) != lint.Map {
		return o
	}
	// The field is the chart's, or a default, and what is left beside it does not go with it.
	return t.onlyPartOf(o)
}

// onlyPartOf returns the one entry or item of an override that the failure needs, or else the override.
func (t *trial) onlyPartOf(o *lint.Override) *lint.Override {
	left := slices.DeleteFunc(slices.Clone(o.Children), func(child *lint.Override) bool { return t.given(child) == nil })
	if len(left) == 1 && !slices.Contains(t.suspects, o) {
		return left[0]
	}
	return o
}

// isPartOf reports whether a node of a manifest holds a value, to which the
// chart or its defaults may have added.
func isPartOf(value, node any) bool {
	switch value := value.(type) {
	case map[string]any:
		entries, isMap := node.(map[string]any)
		for key, inner := range value {
			if inner != nil && !isPartOf(inner, entries[key]) {
				return false
			}
		}
		return isMap
	case []any:
		items, isList := node.([]any)
		return isList && !slices.ContainsFunc(value, func(item any) bool {
			return !slices.ContainsFunc(items, func(held any) bool { return isPartOf(item, held) })
		})
	case nil:
		return false
	case string:
		// The chart may render it as a template.
		return value == fmt.Sprint(node) || strings.Contains(value, "{{") && node != nil
	}
	return helm.Equal(value, node) || fmt.Sprint(value) == node
}

// isEmpty takes a map that holds only nulls for empty too.
func isEmpty(value any) bool { return helm.IsEmpty(value) || isPartOf(value, map[string]any{}) }

// printedNearby blames the override that shows nearest to the refused field, as
// minReplicas does beside a maxReplicas that is too small for it.
func (t *trial) printedNearby(v *Verdict) bool {
	if t.failure.Stage < lint.Decoding {
		return false
	}
	manifest, field := t.refusedField()
	tried := map[*lint.Override]bool{}
	// The whole manifest is near only to a field at its top.
	outermost := 1
	if len(field) <= 1 {
		outermost = 0
	}
	for depth := len(field); depth >= outermost; depth-- {
		node, _ := field[:depth].In(manifest)
		for _, o := range t.aroundSuspects() {
			if tried[o] || !o.Shape().IsScalar() || t.given(o) == nil || !showsIn(o, field[:depth], node) {
				continue
			}
			if tried[o] = true; isYAML(o) || t.failure.Stage == lint.Validation && t.decides(o) {
				if v.Culprit = o; t.misshapen(o) == o {
					v.Need = t.defaultShape(o.Path)
				}
				return true
			}
		}
	}
	return false
}

// isYAML reports whether a text looks like lines of a manifest.
func isYAML(o *lint.Override) bool {
	s, _ := o.Value.(string)
	return strings.Contains(s, ": ")
}

// showsIn reports whether a scalar is printed somewhere in the node at a field.
func showsIn(o *lint.Override, field lint.Path, node any) (shows bool) {
	const telling = 3 // Shorter words are in many others by chance.
	given := fmt.Sprint(o.Value)
	for at, inner := range field.Walk(node) {
		if shows || !lint.ShapeOf(inner).IsScalar() {
			continue
		}
		switch key, held := cmp.Or(at.Last().Key, at.Parent().Last().Key), fmt.Sprint(inner); {
		case o.Shape() == lint.Boolean:
			shows = given == held && strings.EqualFold(o.Path.Last().Key, key)
		case isYAML(o):
			shows = given == held || strings.Contains(given, key+":") && strings.Contains(given, held)
		default:
			shows = isPartOf(o.Value, inner) || len(given) >= telling && strings.Contains(held, given)
		}
	}
	return shows
}

// decides tells a value that the failure is about from one that only has to be
// there for the failing lines to be printed: another in its place ends it.
func (t *trial) decides(o *lint.Override) bool {
	others := []any{word}
	switch value := o.Value.(type) {
	case bool:
		others = []any{!value}
	case int64, float64:
		others = []any{1.0, 1000.0}
	}
	return slices.ContainsFunc(others, func(other any) bool {
		result := t.instead(o, other)
		if result.Files == nil || result.Find(t.failure) != nil {
			return false
		}
		// If lines are gone too, the value may be a mere switch for a mistake of the chart's.
		return t.failure.Absent || o.Shape() == lint.Boolean || linesIn(result, t.failure) >= linesIn(t.evidence, t.failure)
	})
}

// printedAsPart blames the bad one among the parts of a refused text, such as the
// region in app.EU_West.example.com, and takes the harmless ones from the
// suspects. Leaving the domain out would prove nothing, since app.EU_West. is
// refused too. So a word takes its place.
func (t *trial) printedAsPart(v *Verdict) bool {
	refused := t.failure.Fault.Value
	parts := slices.DeleteFunc(slices.Clone(t.suspects), func(o *lint.Override) bool {
		s, _ := o.Value.(string)
		return s == "" || s == refused || !strings.Contains(refused, s)
	})
	// If the text is too long, the longest part should be left.
	slices.SortStableFunc(parts, func(a, b *lint.Override) int { return len(a.Text) - len(b.Text) })
	for _, o := range parts {
		cleared := t.least.With(o, word)
		if result := t.probe(cleared); result.Find(t.failure) != nil {
			t.least, t.evidence = cleared, result
			t.suspects = slices.DeleteFunc(t.suspects, func(suspect *lint.Override) bool { return suspect == o })
		} else if result.Files != nil {
			v.Culprit = cmp.Or(v.Culprit, o)
		}
	}
	return v.Culprit != nil
}
