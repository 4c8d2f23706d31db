package values

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Spell returns the edits to the user's text that make changes. It reports
// false if a source cannot spell one of them. A value that is set anew goes
// beside the override of the first change, or else the nearest one.
func (m *Merged) Spell(changes []lint.Change) (all []text.Edit, ok bool) {
	var movers []*mover
	for _, change := range changes {
		writes := []*write{m.origins[cmp.Or(change.Override, changes[0].Override, Nearest(m.Root, change.MoveTo))]}
		if change.Override != nil && (change.MoveTo != nil || change.Removes || writes[0].impliedByKey()) {
			writes = m.history[change.Override.Path.String()]
		}
		// One new value cannot stand for those of several layers.
		if cmp.Or(writes...) == nil || change.MoveTo != nil && change.Value != nil && len(writes) > 1 {
			return nil, false
		}
		for i, w := range writes {
			var edits []text.Edit
			switch {
			case w.pair != nil:
				edits, ok = m.spellInPair(w, change, i == 0)
			case change.MoveTo == nil && !change.Removes:
				edits, ok = w.replaceYAML(change.Value)
			case isMove(change) && w.entry != nil && slices.Equal(change.Override.Path.Parent(), change.MoveTo.Parent()):
				edits, ok = w.renameYAML(change.MoveTo.Last().Key)
			default:
				at := slices.IndexFunc(movers, func(other *mover) bool { return other.document == w.document })
				if at < 0 {
					at, movers = len(movers), append(movers, newMover(w))
				}
				ok = movers[at].note(w, change)
			}
			if all = append(all, edits...); !ok {
				return nil, false
			}
		}
	}
	for _, mover := range movers {
		edits, isSpelt := mover.edits()
		all, ok = append(all, edits...), ok && isSpelt
	}
	return all, ok && len(all) > 0
}

// isMove reports whether a change does nothing but move an override.
func isMove(change lint.Change) bool {
	return change.Override != nil && change.MoveTo != nil && change.Value == nil && !change.Keeps
}

// impliedByKey reports whether w is a map or list that only a longer --set key leads through.
func (w *write) impliedByKey() bool { return w.pair != nil && w.at == text.Range{} }

func (m *Merged) spellInPair(w *write, change lint.Change, first bool) ([]text.Edit, bool) {
	if change.Override == nil || change.Keeps {
		value := change.Value
		if value == nil {
			value = w.value
		}
		added := assignments(change.MoveTo, value, w.layer.Syntax)
		if len(added) > 1 || added[0].Syntax != w.layer.Syntax || w.layer.OneKey {
			return nil, false
		}
		return w.layer.Text.Edit(text.Range{Start: w.pair.whole.Start, End: w.pair.whole.Start}, added[0].String()+",")
	}
	switch path := change.Override.Path; {
	case len(path) > len(w.pair.Path):
	case isMove(change):
		key := text.Range{Start: w.pair.whole.Start, End: w.pair.steps[len(path)-1].End}
		return w.layer.Text.Edit(key, change.MoveTo.String())
	case change.Removes, len(path) < len(w.pair.Path) && !first:
		return w.layer.respell(w.pair.whole, nil)
	case change.MoveTo != nil, len(path) < len(w.pair.Path):
		return w.layer.respell(w.pair.whole, assignments(change.Path(), change.Value, w.layer.Syntax))
	}

	// The change lies within the value of the pair.
	value, _ := w.pair.Path.In(Changed(m.Values, change))
	edits, _, ok := w.pair.Spell(w.pair.Path, value)
	return edits, ok
}

// Spell returns the edits that make a pair set a value at a path, in the
// plainest form that its source has. It also returns the syntax of that form.
func (p Pair) Spell(path lint.Path, value any) (edits []text.Edit, syntax lint.Syntax, ok bool) {
	for _, form := range p.forms(path, value) {
		own, isSpelt := p.editInPlace(form)
		if !isSpelt {
			own, isSpelt = p.layer.respell(p.whole, form)
		}
		if isSpelt && !text.AnyShared(own) {
			return own, form[0].Syntax, true
		}
		if isSpelt && !ok {
			edits, syntax, ok = own, form[0].Syntax, true
		}
	}
	return edits, syntax, ok
}

// SpellTogether is Spell for neighbours in one --set string, which a source may have to rewrite as a whole.
func SpellTogether(pairs []Pair, changes []lint.Change) ([]text.Edit, bool) {
	var with []Assignment
	for i, p := range pairs {
		if i > 0 && (p.layer != pairs[0].layer || p.whole.Start != pairs[i-1].whole.End+len(",")) {
			return nil, false
		}
		with = append(with, p.forms(changes[i].Path(), changes[i].Value)[0]...)
	}
	return pairs[0].layer.respell(pairs[0].Through(pairs[len(pairs)-1]).whole, with)
}

// AsString returns the edits that give the pair, as it is, to --set-string.
func (p Pair) AsString() ([]text.Edit, bool) {
	return p.layer.respell(p.whole, []Assignment{{lint.SetString, p.Key().String(), p.Value().String()}})
}

func (p Pair) editInPlace(form []Assignment) (all []text.Edit, ok bool) {
	with := form[0]
	if len(form) > 1 || with.Syntax != p.Syntax {
		return nil, false
	}
	parts, wanted := []text.Text{p.Key(), p.Value()}, []string{with.Key, with.Value}
	if !p.hasValue {
		parts, wanted = parts[:1], []string{with.String()}
	}
	for i, part := range parts {
		if part.String() == wanted[i] {
			continue
		}
		edits, ok := part.Edit(part.All(), wanted[i])
		if !ok {
			return nil, false
		}
		all = append(all, edits...)
	}
	return all, len(all) > 0
}

// forms returns the ways to write a value at a path in place of the pair, the plainest first.
func (p Pair) forms(path lint.Path, value any) (forms [][]Assignment) {
	key, written := path.String(), p.Value().String()
	asJSON := []Assignment{{lint.SetJSON, key, JSON(value)}}
	var decoded any
	isJSON := json.Unmarshal([]byte(written), &decoded) == nil && helm.Equal(decoded, value)
	if isJSON {
		asJSON[0].Value = written
	}
	parts := assignments(path, value, p.Syntax)
	switch s, isString := value.(string); {
	case isString:
		// A comma is easy to escape. Braces and backslashes are not.
		literal := []Assignment{{lint.SetLiteral, key, s}}
		if strings.HasPrefix(s, "{") || strings.Contains(s, `\`) {
			return [][]Assignment{literal, parts}
		}
		return [][]Assignment{parts, literal}
	case lint.ShapeOf(value) == lint.Map && p.Syntax != lint.SetJSON && p.Override != nil && p.Override.Earlier != nil:
		// JSON would replace the map of an earlier layer, and keys join it.
		return [][]Assignment{assignments(path, value, lint.Set)}
	case len(parts) > 1 && (isJSON || len(parts) > maxPlainParts):
		return [][]Assignment{asJSON, parts}
	}
	return [][]Assignment{parts, asJSON}
}

// maxPlainParts is the number of pairs past which one piece of JSON is easier to read.
const maxPlainParts = 3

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
	return []Assignment{{lint.SetJSON, path.String(), JSON(value)}}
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
		spelt := strings.NewReplacer(`\`, `\\`, `,`, `\,`).Replace(value)
		if strings.HasPrefix(spelt, "{") {
			spelt = `\` + spelt
		}
		return spelt, syntax == lint.SetString || typed && Typed(value) == value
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

// Typed returns a word with the type that --set gives it.
func Typed(word string) any {
	parsed := map[string]any{}
	if strings.ContainsAny(word, `,\{`) || helm.ParseSet(lint.Set, "v="+word, parsed, nil) != nil {
		return word
	}
	return parsed["v"]
}
