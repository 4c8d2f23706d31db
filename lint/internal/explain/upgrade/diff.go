package upgrade

import (
	"cmp"
	"encoding/json"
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

// excerpts keeps the differences that a cluster sees. Of a list of words or a
// text of several lines, it leaves only the items or lines that differ.
func excerpts(differences []object.Difference) (kept []object.Difference) {
	for _, d := range differences {
		if subjectOf(d).IsApplied && (!helm.IsEmpty(d.Before) || !helm.IsEmpty(d.After)) {
			if gone, come := surplus(d.Before, d.After), surplus(d.After, d.Before); gone != nil || come != nil {
				d.Before, d.After = gone, come
			}
			kept = append(kept, d)
		}
	}
	return kept
}

// surplus returns the items of a list, or the lines of a text, that another lacks. It is nil if there are none.
func surplus(value, other any) any {
	items, isList := value.([]any)
	otherItems, otherIsList := other.([]any)
	if rest := subtract(withFlagsJoined(items), withFlagsJoined(otherItems)); isList && otherIsList && rest != nil {
		return rest
	}
	text, isText := value.(string)
	otherText, otherIsText := other.(string)
	rest := subtract(strings.Split(text, "\n"), strings.Split(otherText, "\n"))
	if isText && otherIsText && rest != nil {
		return strings.Join(rest, "\n")
	}
	return nil
}

// withFlagsJoined spells the items of a list, with --port and 80 as one.
func withFlagsJoined(items []any) (joined []any) {
	takesNext := false
	for _, item := range items {
		spelt := spell(item)
		if isFlag := strings.HasPrefix(spelt, "-"); takesNext && !isFlag && !strings.Contains(spelt, "\n") {
			joined[len(joined)-1], takesNext = spell(joined[len(joined)-1])+" "+spelt, false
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
func subtract[Item comparable](items, others []Item) (rest []Item) {
	counts := map[Item]int{}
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

// A line is one of a scalar, with the address of that.
type line struct {
	at   object.Address
	text string
}

// isTelling reports whether the text is too long to be in an output by chance.
func (l line) isTelling() bool { return len(l.text) > len("false") }

// linesIn returns each line of each scalar in a value, which lies at an address.
func linesIn(at object.Address, value any) (lines []line) {
	parts, hasParts := object.PartsOf(value)
	for _, step := range object.StepsOf(parts) {
		lines = append(lines, linesIn(at.With(step), parts[step].Value)...)
	}
	if hasParts || value == nil {
		return lines
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range withFlagsJoined(items) {
		for text := range strings.Lines(spell(item)) {
			if text = strings.TrimSpace(text); text != "" {
				lines = append(lines, line{at, text})
			}
		}
	}
	return lines
}
