package render

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
)

// lostEntries finds the entries in a document that a later one with the same key replaces.
// It also returns a key that is written twice, whether or not anything is lost.
func lostEntries(content string) (lost []cluster.Repeat, twice lint.Path) {
	var search func(node *yamlpos.Node, at lint.Path)
	search = func(node *yamlpos.Node, at lint.Path) {
		earlier := map[string]*yamlpos.Node{}
		for _, entry := range node.Entries {
			key, old := entry.Key.Value, earlier[entry.Key.Value]
			if old != nil && !entry.IsMerge() {
				twice = at.Key(key)
				if holdsSomething(old) && (old.Value == "" || old.Value != entry.Value.Value) &&
					old.Place().String() != entry.Value.Place().String() {
					lost = append(lost, cluster.Repeat{Field: twice, Lost: old.Value})
				}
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
	return lost, twice
}

func holdsSomething(node *yamlpos.Node) bool {
	return node.String() != "" || len(node.Items) > 0 ||
		slices.ContainsFunc(node.Entries, func(entry *yamlpos.Entry) bool { return holdsSomething(entry.Value) })
}
