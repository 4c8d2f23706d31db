package values

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// replaceYAML writes another value in the style of the old one.
func (w *write) replaceYAML(value any) ([]text.Edit, bool) {
	if w.node == nil {
		return nil, false
	}
	s, old := w.layer.Text.String(), w.node
	if mayHoldComment(old, s) {
		return nil, false
	}
	if json.Valid([]byte(s)) {
		return w.layer.Text.Edit(old.Range, JSON(value))
	}
	eol := yamlpos.LineEnd(s)
	spelt := FlowYAML(value)
	content, _ := value.(string)
	switch shape := lint.ShapeOf(value); {
	case old.InFlow:
	case strings.Count(content, "\n") > 1 && w.isAloneOnLine():
		block := ": " + blockYAML(content, eol+strings.Repeat(" ", w.entry.Key.Indent()))
		return w.layer.Text.Edit(text.Range{Start: w.entry.Key.End, End: old.End}, block)
	case old.Start == old.End:
		spelt = " " + spelt
	case old.Kind == yamlpos.Scalar && w.entry == nil && shape == lint.Map:
		spelt = blockYAML(value, eol+strings.Repeat(" ", old.Indent()))
	case old.Kind != yamlpos.Scalar && old.Style == yamlpos.Block:
		// A list may stand flush with its key, but nothing else may.
		var deeper string
		if w.entry != nil && old.Indent() == w.entry.Key.Indent() && shape != lint.List {
			deeper = "  "
		}
		spelt = deeper + blockYAML(value, eol+strings.Repeat(" ", old.Indent())+deeper)
	}
	return w.layer.Text.Edit(old.Range, spelt)
}

// mayHoldComment reports whether replacing a node might lose a comment.
func mayHoldComment(n *yamlpos.Node, s string) bool {
	written := n.Of(s)
	if n.Kind == yamlpos.Scalar {
		header, _, _ := strings.Cut(written, "\n")
		return n.Style == yamlpos.Block && strings.Contains(header, "#")
	}
	return strings.Contains(written, "#")
}

// isAloneOnLine reports whether w is an entry with nothing but a colon between
// its key and its value, and nothing after it: no anchor, alias or comment.
func (w *write) isAloneOnLine() bool {
	if w.entry == nil || w.entry.Alias {
		return false
	}
	s := w.layer.Text.String()
	return strings.TrimSpace(s[w.entry.Key.End:w.node.Start]) == ":" &&
		strings.TrimSpace(s[w.node.End:yamlpos.WholeLines(s, w.node.Range).End]) == ""
}

// JSON spells a value on one line, with no escapes for HTML.
func JSON(value any) string {
	var spelt strings.Builder
	encoder := json.NewEncoder(&spelt)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Helm's values all came through JSON.
	return strings.TrimSpace(spelt.String())
}

// FlowYAML spells a value on one line.
func FlowYAML(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return yamlpos.Quote(value)
	case []any:
		for _, item := range value {
			parts = append(parts, FlowYAML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, yamlpos.Quote(key)+": "+FlowYAML(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return JSON(value)
}

// blockYAML spells a value with one entry or item on each line. Each further line starts with a margin.
func blockYAML(value any, margin string) string {
	spelt, _ := yaml.Marshal(value) // Helm's values all came through JSON.
	return strings.ReplaceAll(strings.TrimSuffix(string(spelt), "\n"), "\n", margin)
}
