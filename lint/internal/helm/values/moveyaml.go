package values

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// moveYAML renames an entry, or moves its lines, comments included, under
// another key of the same document. The one item of a list takes the list's place.
func (w *write) moveYAML(from, to lint.Path) ([]text.Edit, bool) {
	m := mover{write: w, s: w.layer.Text.String(), entry: w.entry}
	switch {
	case to.Last().IsIndex:
		return nil, false
	case w.entry != nil:
		m.afterKey = m.s[w.entry.Key.End:yamlpos.WholeLines(m.s, w.entry.Range).End]
	case !m.takeOnlyItem(from):
		return nil, false
	default:
		from = from.Parent()
	}
	if !slices.Equal(from.Parent(), to.Parent()) {
		return m.move(from, to)
	}
	key, spelt := m.entry.Key.Range, yamlpos.Quote(to.Last().Key)
	if m.entry.Key.Style == yamlpos.DoubleQuoted {
		spelt = JSON(to.Last().Key)
	}
	if w.entry == nil {
		key.End, spelt = m.entry.End, spelt+": "+w.node.Of(m.s)
	}
	return w.layer.Text.Edit(key, spelt)
}

// A mover moves one entry of the text s, which is to have afterKey follow its new key.
type mover struct {
	*write
	s, afterKey string
	entry       *yamlpos.Entry
}

func (m *mover) takeOnlyItem(item lint.Path) bool {
	list := item.Parent()
	if m.node == nil || m.node.Kind != yamlpos.Scalar || list.HasIndex() || strings.ContainsAny(m.node.Of(m.s), "\r\n") {
		return false
	}
	m.entry = entryAt(m.document, list)
	if m.entry == nil || m.entry.Alias || m.entry.Value.Aliased || len(m.entry.Value.Items) != 1 ||
		strings.Contains(m.s[m.entry.Key.End:m.entry.End], "#") {
		return false
	}
	m.afterKey = ": " + m.node.Of(m.s) + m.s[m.entry.End:yamlpos.WholeLines(m.s, m.entry.Range).End]
	return m.entry.Start < m.node.Start && m.node.End <= m.entry.End // It may be an alias.
}

func (m mover) move(from, to lint.Path) ([]text.Edit, bool) {
	if m.isShared(from) {
		return nil, false
	}
	// An entry that is left with nothing would be null, so it goes as well.
	removed := m.entry
	for depth := len(from); depth > 1 && !to.Within(from[:depth-1]); depth-- {
		parent := entryAt(m.document, from[:depth-1])
		if parent == nil || parent.Alias || !slices.Equal(parent.Value.Entries, []*yamlpos.Entry{removed}) {
			break
		}
		removed = parent
	}
	home, rest := m.document, to
	for len(rest) > 1 && home.Entry(rest[0].Key) != nil && home.Entry(rest[0].Key) != removed {
		home, rest = home.Get(rest[0].Key), rest[1:]
	}
	s, oldLines := m.s, yamlpos.WholeLines(m.s, removed.Range)
	if taken := home.Entry(rest[0].Key); taken != nil && taken != removed ||
		home.Kind != yamlpos.Mapping || home.Style != yamlpos.Block || m.entry.Key.InFlow ||
		rest.HasIndex() || strings.TrimSpace(s[oldLines.Start:removed.Start]) != "" {
		return nil, false
	}
	oldLines.Start = commentsAbove(s, oldLines.Start, removed.Key.Indent())
	comments, areWholeLines := commentsIn(s[oldLines.Start:yamlpos.WholeLines(s, m.entry.Range).Start])
	if !areWholeLines {
		return nil, false
	}

	eol := yamlpos.LineEnd(s)
	moved := strings.Join(m.lines(rest, home.Entries[0].Key.Indent(), comments, eol), eol)
	end := yamlpos.WholeLines(s, home.Range).End
	if end == oldLines.End || slices.Contains(home.Entries, removed) {
		return m.layer.Text.Edit(oldLines, moved)
	}
	insertion, canInsert := m.layer.Text.Edit(text.Range{Start: end, End: end}, eol+moved)
	if strings.HasSuffix(s[:oldLines.Start], eol) {
		oldLines.Start -= len(eol)
	} else {
		oldLines.End = min(oldLines.End+len(eol), len(s))
	}
	removal, canRemove := m.layer.Text.Edit(oldLines, "")
	return append(insertion, removal...), canInsert && canRemove
}

// lines returns the entry as it is written under some keys, the last of which is its own.
func (m mover) lines(keys lint.Path, indent int, comments []string, eol string) (lines []string) {
	for _, step := range keys.Parent() {
		lines = append(lines, strings.Repeat(" ", indent)+yamlpos.Quote(step.Key)+":")
		indent += 2
	}
	oldMargin := strings.Repeat(" ", m.entry.Key.Indent())
	for _, line := range append(comments, strings.Split(yamlpos.Quote(keys.Last().Key)+m.afterKey, eol)...) {
		if line != "" {
			line = strings.Repeat(" ", indent) + strings.TrimPrefix(line, oldMargin)
		}
		lines = append(lines, line)
	}
	return lines
}

// commentsAbove returns the start of the comments that stand flush above a line.
// Those at the top of the text are about all of it.
func commentsAbove(s string, lineStart, indent int) int {
	for start := lineStart; start > 0; {
		above := strings.LastIndexAny(strings.TrimSuffix(s[:start-1], "\r"), "\r\n") + 1
		if !strings.HasPrefix(s[above:], strings.Repeat(" ", indent)+"#") {
			return start
		}
		start = above
	}
	return lineStart
}

// commentsIn returns the comments in some lines, and reports whether each has a line to itself.
func commentsIn(lines string) (comments []string, areWholeLines bool) {
	for line := range strings.Lines(lines) {
		if line = strings.TrimRight(strings.TrimLeft(line, " "), "\r\n"); strings.HasPrefix(line, "#") {
			comments = append(comments, line)
		} else if strings.Contains(line, "#") {
			return nil, false
		}
	}
	return comments, true
}

// isShared reports whether an alias repeats the entry at path, so that taking
// it away here would take it away there.
func (m mover) isShared(path lint.Path) bool {
	node := m.document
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
	return !slices.Contains(node.Entries, m.entry)
}

// entryAt follows the keys of a path, without its indexes. It returns nil if one is absent.
func entryAt(node *yamlpos.Node, path lint.Path) *yamlpos.Entry {
	for _, step := range path.Parent() {
		if !step.IsIndex {
			node = node.Get(step.Key)
		}
	}
	return node.Entry(path.Last().Key)
}
