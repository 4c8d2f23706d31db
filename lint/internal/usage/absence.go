package usage

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/templates"
)

// An Absence is a value that templates read and that a release leaves empty.
type Absence struct {
	Path  lint.Path
	Use   Use
	Sites []templates.Site
}

// Absences returns what templates read and final lacks, or holds as null or empty.
func (u *Usage) Absences(final map[string]any) []Absence {
	var found []Absence
	var visit func(n *node, path lint.Path, value any)
	visit = func(n *node, path lint.Path, value any) {
		if len(path) > 0 && isEmpty(value) && len(n.reads.sites) > 0 {
			found = append(found, Absence{path, n.use, n.reads.sites})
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

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == ""
}
