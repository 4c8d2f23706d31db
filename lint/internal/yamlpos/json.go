package yamlpos

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	notANumber = regexp.MustCompile(`^[-+]?\.(?i:inf|nan)$`)
	jsonEscape = regexp.MustCompile(`\\/|\\u[dD][89a-fA-F]`)
)

// NotJSON finds what YAML can express, but Helm's parser cannot turn into JSON.
func (n *Node) NotJSON() *Error {
	s := n.source.String()
	written := n.Of(s)
	switch {
	case n.Style == Plain && notANumber.MatchString(written):
		return &Error{Range: n.Range, Message: "Helm cannot hold the number " + written, Repair: Quote(written)}
	case n.Style == DoubleQuoted && jsonEscape.MatchString(strings.ReplaceAll(written, `\\`, "")):
		return &Error{
			Range: n.Range, Repair: strconv.Quote(n.Value),
			Message: `Helm's YAML parser knows neither \/ nor surrogate pairs; write the characters themselves`,
		}
	}
	for _, entry := range n.Entries {
		switch {
		case entry.Key.Kind != Scalar || entry.Key.IsNull():
			if known := explainLine(s, entry.Start); known != nil {
				return known
			}
			return &Error{Range: entry.Key.Range, Message: "a key must be text, not null, a list or a map; put it in quotes"}
		case entry.IsMerge() && entry.Value.Kind == Scalar:
			return &Error{Range: entry.Range, Message: "<< can merge only a map or a list of maps"}
		}
		if found := entry.Value.NotJSON(); found != nil {
			return found
		}
	}
	for _, item := range n.Items {
		if found := item.NotJSON(); found != nil {
			return found
		}
	}
	return nil
}
