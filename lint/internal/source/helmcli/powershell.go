package helmcli

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// scriptBlockFlags are what PowerShell passes, each with a value, in place of
// the braces of --set a={b,c}, which it takes for a script block.
var scriptBlockFlags = []string{"-encodedCommand", "-inputFormat", "-outputFormat"}

// scriptBlocks reports the flags that have lost their lists to PowerShell.
func (l Line) scriptBlocks() (found []problem.Problem) {
	for i, word := range l.Words {
		if i == 0 || word.String() != scriptBlockFlags[0] {
			continue
		}
		before := l.Words[i-1]
		pairs := strings.Split(strings.TrimSuffix(before.String(), "="), ",")
		key, _ := values.ParsePath(pairs[len(pairs)-1]) // Without a key, the place says enough.
		found = append(found, problem.Problem{
			Rule: rule.SetSyntax, At: before.Place(), Key: key, Help: "put the whole argument in single quotes",
			Message: "PowerShell has taken the braces after this for a script block, and Helm refuses the -encodedCommand that it passes instead",
		})
	}
	return found
}
