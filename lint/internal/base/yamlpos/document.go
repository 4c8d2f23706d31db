package yamlpos

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Document returns a mapping that is part of a larger file, such as the
// inline values of a manifest, as YAML text of its own. Aliases to anchors
// outside it do not resolve in the result.
func (n *Node) Document() text.Text {
	if n.IsNull() {
		return text.Text{}
	}
	s, end := n.source.String(), n.End
	// The line breaks after a block scalar at the very end are part of it.
	if n.Style == Block {
		if end = skip(s, end, " \t\r\n"); end < len(s) {
			end = max(startOfLine(s, end), n.End)
		}
	}
	return text.Concat(text.Plain(strings.Repeat(" ", n.Indent())), n.source.Slice(n.Start, end))
}
