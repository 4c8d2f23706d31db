package values

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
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
		p := problem.Problem{
			Rule: rule.IgnoredDocument, Key: path, At: layer.Text.Locate(document.Entries[0].Key.Range),
			Message: ignoredMessage(path),
			Help:    "move these values into the first document, or into a file of their own",
		}
		m.ignored, m.Problems = append(m.ignored, ignoredDocument{document, p}), append(m.Problems, p)
	}
}

// Ignored finds a value that the chart lacks in a document that Helm ignores.
// It returns the problem of that document, as it is and as the error that it
// turns out to be.
func (m *Merged) Ignored(missing lint.Path) (warning, failure problem.Problem, found bool) {
	for _, document := range m.ignored {
		if entry := entryAt(document.top, missing); entry != nil {
			failure = document.problem
			failure.Severity = lint.Error
			failure.Key, failure.At, failure.Message = missing, entry.Key.Place(), ignoredMessage(missing)
			return document.problem, failure, true
		}
	}
	return warning, failure, false
}

type ignoredDocument struct {
	top     *yamlpos.Node
	problem problem.Problem
}

func ignoredMessage(path lint.Path) string {
	return fmt.Sprintf("%s comes after a --- line, and only the first document is read (Helm 4 reads all documents of a -f file)", path)
}
