package render

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// lostEntries finds the maps and lists in a document that a later entry with the
// same key replaces. Printing a scalar again is a usual way to override it.
func lostEntries(content string) (lost []lint.Path) {
	var search func(node *yamlpos.Node, at lint.Path)
	search = func(node *yamlpos.Node, at lint.Path) {
		earlier := map[string]*yamlpos.Node{}
		for _, entry := range node.Entries {
			key, old := entry.Key.Value, earlier[entry.Key.Value]
			holdsSomething := old != nil && len(old.Entries)+len(old.Items) > 0
			if holdsSomething && !entry.IsMerge() && old.Place().String() != entry.Value.Place().String() {
				lost = append(lost, at.Key(key))
			}
			if earlier[key] = entry.Value; !entry.Alias {
				search(entry.Value, at.Key(key))
			}
		}
		for i, item := range node.Items {
			search(item, at.Index(i))
		}
	}
	documents, _ := yamlpos.Parse((&text.File{Content: content}).Text()) // Helm has read it.
	for _, document := range documents {
		search(document, nil)
	}
	return lost
}
