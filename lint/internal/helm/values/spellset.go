package values

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Spell returns the edits to the user's text that make changes. It reports
// false if a source cannot spell one of them.
func (m *Merged) Spell(changes []lint.Change) ([]text.Edit, bool) {
	var all []text.Edit
	for _, change := range changes {
		writes := []*write{m.origins[change.Override]}
		if change.MoveTo != nil || writes[0].impliedByKey() {
			writes = m.history.at(change.Override.Path).writes
		}
		for i, w := range writes {
			edits, ok := m.spell(w, change, i == 0)
			if !ok {
				return nil, false
			}
			all = append(all, edits...)
		}
	}
	return all, len(all) > 0
}

// impliedByKey reports whether w is a map or list that only a longer --set key leads through.
func (w *write) impliedByKey() bool { return w.pair != nil && w.at == text.Range{} }

func (m *Merged) spell(w *write, change lint.Change, first bool) ([]text.Edit, bool) {
	path := change.Override.Path
	switch {
	case w.pair == nil && change.MoveTo != nil:
		return w.moveYAML(path, change.MoveTo)
	case w.pair == nil:
		return w.replaceYAML(change.Value)
	case change.MoveTo != nil && len(path) <= len(w.pair.Path):
		key := text.Range{Start: w.pair.whole.Start, End: w.pair.steps[len(path)-1].End}
		return w.layer.Text.Edit(key, change.MoveTo.String())
	case len(path) < len(w.pair.Path) && !first:
		return w.layer.respell(w.pair.whole, nil)
	case len(path) < len(w.pair.Path):
		return w.layer.respell(w.pair.whole, assignments(path, change.Value, w.layer.Syntax))
	}

	// The change lies within the value of the pair.
	value, _ := w.pair.Path.In(Changed(m.Values, change))
	edits, _, ok := w.pair.Spell(w.pair.Path, value)
	return edits, ok
}
