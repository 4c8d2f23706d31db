package render

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
)

// lostEntries finds the entries in a document that a later one with the same key replaces.
func lostEntries(content string) (lost []cluster.Repeat) {
	var search func(node *yamlpos.Node, at lint.Path)
	search = func(node *yamlpos.Node, at lint.Path) {
		earlier := map[string]*yamlpos.Node{}
		for _, entry := range node.Entries {
			key, old := entry.Key.Value, earlier[entry.Key.Value]
			holdsSomething := old != nil && !old.IsNull() && (len(old.Entries)+len(old.Items) > 0 || old.Value != "" && old.Value != entry.Value.Value)
			if holdsSomething && !entry.IsMerge() && old.Place().String() != entry.Value.Place().String() {
				lost = append(lost, cluster.Repeat{Field: at.Key(key), Lost: old.Value})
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
