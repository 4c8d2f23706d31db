package values

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

// replaceYAML writes another value in the style of the old one.
func (w *write) replaceYAML(value any) ([]text.Edit, bool) {
	if w.node == nil {
		return nil, false
	}
	s, old := w.layer.Text.String(), w.node
	if old.Kind != yamlpos.Scalar && strings.Contains(old.Of(s), "#") {
		return nil, false // A comment might be lost.
	}
	eol := yamlpos.LineEnd(s)
	spelt := flowYAML(value)
	content, isString := value.(string)
	switch shape := lint.ShapeOf(value); {
	case old.InFlow:
	case isString && strings.Count(content, "\n") > 1 && strings.HasSuffix(content, "\n") && w.entry != nil:
		margin := eol + strings.Repeat(" ", w.entry.Key.Indent()+2)
		block := ": |" + margin + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", margin)
		return w.layer.Text.Edit(text.Range{Start: w.entry.Key.End, End: old.End}, block)
	case old.Start == old.End:
		spelt = " " + spelt
	case old.Kind == yamlpos.Scalar && w.entry == nil && shape == lint.Map:
		spelt = strings.Join(blockYAML(value), eol+strings.Repeat(" ", old.Indent()))
	case old.Kind != yamlpos.Scalar && old.Style == yamlpos.Block:
		// A list may stand flush with its key, but nothing else may.
		var deeper string
		if w.entry != nil && old.Indent() == w.entry.Key.Indent() && shape != lint.List {
			deeper = "  "
		}
		spelt = deeper + strings.Join(blockYAML(value), eol+strings.Repeat(" ", old.Indent())+deeper)
	}
	return w.layer.Text.Edit(old.Range, spelt)
}

// flowYAML spells a value on one line.
func flowYAML(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return yamlpos.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		for _, item := range value {
			parts = append(parts, flowYAML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, yamlpos.Quote(key)+": "+flowYAML(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

// blockYAML spells a value with one entry or item on each line.
func blockYAML(value any) []string {
	var lines []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			margin := "- "
			for _, line := range blockYAML(item) {
				lines, margin = append(lines, margin+line), "  "
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			lines = append(lines, yamlpos.Quote(key)+": "+flowYAML(value[key]))
		}
	}
	if lines == nil {
		return []string{flowYAML(value)}
	}
	return lines
}

// moveYAML renames an entry, or moves its lines, comments included, under
// another key of the same document.
func (w *write) moveYAML(from, to lint.Path) ([]text.Edit, bool) {
	if w.entry == nil || to.Last().IsIndex {
		return nil, false
	}
	if slices.Equal(from.Parent(), to.Parent()) {
		return w.layer.Text.Edit(w.entry.Key.Range, yamlpos.Quote(to.Last().Key))
	}

	// An entry that is left with nothing would be null, so it goes as well.
	removed, depth := w.entry, len(from)
	for ; depth > 1 && !to.Within(from[:depth-1]); depth-- {
		parent := w.document.Get(keysOf(from[:depth-2])...).Entry(from[depth-2].Key)
		if parent == nil || len(parent.Value.Entries) != 1 {
			break
		}
		removed = parent
	}
	home, rest := w.document, to
	for len(rest) > 1 && home.Entry(rest[0].Key) != nil && home.Entry(rest[0].Key) != removed {
		home, rest = home.Get(rest[0].Key), rest[1:]
	}
	s := w.layer.Text.String()
	oldLines := wholeLines(s, removed.Range)
	above := s[oldLines.Start:wholeLines(s, w.entry.Range).Start]
	if taken := home.Entry(rest[0].Key); taken != nil && taken != removed ||
		home.Kind != yamlpos.Mapping || home.Style != yamlpos.Block || w.entry.Key.InFlow ||
		len(keysOf(rest)) < len(rest) || strings.TrimSpace(s[oldLines.Start:removed.Start]) != "" || strings.Contains(above, "#") {
		return nil, false
	}

	eol, indent := yamlpos.LineEnd(s), home.Entries[0].Key.Indent()
	var lines []string
	for _, step := range rest.Parent() {
		lines = append(lines, strings.Repeat(" ", indent)+yamlpos.Quote(step.Key)+":")
		indent += 2
	}
	oldMargin := strings.Repeat(" ", w.entry.Key.Indent())
	for line := range strings.SplitSeq(yamlpos.Quote(to.Last().Key)+s[w.entry.Key.End:oldLines.End], eol) {
		if line != "" {
			line = strings.Repeat(" ", indent) + strings.TrimPrefix(line, oldMargin)
		}
		lines = append(lines, line)
	}
	end := wholeLines(s, home.Range).End
	if end == oldLines.End || slices.Contains(home.Entries, removed) {
		return w.layer.Text.Edit(oldLines, strings.Join(lines, eol))
	}
	insertion, canInsert := w.layer.Text.Edit(text.Range{Start: end, End: end}, eol+strings.Join(lines, eol))
	if strings.HasSuffix(s[:oldLines.Start], eol) {
		oldLines.Start -= len(eol)
	} else {
		oldLines.End = min(oldLines.End+len(eol), len(s))
	}
	removal, canRemove := w.layer.Text.Edit(oldLines, "")
	return append(insertion, removal...), canInsert && canRemove
}

// keysOf returns the keys of a path, without its indexes.
func keysOf(path lint.Path) []string {
	var keys []string
	for _, step := range path {
		if !step.IsIndex {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// wholeLines widens r to the lines that it touches, without the last line end.
func wholeLines(s string, r text.Range) text.Range {
	r.Start = strings.LastIndexByte(s[:r.Start], '\n') + 1
	r.End += strings.IndexAny(s[r.End:]+"\n", "\r\n")
	return r
}
