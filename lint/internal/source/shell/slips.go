package shell

import (
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// slips returns the mistakes that the shell makes of the words after --set and its kin.
func (r *runner) slips(fields []field) (found []problem.Problem) {
	for i, f := range fields[1:] {
		flag, pairs, isJoined := f.text.Cut("=")
		if !isJoined || !helmcli.IsSetFlag(flag.String()) {
			flag, pairs = fields[i].text, f.text
		}
		if !helmcli.IsSetFlag(flag.String()) {
			continue
		}
		layer := values.Layer{Syntax: lint.Syntax(flag.String()), Text: pairs}
		found = append(found, r.unexpanded(layer, f.from)...)
		if layer.Syntax == lint.SetFile {
			found = append(found, contentForPath(layer)...)
		}
	}
	return found
}

// unexpanded finds a variable of the script that single quotes keep the shell from expanding.
func (r *runner) unexpanded(layer values.Layer, from *syntax.Word) (found []problem.Problem) {
	for _, part := range from.Parts {
		quoted, isQuoted := part.(*syntax.SglQuoted)
		if !isQuoted || quoted.Dollar {
			continue
		}
		for _, use := range parameterUse.FindAllStringSubmatch(quoted.Value, -1) {
			name, at := use[1], strings.Index(layer.Text.String(), use[0])
			// With NAME= in the same text, the variable is that of a script in the value.
			if at < 0 || !r.isSet(name) || strings.Contains(quoted.Value, name+"=") {
				continue
			}
			key := layer.KeyAt(at)
			p := problem.Problem{
				Rule: rule.UnexpandedVariable, Key: key, At: r.place(quoted),
				Message:  fmt.Sprintf("single quotes keep the shell from expanding $%s, so %s gets its name", name, key),
				Fallback: "put the variable in double quotes",
			}
			if !strings.ContainsAny(quoted.Value, "\"`\\") {
				p.Fixes = problem.FixIn(r.code, r.rangeOf(quoted), `"`+quoted.Value+`"`, "Use double quotes", false)
			}
			found = append(found, p)
			break
		}
	}
	return found
}

var (
	// parameterUse takes the whole name, so that $TAG_PREFIX is no use of TAG.
	parameterUse = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)
	// pipelineVariable matches the names that GitHub and GitLab set.
	pipelineVariable = regexp.MustCompile(`^(GITHUB|CI)_[A-Z_]+$`)
	// pipelineNumber matches what they document as a number, and the seconds since 1970.
	pipelineNumber = regexp.MustCompile(`(?i)^\$[{( ]*(github[._]run_(number|id|attempt)|` +
		`github\.event\.(pull_request\.)?number|` +
		`CI_(PIPELINE|JOB|PROJECT|MERGE_REQUEST)_I?ID|date +["']?\+(%[sYmdHMS])+["']?)[ )}]*$`)
	// fileContent matches $(cat a.pem), $(< a.pem) and the same in backquotes.
	fileContent = regexp.MustCompile("^(?:\\$\\(|`)\\s*(?:cat\\s|<)\\s*([^\\s|;<>]+)\\s*[)`]$")
)

func (r *runner) isSet(name string) bool {
	return r.state.variables[name] != nil || pipelineVariable.MatchString(name)
}

// isNumber is the IsNumber of a layer.
func isNumber(at text.Place) bool { return at.File != nil && pipelineNumber.MatchString(at.String()) }

// contentForPath finds the content of a file where --set-file takes its path.
func contentForPath(layer values.Layer) []problem.Problem {
	start := strings.Index(layer.Text.String(), "="+text.StandIn) + len("=")
	if start == 0 {
		return nil
	}
	at := layer.Text.Locate(text.Range{Start: start, End: start + len(text.StandIn)})
	if at.File == nil || !fileContent.MatchString(at.String()) {
		return nil
	}
	key, path := layer.KeyAt(start), fileContent.FindStringSubmatch(at.String())[1]
	edit := text.Edit{Span: at.Span, With: path, Shared: len(at.Trail) > 0}
	return []problem.Problem{{
		Rule: rule.UnreadableFile, Key: key, At: at,
		Message: fmt.Sprintf("--set-file takes the path of a file, and %s is given its content", key),
		Fixes: []problem.Fix{{
			Title: "Give the path", Safe: !strings.ContainsAny(path, `"'`), Edits: []text.Edit{edit},
		}},
	}}
}
