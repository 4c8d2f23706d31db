package yamlpos

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/text"
)

// Document returns a mapping that is part of a larger file, such as the
// inline values of a manifest, as YAML text of its own. Aliases to anchors
// outside it do not resolve in the result.
func (n *Node) Document() text.Text {
	if n.IsNull() {
		return text.Text{}
	}
	end := n.End
	// A block scalar at the very end keeps its final line break only if it has one.
	if s := n.source.String(); n.Style == Block && strings.TrimSpace(s[end:endOfLine(s, end)]) == "" {
		end = startOfNextLine(s, end)
	}
	return text.Concat(text.Plain(strings.Repeat(" ", n.Indent())), n.source.Slice(n.Start, end))
}
