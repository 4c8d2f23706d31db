package render

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/output/defect"
)

// lostEntries finds the maps and lists in a document that a later entry with the
// same key replaces. Printing a scalar again is a usual way to override it.
func lostEntries(content string, of *defect.Object) (lost []defect.Defect) {
	var search func(node *yamlpos.Node, at lint.Path)
	search = func(node *yamlpos.Node, at lint.Path) {
		earlier := map[string]*yamlpos.Node{}
		for _, entry := range node.Entries {
			key, old := entry.Key.Value, earlier[entry.Key.Value]
			if old != nil && len(old.Entries)+len(old.Items) > 0 && !entry.IsMerge() && old.Place().String() != entry.Value.Place().String() {
				lost = append(lost, defect.Defect{
					Code: lint.Repeated, Field: at.Key(key), Keys: []string{key},
					Cause: fmt.Sprintf("%s has the key %s twice, and what the first holds is lost", of, key),
				})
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
