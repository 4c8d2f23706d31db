package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func emptyMap(p *lint.Pass) {
	for o := range p.Overrides {
		isWrittenEmpty := o.Shape() == lint.Map && strings.ReplaceAll(o.Text, " ", "") == "{}"
		// A list replaces the default one whole, so nothing merges into its items.
		if !isWrittenEmpty || o.Path.HasIndex() {
			continue
		}
		entries, _ := defaultAt(p, o.Path).(map[string]any)
		keepsKeys := len(o.Children) > 0 || len(entries) > 0 && !p.RepeatsDefault(o)
		if keepsKeys && len(try(p, o, nil).Fields) > 0 {
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("{} does not clear %s: maps merge, so all its keys stay", o.Path),
				Fixes:    []lint.Suggestion{replace(o, nil, "Write null, which does clear it", false)},
			})
		}
	}
}
