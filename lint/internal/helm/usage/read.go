package usage

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// A Read is a value that templates use by itself. It need not be set.
type Read struct {
	Path  lint.Path
	Value any
	Use   Use
	Sites []templates.Site
}

// Reads returns what templates use of the final values.
func (u *Usage) Reads(final map[string]any) []Read {
	var found []Read
	var visit func(n *node, path lint.Path, value any)
	visit = func(n *node, path lint.Path, value any) {
		if len(path) > 0 && len(n.reads.sites) > 0 {
			found = append(found, Read{path, value, n.use, n.reads.sites})
		}
		entries, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(n.children)) {
			if key != anyKey && (entries != nil || value == nil) {
				visit(n.children[key], path.Key(key), entries[key])
			}
		}
		if each := n.children[anyKey]; each != nil && (!u.exact || !n.isTop) {
			items, _ := value.([]any)
			for i, item := range items {
				visit(each, path.Index(i), item)
			}
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				visit(each, path.Key(key), entries[key])
			}
		}
	}
	visit(u.root, nil, final)
	return found
}

// IsEmpty reports whether the value is absent, null or empty.
func (r Read) IsEmpty() bool { return helm.IsEmpty(r.Value) || r.Value == "" }
