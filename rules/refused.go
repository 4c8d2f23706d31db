package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// refusedByAPI explains a failure of the API's that has a culprit.
func refusedByAPI(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	d.AtKey = f.Code == lint.BadKey && o.Path.Last() == f.Field.Last()
	d.Message = fmt.Sprintf("%s is %s, which Kubernetes refuses: %s", o.Path, describe(o), reason(f))
	if !o.Shape().IsScalar() || d.AtKey || strings.Contains(text(o.Value), "\n") {
		d.Message = fmt.Sprintf("Kubernetes refuses %s: %s", o.Path, reason(f))
	}
	key := o.Path.Last().Key
	switch clean := cleanKey(key); {
	case clean != key && clean != "":
		d.AtKey, d.Fixes = true, []lint.Suggestion{rename(o, clean)}
	case !d.AtKey && o.Shape().IsScalar() && !o.Secret:
		d.Fixes = corrections(p, f, o)
	}
	if f.Code == lint.NotFound && len(f.Choices) > 0 {
		d.Help = "the pod has the volumes " + strings.Join(f.Choices, ", ")
	}
	usual, _ := defaultAt(p, o.Path.Parent()).(map[string]any)
	_, hasOwn := usual[key]
	hasOther := len(usual) > 1 || len(usual) == 1 && !hasOwn
	if f.Code == lint.Conflict && hasOther && len(f.Involved) == 0 {
		other := "the other key"
		if _, isDefault := usual[f.Field.Last().Key]; isDefault && f.Field.Last().Key != key {
			other = o.Path.Parent().Key(f.Field.Last().Key).String()
		}
		d.AtKey, d.Help = !o.Shape().IsScalar(), "maps merge with the chart's defaults; set "+other+" to null"
	}
	return d
}
