package upgrade

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// An Address leads to a field. It goes by the names of list items, which stay when others come or go.
type Address []Step

// A Step is a key, or the name or number of a list item.
type Step struct {
	Name   string
	IsItem bool
}

func (a Address) with(step Step) Address { return append(slices.Clip(a), step) }

// String spells it as in containers[web].env[PORT].value.
func (a Address) String() string {
	var b strings.Builder
	for _, step := range a {
		if step.IsItem {
			b.WriteString("[" + step.Name + "]")
		} else {
			b.WriteString("." + step.Name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// keys spells it without the list items.
func (a Address) keys() string {
	return slices.DeleteFunc(slices.Clone(a), func(step Step) bool { return step.IsItem }).String()
}

func (a Address) has(key string) bool { return slices.Contains(a, Step{Name: key}) }

// meets reports whether one of two addresses lies within the other.
func (a Address) meets(other Address) bool {
	n := min(len(a), len(other))
	return slices.Equal(a[:n], other[:n])
}

// A difference is one between two outputs. Without an address, it is a whole object.
type difference struct {
	object *object
	at     Address
	// before or after is nil for what only the other has. Of a list of words or a
	// text of several lines, they hold only the items or lines that differ.
	before, after any
}

// differences compares the objects with the same ID. It leaves out checksums,
// which only follow other fields.
func differences(before, after output) (found []difference) {
	for _, o := range before.without(after) {
		found = append(found, difference{object: o, before: true})
	}
	for _, o := range after.sorted() {
		if old := before[o.ID]; old == nil {
			found = append(found, difference{object: o, after: true})
		} else {
			found = append(found, slices.DeleteFunc(fieldDifferences(old, o), difference.isChecksum)...)
		}
	}
	return found
}

func fieldDifferences(old, o *object) (found []difference) {
	if old.document.Content != o.document.Content {
		compare(nil, old.manifest(), o.manifest(), func(at Address, before, after any) { found = append(found, difference{o, at, before, after}) })
	}
	return found
}

var checksum = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (d difference) isChecksum() bool {
	isSum := func(value any) bool { return value == nil || checksum.MatchString(fmt.Sprint(value)) }
	return d.at.has("annotations") && (isSum(d.before) && isSum(d.after) || strings.Contains(d.at[len(d.at)-1].Name, "checksum"))
}

func (d difference) meets(id render.ID, at Address) bool {
	return d.object.ID == id && (len(d.at) == 0) == (len(at) == 0) && d.at.meets(at)
}

func compare(at Address, before, after any, differ func(at Address, before, after any)) {
	if helm.Equal(before, after) || isEmpty(before) && isEmpty(after) {
		return
	}
	old, hasOld := partsOf(before)
	parts, hasParts := partsOf(after)
	// One label that comes is a change of its own, also if it is the first.
	isOpened := len(at) > 0 && slices.Contains([]string{"labels", "annotations", "data"}, at[len(at)-1].Name) && (before == nil || after == nil)
	if hasOld && hasParts || isOpened && (hasOld || hasParts) {
		steps := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(parts))
		slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(a.Name, b.Name) })
		for _, step := range slices.Compact(steps) {
			compare(at.with(step), old[step], parts[step], differ)
		}
		return
	}
	if before, after = withoutShared(before, after); before != nil || after != nil {
		differ(at, before, after)
	}
}

func isEmpty(value any) bool {
	entries, isMap := value.(map[string]any)
	items, isList := value.([]any)
	return value == nil || isMap && len(entries) == 0 || isList && len(items) == 0
}

// partsOf returns the entries of a map, or the items of a list of maps.
func partsOf(value any) (parts map[Step]any, hasParts bool) {
	parts = map[Step]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			parts[Step{Name: key}] = entry
		}
		return parts, true
	case []any:
		for i, item := range value {
			if lint.ShapeOf(item) != lint.Map {
				return nil, false
			}
			step := Step{nameOf(item), true}
			if _, isTaken := parts[step]; isTaken || step.Name == "" {
				step.Name = strconv.Itoa(i)
			}
			parts[step] = item
		}
		return parts, len(value) > 0
	}
	return nil, false
}

func nameOf(item any) string {
	entries, _ := item.(map[string]any)
	if metadata, isObject := entries["metadata"]; isObject {
		return nameOf(metadata)
	}
	name, _ := entries["name"].(string)
	return name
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
func scalars(at Address, value any) iter.Seq2[Address, string] {
	return func(yield func(Address, string) bool) { walkScalars(at, value, yield) }
}

func walkScalars(at Address, value any, yield func(Address, string) bool) bool {
	parts, hasParts := partsOf(value)
	for _, step := range slices.SortedFunc(maps.Keys(parts), func(a, b Step) int { return strings.Compare(a.Name, b.Name) }) {
		if !walkScalars(at.with(step), parts[step], yield) {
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
