package upgrade

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// subjectOf returns the object that a difference lies in, as it is now or as it last was.
func subjectOf(d object.Difference) *object.Object { return cmp.Or(d.New, d.Old) }

// meets reports whether a difference lies in or around a field. With no address, it must be the whole object.
func meets(d object.Difference, id object.ID, at object.Address) bool {
	return subjectOf(d).ID == id && (len(d.At) == 0) == (len(at) == 0) && d.At.Meets(at)
}

// differences returns the real ones between two renders of one side.
func (s *side) differences(before, after *render.Result) []object.Difference {
	return excerpts(object.WithoutNoise(s.Diff(before, after, object.ByName)))
}

// fieldDifferences compares an old object with a new one, checksums included.
func (c *Comparison) fieldDifferences(old, o *object.Object) []object.Difference {
	return excerpts(object.DiffFields(c.before.steady(old), c.after.steady(o), object.ByName))
}

// steady returns an object with one text in each of its random fields.
func (s *side) steady(o *object.Object) *object.Object {
	steady := *o
	steady.Manifest = func() map[string]any { return object.Fill(o.Manifest(), s.random().Of(o), "(generated)") }
	return &steady
}

// differencesFrom compares each new object with the old one that it is paired with, which may be nil.
func (c *Comparison) differencesFrom(oldOf func(object.ID) *object.Object) (found []object.Difference) {
	for _, o := range c.after.output.All() {
		if old := oldOf(o.ID); old == nil {
			found = append(found, object.Difference{New: o, After: o.Manifest()})
		} else {
			found = append(found, object.WithoutNoise(c.fieldDifferences(old, o))...)
		}
	}
	return found
}

// excerpts keeps the differences that a cluster sees. Of a list of words or a
// text of several lines, it leaves only the items or lines that differ.
func excerpts(differences []object.Difference) (kept []object.Difference) {
	for _, d := range differences {
		if subjectOf(d).IsApplied && (!helm.IsEmpty(d.Before) || !helm.IsEmpty(d.After)) {
			d.Before, d.After = withoutShared(d.Before, d.After)
			kept = append(kept, d)
		}
	}
	return kept
}

// withoutShared cuts two lists, or two texts of several lines, down to what differs.
func withoutShared(before, after any) (any, any) {
	oldItems, wasList := before.([]any)
	items, isList := after.([]any)
	oldText, wasText := before.(string)
	text, isText := after.(string)
	switch {
	case wasList && isList:
		old, own := withFlagsJoined(oldItems), withFlagsJoined(items)
		if gone, come := subtract(old, own), subtract(own, old); len(gone)+len(come) > 0 {
			return listOf(gone), listOf(come)
		}
	case wasText && isText && strings.Contains(oldText+text, "\n"):
		old, own := strings.Split(oldText, "\n"), strings.Split(text, "\n")
		if gone, come := subtract(old, own), subtract(own, old); len(gone)+len(come) > 0 {
			return textOf(gone), textOf(come)
		}
	}
	return before, after
}

// withFlagsJoined spells the items of a list, with --port and 80 as one.
func withFlagsJoined(items []any) (joined []string) {
	takesNext := false
	for _, item := range items {
		spelt := spell(item)
		if isFlag := strings.HasPrefix(spelt, "-"); takesNext && !isFlag && !strings.Contains(spelt, "\n") {
			joined[len(joined)-1], takesNext = joined[len(joined)-1]+" "+spelt, false
		} else {
			joined, takesNext = append(joined, spelt), isFlag && !strings.Contains(spelt, "=")
		}
	}
	return joined
}

func spell(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	encoded, _ := json.Marshal(value) // It holds only what JSON does.
	return string(encoded)
}

// subtract takes away an item as often as the second list has it.
func subtract(items, others []string) (rest []string) {
	counts := map[string]int{}
	for _, other := range others {
		counts[other]++
	}
	for _, item := range items {
		if counts[item]--; counts[item] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

func listOf(words []string) any {
	if len(words) == 0 {
		return nil
	}
	items := make([]any, len(words))
	for i, word := range words {
		items[i] = word
	}
	return items
}

func textOf(lines []string) any {
	if len(lines) == 0 {
		return nil
	}
	return strings.Join(lines, "\n")
}

// scalars yields each line of each scalar in a value, which lies at an address.
func scalars(at object.Address, value any) iter.Seq2[object.Address, string] {
	return func(yield func(object.Address, string) bool) { walkScalars(at, value, yield) }
}

func walkScalars(at object.Address, value any, yield func(object.Address, string) bool) bool {
	parts, hasParts := object.PartsOf(value)
	for _, step := range object.StepsOf(parts) {
		if !walkScalars(at.With(step), parts[step].Value, yield) {
			return false
		}
	}
	if hasParts || value == nil {
		return true
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for line := range strings.Lines(strings.Join(withFlagsJoined(items), "\n")) {
		if line = strings.TrimSpace(line); line != "" && !yield(at, line) {
			return false
		}
	}
	return true
}
