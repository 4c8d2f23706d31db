package values

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// A mover takes entries out of one YAML document, and puts entries into it. It
// collects all changes of a fix first, since they may empty or create one parent together.
type mover struct {
	layer    *Layer
	document *yamlpos.Node
	s, eol   string
	// removed holds the outermost entries that go, each with its mapping.
	removed map[*yamlpos.Entry]*yamlpos.Node
	// sources are the paths that entries are taken from.
	sources []lint.Path
	added   []addition
}

// An addition is an entry to be written at a path.
type addition struct {
	path     lint.Path
	comments []string
	// afterKey is the rest of its text, whose further lines are indented by margin.
	afterKey string
	margin   int
}

func newMover(w *write) *mover {
	s := w.layer.Text.String()
	return &mover{
		layer: w.layer, document: w.document, s: s, eol: yamlpos.LineEnd(s), removed: map[*yamlpos.Entry]*yamlpos.Node{},
	}
}

// renameYAML gives an entry another key.
func (w *write) renameYAML(key string) ([]text.Edit, bool) {
	spelt := yamlpos.Quote(key)
	if w.entry.Key.Style == yamlpos.DoubleQuoted {
		spelt = JSON(key)
	}
	return w.layer.Text.Edit(w.entry.Key.Range, spelt)
}

// note takes in a change that adds, copies, moves or removes the entry of a write.
func (m *mover) note(w *write, change lint.Change) bool {
	a := addition{path: change.MoveTo, afterKey: ": " + FlowYAML(change.Value)}
	if change.Override == nil {
		m.added = append(m.added, a)
		return true
	}
	from, entry := change.Override.Path, w.entry
	if entry == nil || change.Value != nil && mayHoldComment(w.node, m.s) {
		return false
	}
	if change.Value == nil {
		a.afterKey, a.margin = m.s[entry.Key.End:entry.End], entry.Key.Indent()
	}
	if !entry.Key.InFlow {
		a.afterKey += m.s[entry.End:m.linesOf(entry).End]
	}
	if !change.Keeps {
		parent := m.mappingAt(from.Parent())
		if parent == nil || !slices.Contains(parent.Entries, entry) {
			return false
		}
		m.removed[entry], m.sources = parent, append(m.sources, from)
		a.comments = commentsIn(m.s[m.linesOf(entry).Start:yamlpos.WholeLines(m.s, entry.Range).Start])
	}
	if !change.Removes {
		m.added = append(m.added, a)
	}
	return true
}

// mappingAt returns the node at a path. It is nil if an alias repeats it, so
// that taking an entry away here would take it away there.
func (m *mover) mappingAt(path lint.Path) *yamlpos.Node {
	node := m.document
	for _, step := range path {
		if items := node.List(); step.IsIndex && step.Index < len(items) {
			node = items[step.Index]
		} else {
			node = node.Get(step.Key)
		}
		if node == nil || node.Aliased {
			return nil
		}
	}
	return node
}

// edits spells all that was noted.
func (m *mover) edits() (all []text.Edit, ok bool) {
	for _, from := range m.sources {
		m.removeEmptied(from.Parent())
	}
	pieces, ok := m.insertions()
	for entry, parent := range m.removed {
		r, isSpelt := m.removal(entry, parent)
		pieces, ok = append(pieces, piece{Range: r}), ok && isSpelt
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.Start-b.Start, a.End-b.End, b.indent-a.indent) })
	for len(pieces) > 0 && ok {
		p := pieces[0]
		for pieces = pieces[1:]; len(pieces) > 0 && pieces[0].Start <= p.End; pieces = pieces[1:] {
			p.End, p.with = max(p.End, pieces[0].End), p.with+pieces[0].with
		}
		// A piece starts with the line end before it, which the first line lacks.
		switch startsLine := strings.HasPrefix(m.s[p.Start:], m.eol); {
		case p.with != "" && p.Start < p.End && startsLine:
			p.Start, p.with = p.Start+len(m.eol), p.with[len(m.eol):]
		case p.Start == 0 && p.with != "":
			p.with = p.with[len(m.eol):]
		case p.Start == 0 && !startsLine:
			p.End = min(p.End+len(m.eol), len(m.s))
		}
		var edits []text.Edit
		edits, ok = m.layer.Text.Edit(p.Range, p.with)
		all = append(all, edits...)
	}
	return all, ok
}

// A piece is a replacement in the text. Of two at one place, the one that is indented more comes first.
type piece struct {
	text.Range
	with   string
	indent int
}

// removeEmptied also removes the entry at a path if it is left with nothing, since it would be null.
func (m *mover) removeEmptied(path lint.Path) {
	node, outer := m.mappingAt(path), m.mappingAt(path.Parent())
	entry := outer.Entry(path.Last().Key)
	stays := func(inner *yamlpos.Entry) bool { return m.removed[inner] == nil }
	fills := func(a addition) bool { return a.path.Within(path) }
	if len(path) == 0 || entry == nil || slices.ContainsFunc(node.Entries, stays) || slices.ContainsFunc(m.added, fills) {
		return
	}
	if len(m.added) > 0 && node.Style == yamlpos.Block {
		heading := m.s[m.linesOf(entry).Start:m.linesOf(node.Entries[0]).Start]
		m.added[0].comments = append(commentsIn(heading), m.added[0].comments...)
	}
	maps.DeleteFunc(m.removed, func(_ *yamlpos.Entry, parent *yamlpos.Node) bool { return parent == node })
	m.removed[entry] = outer
	m.removeEmptied(path.Parent())
}

func (m *mover) removal(entry *yamlpos.Entry, parent *yamlpos.Node) (r text.Range, ok bool) {
	i := slices.Index(parent.Entries, entry)
	if entry.Key.InFlow {
		if r = entry.Range; i+1 < len(parent.Entries) {
			r.End = parent.Entries[i+1].Start
		} else if i > 0 {
			r.Start = parent.Entries[i-1].End
		}
		return r, !strings.Contains(r.Of(m.s), "#")
	}
	r = m.linesOf(entry)
	r.Start = len(strings.TrimSuffix(m.s[:r.Start], m.eol))
	// The blank lines after an entry go with it if it starts a paragraph.
	startsParagraph := i == 0 || strings.HasSuffix(m.s[:r.Start], m.eol)
	for len(m.added) == 0 && startsParagraph && strings.HasPrefix(m.s[r.End:], m.eol+m.eol) {
		r.End += len(m.eol)
	}
	return r, strings.TrimSpace(m.s[yamlpos.WholeLines(m.s, entry.Range).Start:entry.Start]) == ""
}

// insertions puts each addition into the innermost mapping on its path: in place of an entry that goes, or else last.
func (m *mover) insertions() (pieces []piece, ok bool) {
	byHome := map[*yamlpos.Node][]addition{}
	for _, a := range m.added {
		home := m.document
		for entry := home.Entry(a.path[0].Key); entry != nil && m.removed[entry] == nil; entry = home.Entry(a.path[0].Key) {
			if home, a.path = entry.Value, a.path[1:]; len(a.path) == 0 {
				return nil, false // The key is taken.
			}
		}
		if home.Kind != yamlpos.Mapping || home.Style != yamlpos.Block || a.path.HasIndex() {
			return nil, false
		}
		byHome[home] = append(byHome[home], a)
	}
	for home, additions := range byHome {
		after := home.Range
		if i := slices.IndexFunc(home.Entries, func(entry *yamlpos.Entry) bool { return m.removed[entry] != nil }); i >= 0 {
			after = home.Entries[i].Range
		}
		end, indent := yamlpos.WholeLines(m.s, after).End, home.Entries[0].Key.Indent()
		pieces = append(pieces, piece{text.Range{Start: end, End: end}, m.spell(additions, indent), indent})
	}
	return pieces, true
}

// spell returns the lines of some additions, each after a line end. They share the keys that they have in common.
func (m *mover) spell(additions []addition, indent int) string {
	slices.SortStableFunc(additions, func(a, b addition) int { return cmp.Compare(a.path.String(), b.path.String()) })
	var lines strings.Builder
	var previous lint.Path
	for _, a := range additions {
		margin := strings.Repeat(" ", indent)
		for i, step := range a.path.Parent() {
			if !previous.Within(a.path[:i+1]) {
				lines.WriteString(m.eol + margin + yamlpos.Quote(step.Key) + ":")
			}
			margin += "  "
		}
		for _, line := range append(a.comments, strings.Split(yamlpos.Quote(a.path.Last().Key)+a.afterKey, m.eol)...) {
			if lines.WriteString(m.eol); line != "" {
				lines.WriteString(margin + strings.TrimPrefix(line, strings.Repeat(" ", a.margin)))
			}
		}
		previous = a.path
	}
	return lines.String()
}

// linesOf returns those of an entry, with the comments that stand flush above
// it. Those at the top of the text are about all of it.
func (m *mover) linesOf(entry *yamlpos.Entry) text.Range {
	own := yamlpos.WholeLines(m.s, entry.Range)
	for start := own.Start; start > 0; {
		above := strings.LastIndexAny(strings.TrimSuffix(m.s[:start-1], "\r"), "\r\n") + 1
		if !strings.HasPrefix(m.s[above:], strings.Repeat(" ", entry.Key.Indent())+"#") {
			return text.Range{Start: start, End: own.End}
		}
		start = above
	}
	return own
}

// commentsIn returns the comments in some lines that hold no values.
func commentsIn(lines string) (comments []string) {
	for line := range strings.Lines(lines) {
		if at := strings.Index(line, "#"); at >= 0 {
			comments = append(comments, strings.TrimRight(line[at:], "\r\n"))
		}
	}
	return comments
}
