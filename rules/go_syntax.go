package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/helmvet/helmvet/lint"
)

func goSyntax(p *lint.Pass) {
	printsVerbs := p.Prints("%!s(")
	for o := range p.Overrides {
		switch shape := o.Shape(); {
		case shape.IsScalar() && !printsVerbs, p.RepeatsDefault(o), !p.Usage(o.Path).Direct:
		case shape == lint.List && printsIndexes(p, o):
			p.Report(lint.Diagnostic{
				Override: o, Fixes: toMap(p, o),
				Message: fmt.Sprintf("%s is a list, but the chart needs a map: it prints the list's indexes as names", o.Path),
			})
		case len(o.Children) > 0, shape == lint.Null:
			reportGoText(p, o, fmt.Sprint(o.Value))
		case shape.IsScalar():
			reportGoText(p, o, fmt.Sprintf("%%!s(%T=%[1]v)", o.Value))
		}
	}
}

// reportGoText reports an override if the output holds it as Go prints it.
func reportGoText(p *lint.Pass, o *lint.Override, goText string) {
	if o.Value == nil && p.Prints("%!s(<nil>)") {
		goText = "%!s(<nil>)"
	}
	if !p.Prints(goText) {
		return
	}
	change, reaches := reachesText(try(p, o, probe), goText, probe)
	// In an embedded file, [a] is a list of one in most languages.
	if !reaches || o.Shape() == lint.List && len(o.Children) == 1 && isInFile(change) {
		return
	}
	looks := cmp.Or(map[lint.Shape]string{lint.Map: "map[…]", lint.List: "[… …]", lint.Null: "<nil>"}[o.Shape()], "%!s(…)")
	d := lint.Diagnostic{
		Override: o, Fixes: toString(o),
		Message: fmt.Sprintf("%s is %s, but the chart needs a string, so %s gets the text %s", o.Path, describe(o), change.Object, looks),
	}
	if len(o.Children) > 0 && defaultShape(p, o.Path) == o.Shape() {
		d.Fixes, d.Help = nil, "the template needs toJson, toYaml or join"
		d.Message = fmt.Sprintf("%s is %s like its default, but the template prints it as the text %s in %s", o.Path, o.Shape(), looks, change.Object)
	}
	if changes := flatten(o); changes != nil && isFreeForm(p, o.Path.Parent()) && !json.Valid([]byte(o.Text)) {
		d.Fixes = []lint.Suggestion{{Title: "Write it as one key with dots", Safe: isImplied(o), Changes: changes}}
	}
	p.Report(d)
}

// isFreeForm reports whether a map takes keys of the user's choosing.
func isFreeForm(p *lint.Pass, path lint.Path) bool { return p.Usage(path.Key("any key at all")).Read }

// printsIndexes reports whether a list acts as a map from its indexes, and those show.
func printsIndexes(p *lint.Pass, list *lint.Override) bool {
	if defaultShape(p, list.Path) != lint.Map || len(list.Children) == 0 {
		return false
	}
	keyed := func(prefix string) lint.Effect {
		entries := map[string]any{}
		for i, item := range list.Children {
			entries[prefix+strconv.Itoa(i)] = item.Value
		}
		return try(p, list, entries)
	}
	return keyed("").None() && len(keyed("k").Fields) > 0
}
