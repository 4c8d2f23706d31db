package rules

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func failsByIndex(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	list := o
	if list.Path.Last().IsIndex {
		list = list.Parent
	}
	if loss := indexLoss(p, list); loss != "" && (f.Need == "" || o.Value == nil) {
		d = lint.Diagnostic{Override: list, AtKey: true, Severity: lint.Error, Help: giveWholeList}
		d.Message = loss + ", so " + reason(f)
	}
	return d
}

func losesByIndex(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if loss := indexLoss(p, o); loss != "" && !try(p, o, edited(p, o)).None() {
		d = lint.Diagnostic{AtKey: true, Message: loss, Help: giveWholeList}
	}
	return d
}

const giveWholeList = "give the whole list, best in a values file"

// indexLoss says what goes wrong with a list that only indexes have built, or "".
func indexLoss(p *lint.Pass, list *lint.Override) string {
	items, isList := list.Value.([]any)
	for layer := list; layer != nil; layer = layer.Earlier {
		if !isList || layer.Syntax == lint.YAML || layer.Text != "" {
			return ""
		}
	}
	usual, _ := defaultAt(p, list.Path).([]any)
	padded := slices.ContainsFunc(list.Children, isPadding)
	switch {
	case padded && len(usual) > 0:
		return fmt.Sprintf("an index does not edit the chart's default %s: it replaces the list, and fills the places before it with nulls", list.Path)
	case padded:
		return fmt.Sprintf("an index skips items of %s, which Helm fills with nulls", list.Path)
	case !reflect.DeepEqual(items, edited(p, list)):
		return fmt.Sprintf("an index does not edit the chart's default %s: it replaces the whole list", list.Path)
	}
	return ""
}

// edited returns the list that the user expects: the default with the given items and fields, and with no padding.
func edited(p *lint.Pass, list *lint.Override) []any {
	usual, _ := defaultAt(p, list.Path).([]any)
	items := slices.Clone(usual)
	for i, item := range list.Children {
		switch {
		case isPadding(item):
		case i >= len(usual):
			items = append(items, item.Value)
		case item.Shape() == lint.Map && lint.ShapeOf(usual[i]) == lint.Map:
			fields, _ := usual[i].(map[string]any)
			given, _ := item.Value.(map[string]any)
			fields = maps.Clone(fields)
			// An empty field may be printed, and still asks for nothing.
			maps.DeleteFunc(fields, func(_ string, value any) bool { return isBlank(value) })
			maps.Copy(fields, given)
			items[i] = fields
		default:
			items[i] = item.Value
		}
	}
	return items
}

func isPadding(item *lint.Override) bool { return item.Value == nil && item.Text == "" }
