package values

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/text"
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
	case change.MoveTo != nil && len(path) <= len(w.pair.path):
		key := text.Range{Start: w.pair.Start, End: w.pair.steps[len(path)-1].End}
		return w.layer.Text.Edit(key, change.MoveTo.String())
	case len(path) < len(w.pair.path) && !first:
		return w.layer.respell(w.pair.Range, nil)
	case len(path) < len(w.pair.path):
		return w.layer.respell(w.pair.Range, assignments(path, change.Value, w.layer.Syntax))
	}

	// The change lies within the value of the pair.
	p := *w.pair
	for _, absorbed := range change.Absorbs {
		p.End = m.origins[absorbed].pair.End
		p.value.End = p.End
	}
	value, _ := p.path.In(Changed(m.Values, change))
	with := assignments(p.path, value, w.layer.Syntax)
	if len(with) == 1 && with[0].Syntax == w.layer.Syntax && with[0].Key == p.path.String() {
		if edits, ok := w.layer.Text.Edit(p.value, with[0].Value); ok {
			return edits, true
		}
	}
	return w.layer.respell(p.Range, with)
}

func (l *Layer) respell(pair text.Range, with []Assignment) ([]text.Edit, bool) {
	if l.Respell == nil || l.Syntax == lint.SetFile {
		return nil, false
	}
	return l.Respell(pair, with)
}

// assignments spells a value as --set pairs, in the preferred syntax where
// that can express it.
func assignments(path lint.Path, value any, preferred lint.Syntax) []Assignment {
	if s, ok := value.(string); ok && preferred == lint.SetLiteral {
		return []Assignment{{preferred, path.String(), s}}
	}
	if preferred != lint.SetJSON {
		for _, syntax := range []lint.Syntax{preferred, lint.Set, lint.SetString} {
			if spelt, ok := setValue(value, syntax); ok {
				return []Assignment{{syntax, path.String(), spelt}}
			}
		}
		var parts []Assignment
		switch container := value.(type) {
		case []any:
			for i, item := range container {
				parts = append(parts, assignments(path.Index(i), item, preferred)...)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(container)) {
				parts = append(parts, assignments(path.Key(key), container[key], preferred)...)
			}
		}
		if len(parts) > 0 {
			return parts
		}
	}
	return []Assignment{{lint.SetJSON, path.String(), spellJSON(value)}}
}

// setValue spells a scalar or a list of scalars for --set or --set-string.
func setValue(value any, syntax lint.Syntax) (string, bool) {
	typed := syntax == lint.Set
	switch value := value.(type) {
	case nil:
		return "null", typed
	case bool:
		return strconv.FormatBool(value), typed
	case int64:
		return strconv.FormatInt(value, 10), typed
	case string:
		spelt := escapeSeparators(strings.ReplaceAll(value, `\`, `\\`))
		parsed := map[string]any{}
		err := helm.ParseSet(lint.Set, "v="+spelt, parsed, nil)
		return spelt, syntax == lint.SetString || typed && err == nil && parsed["v"] == value
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			spelt, ok := setValue(item, syntax)
			if !ok || lint.ShapeOf(item) == lint.List {
				return "", false
			}
			items[i] = strings.ReplaceAll(spelt, "}", `\}`)
		}
		return "{" + strings.Join(items, ",") + "}", len(items) > 0
	}
	return "", false
}
