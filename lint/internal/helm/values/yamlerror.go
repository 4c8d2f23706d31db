package values

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

var errorLine = regexp.MustCompile(`line (\d+): (.*)`)

// placeError places an error that Helm raises for well-formed YAML. Helm gives
// no line for most of these.
func placeError(s string, document *yamlpos.Node, err error) *yamlpos.Error {
	reason := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "error converting YAML to JSON: "), "yaml: ")
	if strings.Contains(reason, "excessive aliasing") {
		reason = "the aliases in these values expand to more than Helm allows; nest fewer aliases within aliases"
	}
	if document == nil {
		return &yamlpos.Error{Message: reason}
	}
	if document.Kind != yamlpos.Mapping {
		return &yamlpos.Error{Range: document.Range, Message: "values must be a map of `key: value` pairs, and this is not"}
	}
	if found := document.NotJSON(); found != nil {
		return found
	}
	match := errorLine.FindStringSubmatch(reason)
	if match == nil {
		return &yamlpos.Error{Range: text.Range{Start: document.Start, End: document.Start}, Message: reason}
	}
	line, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
	return &yamlpos.Error{Range: (&text.File{Content: s}).Line(line).Range, Message: match[2]}
}
