package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func emptyMap(p *lint.Pass) {
	for o := range p.Overrides {
		isWrittenEmpty := o.Shape() == lint.Map && strings.ReplaceAll(o.Text, " ", "") == "{}"
		if !isWrittenEmpty || len(o.Children) == 0 && p.RepeatsDefault(o) {
			continue
		}
		// A list replaces the default one whole, so nothing merges into its items.
		if o.Path.HasIndex() {
			continue
		}
		usual, _ := p.Default(o.Path)
		if entries, _ := usual.(map[string]any); len(entries) == 0 && len(o.Children) == 0 {
			continue
		}
		if len(p.Try(lint.Change{Override: o, Value: nil}).Fields) > 0 {
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("{} does not clear %s: maps merge, so all its keys stay", o.Path),
				Fixes:    []lint.Suggestion{replace(o, nil, "Write null, which does clear it", false)},
			})
		}
	}
}
