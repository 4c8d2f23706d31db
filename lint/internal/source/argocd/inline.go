package argocd

import (
	"fmt"
	"reflect"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// addInlineValues adds valuesObject or else values. They are never merged.
func (r *reader) addInlineValues(helm *manifest.Value) {
	asText, asObject := helm.Field("values"), helm.Field("valuesObject")
	if shape := asText.Value.Shape(); shape != lint.Null && shape != lint.String {
		r.refuseField(asText, "a string of YAML", "valuesObject", shape == lint.Map && asObject.Key == nil)
		return
	}
	switch shape := asObject.Value.Shape(); {
	case shape == lint.Map:
		r.AddYAML(r.afterRenderer(asObject.Value).YAML())
		r.reportDiscarded(asText.Value, asObject)
	case shape != lint.Null:
		r.refuseField(asObject, "a map", "values", shape == lint.String && asText.Key == nil)
	case asText.Value.String() != "":
		r.AddYAML(asText.Value.Text())
	}
}

// afterRenderer returns valuesObject as the renderer of an ApplicationSet leaves it.
func (r *reader) afterRenderer(object *manifest.Value) *manifest.Value {
	if !r.isRendered {
		return object
	}
	object.Walk(func(path lint.Path, field manifest.Field) {
		if field.Value.IsNull() && !field.Value.IsBlank() {
			r.Lost = append(r.Lost, release.Lost{
				Key: path, At: field.Value.Place(), Why: "an ApplicationSet drops a null from valuesObject",
				Help: "write the values as text under `values`, or in a values file",
			})
		}
	})
	return object.WithoutNulls()
}

// refuseField reports inline values of the wrong type, which may suit the other field.
func (r *reader) refuseField(field manifest.Field, wanted, other string, suitsOther bool) {
	p := problem.Invalid(field.Key.Place(), "%s is %s, but an Application takes %s here", field.Key, field.Value.Shape(), wanted)
	if !suitsOther {
		r.GiveUp(p)
		return
	}
	key := field.Key.Text()
	p.Fixes = problem.FixIn(key, key.All(), other, "Rename it to "+other, true)
	r.Report(p)
	if field.Value.Shape() == lint.String {
		r.AddYAML(field.Value.Text())
	} else {
		r.AddYAML(field.Value.YAML())
	}
}

func (r *reader) reportDiscarded(discarded *manifest.Value, kept manifest.Field) {
	document, broken := manifest.First(manifest.Parse(discarded.Text()))
	if document == nil && broken == nil {
		return
	}
	p := problem.Problem{
		Rule: rule.ArgoCDDiscardedValues, At: discarded.Place(),
		Message: "Argo CD discards all of `values`, since `valuesObject` is present",
		Help:    "move these values into valuesObject",
		Related: []problem.Related{{Message: "only these values apply", At: kept.Key.Place().Span}},
	}
	if broken == nil {
		p.Severity = lint.Info // unless something is lost
	}
	document.Walk(func(path lint.Path, field manifest.Field) {
		other, isKept := path.In(kept.Value.Data())
		isRepeated := isKept && reflect.DeepEqual(field.Value.Data(), other)
		if p.Key == nil && len(field.Value.Fields()) == 0 && !isRepeated {
			p.Severity, p.Key, p.At = "", path, field.Key.Place()
			p.Message = fmt.Sprintf("%s is never set from here: %s", path, p.Message)
		}
	})
	// The discarded text reaches no layer, so nothing else would see its secrets.
	r.Secrets = append(r.Secrets, values.Merge([]values.Layer{{Syntax: lint.YAML, Text: discarded.Text()}}).Secrets...)
	r.Report(&p)
}
