package argocd

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// variableUse matches what [os.Expand], which Argo CD calls, replaces.
var variableUse = regexp.MustCompile(`\$(\{[^}]*\}|\{|[*#$@!?0-9-]|\w+)`)

func hasVariables(written text.Text) bool {
	return slices.ContainsFunc(variableUse.FindAllString(written.String(), -1), func(use string) bool {
		return use != "$$"
	})
}

// variable returns the value of one of Argo CD's variables.
func (r *reader) variable(name string) (string, bool) {
	value, known := map[string]string{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   r.application.Name(),
		"ARGOCD_APP_NAMESPACE":              r.application.Get("spec", "destination", "namespace").String(),
		"ARGOCD_APP_PROJECT_NAME":           r.application.Get("spec", "project").String(),
		"ARGOCD_APP_SOURCE_REPO_URL":        r.source.Get("repoURL").String(),
		"ARGOCD_APP_SOURCE_PATH":            r.source.Get("path").String(),
		"ARGOCD_APP_SOURCE_TARGET_REVISION": r.source.Get("targetRevision").String(),
		"ARGOCD_APP_REVISION":               text.StandIn,
		"ARGOCD_APP_REVISION_SHORT":         text.StandIn,
		"ARGOCD_APP_REVISION_SHORT_8":       text.StandIn,
	}[name]
	return value, known
}

// expand replaces variables. It also returns the uses that became nothing
// because Argo CD does not know them.
func (r *reader) expand(written text.Text) (expanded text.Text, lost []text.Range) {
	expanded = written.Replace(variableUse, func(use text.Range) text.Text {
		name := use.Of(written.String())[1:]
		if name[0] == '{' {
			name = strings.TrimSuffix(name[1:], "}")
		}
		value, known := r.variable(name)
		if !known {
			lost = append(lost, use)
		}
		return text.Computed(value, written.Locate(use))
	})
	return expanded, lost
}

// emptyVariable reports the lost variables in a file's name, or in the value of key.
func emptyVariable(written text.Text, lost []text.Range, key lint.Path) *problem.Problem {
	s := written.String()
	variable, where := lost[0].Of(s), "this path"
	if key != nil {
		where = key.String()
	}
	if secret.Under(key, s) {
		variable = "the $ and what follows it"
	}
	p := &problem.Problem{
		Rule: rule.ArgoCDEmptyVariable, Key: key, At: written.Locate(lost[0]),
		Message: fmt.Sprintf("Argo CD replaces %s in %s with nothing, since it has no variable of that name", variable, where),
		Help:    "write $$ for a dollar sign; only Argo CD's own ARGOCD_APP_ variables have a value here",
	}
	// A name in capitals may well be meant as a variable, and then no $ is wanted.
	literal := true
	for _, at := range slices.Backward(lost) {
		use := at.Of(s)
		isCapitals := use == strings.ToUpper(use) && use != strings.ToLower(use)
		literal = literal && !isCapitals && !strings.HasPrefix(use, "${")
		s = s[:at.Start] + "$" + s[at.Start:]
	}
	p.Fixes = problem.FixIn(written, written.All(), s, "Double the dollar sign", literal)
	return p
}
