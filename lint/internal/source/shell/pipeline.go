package shell

import (
	"errors"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// parsePipeline returns the last document of a pipeline file, since any
// before it is a header.
func (r *runner) parsePipeline(file *text.File) *yamlpos.Node {
	r.code = file.Text()
	documents, err := yamlpos.Parse(r.code)
	if mistake, failed := errors.AsType[*yamlpos.Error](err); failed {
		found := problem.Problem{
			Rule: rule.FileSyntax, At: r.code.Locate(mistake.Range),
			Message: "the pipeline does not parse, so its Helm commands went unchecked: " + mistake.Message,
		}
		if mistake.OverLimit {
			found.Rule = rule.LimitExceeded
		}
		if _, runsHelm := findHelmCommand(r.code); runsHelm {
			r.report(found)
		}
		return nil
	}
	if len(documents) == 0 {
		return nil
	}
	return documents[len(documents)-1]
}

// envValue returns the text of a variable. A service parses a bare 1.10 as a
// number before it makes a string of it, so its digits are in doubt.
func envValue(node *yamlpos.Node) text.Text {
	s := node.String()
	if node.Style == yamlpos.Plain && strings.Count(s, ".") <= 1 && strings.Trim(s, "0123456789.") == "" &&
		(strings.Contains(s, ".") && strings.HasSuffix(s, "0") || len(s) > 1 && s[0] == '0' && s[1] != '.') {
		return text.Unknown(node.Place())
	}
	return node.Text()
}
