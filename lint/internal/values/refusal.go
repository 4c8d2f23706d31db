package values

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

var (
	errorLine  = regexp.MustCompile(`line (\d+): (.*)`)
	notANumber = regexp.MustCompile(`^[-+]?\.(?i:inf|nan)$`)
	jsonEscape = regexp.MustCompile(`\\/|\\u[dD][89a-fA-F]`)
)

// refusal places an error that Helm raises for well-formed YAML. Helm gives
// no line for most of these.
func refusal(s string, document *yamlpos.Node, err error) *yamlpos.Error {
	if document == nil {
		return &yamlpos.Error{Message: err.Error()}
	}
	if document.Kind != yamlpos.Mapping {
		return &yamlpos.Error{Range: document.Range, Message: "values must be a map of `key: value` pairs, and this is not"}
	}
	if found := refusedNode(s, document); found != nil {
		return found
	}
	match := errorLine.FindStringSubmatch(err.Error())
	if match == nil {
		return &yamlpos.Error{Range: text.Range{Start: document.Start, End: document.Start}, Message: err.Error()}
	}
	line, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
	return &yamlpos.Error{Range: (&text.File{Content: s}).Line(line).Range, Message: match[2]}
}

// refusedNode finds what YAML can express and Helm cannot hold.
func refusedNode(s string, n *yamlpos.Node) *yamlpos.Error {
	written := n.Of(s)
	switch {
	case n.Style == yamlpos.Plain && notANumber.MatchString(written):
		return &yamlpos.Error{Range: n.Range, Message: "Helm cannot hold the number " + written, Repair: yamlpos.Quote(written)}
	case n.Style == yamlpos.DoubleQuoted && jsonEscape.MatchString(strings.ReplaceAll(written, `\\`, "")):
		return &yamlpos.Error{
			Range: n.Range, Repair: strconv.Quote(n.Value),
			Message: `Helm's YAML parser knows neither \/ nor surrogate pairs; write the characters themselves`,
		}
	}
	for _, entry := range n.Entries {
		switch {
		case entry.Key.Kind != yamlpos.Scalar || entry.Key.IsNull():
			if known := yamlpos.ExplainLine(s, entry.Start); known != nil {
				return known
			}
			return &yamlpos.Error{Range: entry.Key.Range, Message: "a key must be text, not null, a list or a map; put it in quotes"}
		case entry.IsMerge() && entry.Value.Kind == yamlpos.Scalar:
			return &yamlpos.Error{Range: entry.Range, Message: "<< can merge only a map or a list of maps"}
		}
		if found := refusedNode(s, entry.Value); found != nil {
			return found
		}
	}
	for _, item := range n.Items {
		if found := refusedNode(s, item); found != nil {
			return found
		}
	}
	return nil
}
