package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func replacedList(p *lint.Pass) {
	for o := range p.Overrides {
		items, isList := o.Value.([]any)
		if !isList || isImplied(o) || o.Earlier == nil {
			continue
		}
		earlier, _ := o.Earlier.Value.([]any)
		if slices.ContainsFunc(earlier, func(old any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return reflect.DeepEqual(item, old) })
		}) {
			p.Report(lint.Diagnostic{
				Override: o, AtKey: true,
				Message: fmt.Sprintf("%s replaces an earlier list whole; lists do not merge", o.Path),
				Rival:   o.Earlier,
			})
		}
	}
}
