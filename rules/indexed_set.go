package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func indexedSet(p *lint.Pass) {
	for f := range blamed(p) {
		list := f.Culprit
		if list.Path.Last().IsIndex {
			list = list.Parent
		}
		if loss := indexLoss(p, list); loss != "" && (f.Need == "" || f.Culprit.Value == nil) {
			p.Report(indexDiagnostic(list, f, loss+", so "+reason(f)))
		}
	}
	for o := range p.Overrides {
		if loss := indexLoss(p, o); loss != "" && p.Usage(o.Path).Read && p.Usage(o.Path).Off == nil {
			p.Report(indexDiagnostic(o, nil, loss))
		}
	}
}

// indexLoss says what goes wrong with a list that only indexes have built, or "".
func indexLoss(p *lint.Pass, list *lint.Override) string {
	items, isList := list.Value.([]any)
	for layer := list; layer != nil; layer = layer.Earlier {
		if !isList || layer.Syntax == lint.YAML || layer.Text != "" {
			return ""
		}
	}
	value, _ := p.Default(list.Path)
	usual, _ := value.([]any)
	padded := slices.ContainsFunc(list.Children, func(item *lint.Override) bool { return item.Value == nil && item.Text == "" })
	switch {
	case padded && len(usual) > 0:
		return fmt.Sprintf("an index does not edit the chart's default %s: it replaces the list, and fills the places before it with nulls", list.Path)
	case padded:
		return fmt.Sprintf("an index skips items of %s, which Helm fills with nulls", list.Path)
	case len(usual) > len(items) || losesFields(usual, items):
		return fmt.Sprintf("an index does not edit the chart's default %s: it replaces the whole list", list.Path)
	}
	return ""
}

func losesFields(usual, items []any) bool {
	for i, item := range usual {
		fields, _ := item.(map[string]any)
		given, _ := items[i].(map[string]any)
		for key, value := range fields {
			if _, kept := given[key]; !kept && given != nil && !slices.Contains([]string{"<nil>", "", "[]", "map[]"}, fmt.Sprint(value)) {
				return true
			}
		}
	}
	return false
}

func indexDiagnostic(list *lint.Override, f *lint.Failure, message string) lint.Diagnostic {
	d := lint.Diagnostic{Override: list, AtKey: true, Failure: f, Message: message, Help: "give the whole list, best in a values file"}
	if f != nil {
		d.Severity = lint.Error
	}
	return d
}
