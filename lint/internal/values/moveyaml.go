package values

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

// moveYAML renames an entry, or moves its lines, comments included, under
// another key of the same document.
func (w *write) moveYAML(from, to lint.Path) ([]text.Edit, bool) {
	if w.entry == nil || to.Last().IsIndex {
		return nil, false
	}
	if slices.Equal(from.Parent(), to.Parent()) {
		if key := w.entry.Key; key.Style == yamlpos.DoubleQuoted {
			return w.layer.Text.Edit(key.Range, spellJSON(to.Last().Key))
		}
		return w.layer.Text.Edit(w.entry.Key.Range, yamlpos.Quote(to.Last().Key))
	}

	if w.isShared(from) {
		return nil, false
	}

	// An entry that is left with nothing would be null, so it goes as well.
	removed, depth := w.entry, len(from)
	for ; depth > 1 && !to.Within(from[:depth-1]); depth-- {
		parent := w.document.Get(keysOf(from[:depth-2])...).Entry(from[depth-2].Key)
		if parent == nil || parent.Alias || !slices.Equal(parent.Value.Entries, []*yamlpos.Entry{removed}) {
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

// isShared reports whether an alias repeats the entry at path, so that taking
// it away here would take it away there.
func (w *write) isShared(path lint.Path) bool {
	node := w.document
	for _, step := range path.Parent() {
		if items := node.List(); step.IsIndex && step.Index < len(items) {
			node = items[step.Index]
		} else {
			node = node.Get(step.Key)
		}
		if node == nil || node.Aliased {
			return true
		}
	}
	return !slices.Contains(node.Entries, w.entry)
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
	r.Start = strings.LastIndexAny(s[:r.Start], "\r\n") + 1
	if length := strings.IndexAny(s[r.End:], "\r\n"); length >= 0 {
		r.End += length
	} else {
		r.End = len(s)
	}
	return r
}
