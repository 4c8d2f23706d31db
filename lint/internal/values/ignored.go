package values

import (
	"fmt"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

// reportIgnored reports the documents of a layer that Helm does not read.
func (m *Merged) reportIgnored(layer *Layer, documents []*yamlpos.Node) {
	for _, document := range documents {
		if len(document.Entries) == 0 {
			continue
		}
		// One key, to its innermost part, shows what is lost.
		var path lint.Path
		for node := document; len(node.Entries) == 1 || len(path) == 0; node = node.Entries[0].Value {
			path = path.Key(helmKey(node.Entries[0].Key))
		}
		m.ignored = append(m.ignored, ignoredDocument{document, len(m.Problems)})
		m.Problems = append(m.Problems, problem.Problem{
			Rule: rule.IgnoredDocument, Key: path, At: layer.Text.Locate(document.Entries[0].Key.Range),
			Message: ignoredMessage(path),
			Help:    "move these values into the first document, or into a file of their own",
		})
	}
}

type ignoredDocument struct {
	top *yamlpos.Node
	// problem is its index in Problems.
	problem int
}

// BlameIgnored reports whether a value that the chart lacks is given in a
// document that Helm ignores. If so, the problem of that document becomes an error.
func (m *Merged) BlameIgnored(missing lint.Path, helmSays string) bool {
	for _, document := range m.ignored {
		if entry := document.top.Get(keysOf(missing.Parent())...).Entry(missing.Last().Key); entry != nil {
			p := &m.Problems[document.problem]
			p.Severity, p.Key, p.At, p.HelmSays = lint.Error, missing, entry.Key.Place(), helmSays
			p.Message = ignoredMessage(missing)
			return true
		}
	}
	return false
}

func ignoredMessage(path lint.Path) string {
	return fmt.Sprintf("%s comes after a --- line, and only the first document is read (Helm 4 reads all documents of a -f file)", path)
}
