package values

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// Merged is the result of merging a release's layers. Afterwards, overrides are only marked as secret.
type Merged struct {
	Root *lint.Override
	// Values is the value of Root. It must not be changed.
	Values map[string]any
	// Problems are the mistakes that show in the text alone.
	Problems []problem.Problem
	// Partial says that some layer is unknown or broken, so that any key that
	// seems to be missing may in fact be given.
	Partial bool
	// Secrets are the values written under keys that name a secret.
	Secrets []text.Text

	ignored []*yamlpos.Node
	pairs   []*Pair
	// unparsed are the pairs that Helm refuses.
	unparsed []*Pair
	// history holds every write to a path, by the path as a string.
	history map[string][]*write
	origins map[*lint.Override]*write
	// paths holds where each YAML entry is in force. Aliases put one in several places.
	paths      map[*yamlpos.Entry][]lint.Path
	hasUnknown bool
	// layers counts those that are merged.
	layers int
}

// A write is one layer's setting of one path. Its ranges count in the layer's text.
type write struct {
	layer   *Layer
	order   int // of the layer
	value   any
	key, at text.Range

	// In a YAML layer: the document, the mapping entry if it is one, and the value.
	document *yamlpos.Node
	entry    *yamlpos.Entry
	node     *yamlpos.Node
	// In a --set layer: the pair that names the path or leads through it.
	pair *Pair
}

// Merge merges layers, weakest first. What does not parse becomes a problem
// and is left out, so that the rest can still be checked.
func Merge(layers []Layer) *Merged {
	m := &Merged{
		Values: map[string]any{}, history: map[string][]*write{},
		origins: map[*lint.Override]*write{}, paths: map[*yamlpos.Entry][]lint.Path{},
	}
	for i := range layers {
		m.layers++
		if layer := &layers[i]; layer.Syntax == lint.YAML {
			m.addYAML(layer)
		} else {
			m.addSet(layer)
		}
	}
	m.Root = &lint.Override{Value: m.Values}
	m.grow(m.Root)
	m.findNamedSecrets()
	return m
}

// record adds a write to the history of a path.
func (m *Merged) record(path lint.Path, w write) {
	key := path.String()
	w.order, m.history[key] = m.layers, append(m.history[key], &w)
	if lint.ShapeOf(w.value).IsScalar() && secret.Under(path, w.value) && w.at.Start < w.at.End {
		m.Secrets = append(m.Secrets, w.layer.Text.Slice(w.at.Start, w.at.End))
	}
}

// leaveOut reports text that is not merged.
func (m *Merged) leaveOut(p problem.Problem) {
	m.Partial, m.Problems = true, append(m.Problems, p)
}

// grow gives an override its children, each tied to its last write.
func (m *Merged) grow(parent *lint.Override) {
	switch container := parent.Value.(type) {
	case []any:
		for i, item := range container {
			m.addChild(parent, parent.Path.Index(i), item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(container)) {
			if strings.Contains(key, text.StandIn) {
				delete(container, key)
				m.Partial = true
			} else {
				m.addChild(parent, parent.Path.Key(key), container[key])
			}
		}
		slices.SortStableFunc(parent.Children, func(a, b *lint.Override) int {
			return cmp.Or(m.origins[a].order-m.origins[b].order, m.origins[a].key.Start-m.origins[b].key.Start)
		})
	}
}

func (m *Merged) addChild(parent *lint.Override, path lint.Path, value any) {
	writes := m.history[path.String()]
	if n := len(writes); n == 0 || value == nil && writes[n-1].value != nil {
		// Nothing wrote the nulls with which an index pads a list.
		padding := *cmp.Or(m.origins[parent], &write{layer: &Layer{}})
		padding.value, padding.entry, padding.node = value, nil, nil
		writes = []*write{&padding}
	}
	var o *lint.Override
	for _, w := range writes {
		o = m.override(path, w, o)
		o.Parent = parent
	}
	if last := m.origins[o]; last.entry != nil {
		m.paths[last.entry] = append(m.paths[last.entry], path)
	} else if last.pair != nil && slices.Equal(path, last.pair.Path) {
		last.pair.Override = o
	}
	o.Value, m.hasUnknown = value, m.hasUnknown || o.Unknown
	parent.Children = append(parent.Children, o)
	m.grow(o)
}

func (m *Merged) override(path lint.Path, w *write, earlier *lint.Override) *lint.Override {
	written := w.layer.Text.String()
	content, _ := w.value.(string)
	o := &lint.Override{
		Path: path, Value: w.value, Syntax: w.layer.Syntax, Earlier: earlier,
		KeyText: w.key.Of(written), Text: w.at.Of(written),
		Anchor: w.node != nil && w.node.Anchored && (w.entry == nil || !w.entry.Alias),
		Secret: secret.Under(path, w.value), Unknown: strings.Contains(content, text.StandIn),
	}
	if spelling, _, differs := w.firstSpelling(); differs {
		o.Text = spelling
	}
	m.origins[o] = w
	return o
}

// Written returns what an override's own layer gave, before maps were merged.
func (m *Merged) Written(o *lint.Override) any { return m.origins[o].value }

// Aliases returns all the paths of an entry that is written once and stands in
// several places, this one among them. For any other, it returns none.
func (m *Merged) Aliases(path lint.Path) []lint.Path {
	for _, w := range m.history[path.String()] {
		all := m.paths[w.entry]
		if len(all) > 1 && slices.ContainsFunc(all, func(other lint.Path) bool { return slices.Equal(other, path) }) {
			return slices.Clip(all)
		}
	}
	return nil
}

// findNamedSecrets finds the secret in {name: DB_PASSWORD, value: …}, also where
// the key value is misspelt, or its pair does not parse.
func (m *Merged) findNamedSecrets() {
	isBesideName := func(path lint.Path) bool {
		entry, _ := path.Parent().In(m.Values)
		return secret.IsBesideName(entry, path.Last().Key)
	}
	for last := range m.Root.All() {
		if last.Shape() == lint.Map || !isBesideName(last.Path) {
			continue
		}
		for o := last; o != nil; o = o.Earlier {
			o.Secret, m.Secrets = true, append(m.Secrets, m.ValueText(o))
		}
	}
	for _, p := range m.unparsed {
		if p.hasValue && (secret.Under(p.Path, p.Value().String()) || isBesideName(p.Path)) {
			m.Secrets = append(m.Secrets, p.Value())
		}
	}
}

// HasUnknown reports whether a value or a whole layer is known only at deploy time.
func (m *Merged) HasUnknown() bool { return m.hasUnknown || m.Partial }
