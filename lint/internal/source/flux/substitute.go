package flux

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// substitute returns an object as it is after postBuild.
//
// Flux has kustomize print the object, replaces variables in that text and
// parses it again. A value has no line breaks, so each scalar can be done alone.
func (v *variables) substitute(object *manifest.Value) *manifest.Value {
	const exemption = kustomizeGroup + "/substitute"
	isExempt := func(field string) bool { return object.Get("metadata", field, exemption).String() == "disabled" }
	if mayRun := v.enabled || v.open; !mayRun || isExempt("labels") || isExempt("annotations") {
		return object
	}
	inlineValues := lint.Path{}.Key("spec").Key("values")
	return object.Rewrite(func(path lint.Path, scalar *manifest.Value) *manifest.Value {
		if !strings.Contains(scalar.String(), "${") && !strings.Contains(scalar.String(), "$$") {
			return scalar
		}
		var key lint.Path
		if path.Within(inlineValues) {
			key = path[len(inlineValues):]
		}
		content := v.expand(scalar.Text(), key)
		if content.IsUnknown() || isPrintedInQuotes(scalar) {
			return manifest.String(content)
		}
		// The path of a key is that of its map.
		own, _ := path.In(object.Data())
		return v.parseAgain(scalar, content, key, lint.ShapeOf(own) == lint.String && path.Last().IsIndex)
	})
}

// isPrintedInQuotes reports whether a string stays one, whatever is put into its printed form.
func isPrintedInQuotes(scalar *manifest.Value) bool {
	printed, _ := yaml.Marshal(scalar.String())
	return strings.ContainsAny(string(printed[:min(len(printed), 1)]), `"'|`)
}

// parseAgain reads what substitution made of a scalar that kustomize prints without quotes.
func (v *variables) parseAgain(scalar *manifest.Value, content text.Text, key lint.Path, isItem bool) *manifest.Value {
	before := "key: "
	if isItem {
		before = "key:\n- "
	}
	document, broken := manifest.First(manifest.Parse(text.Concat(text.Plain(before), content)))
	if broken != nil || document == nil {
		p := problem.Invalid(scalar.Place(), "Flux cannot parse the object after it has substituted this, since kustomize prints it without quotes")
		p.Key, p.Help = key, `put quotes inside the variable's value, as in NAME: '"*.example.com"'`
		v.problems = append(v.problems, *p)
		return manifest.String(text.Unknown(scalar.Place()))
	}
	parsed := document.Get("key")
	if isItem {
		parsed = parsed.Items()[0]
	}
	if parsed.Shape() == lint.String && parsed.String() == content.String() {
		return manifest.String(content)
	}
	at := scalar.Place()
	at.Trail = slices.Concat(at.Trail, content.Place().Trail)
	if node := scalar.Written(); node != nil && node.Style != yamlpos.Plain && parsed.Shape() != lint.String {
		at.Trail = append(at.Trail, text.Stop{Span: at.Span, Message: fmt.Sprintf(
			"kustomize drops these quotes, so Flux reads %s; to keep a string, put quotes inside the variable's value", parsed.Shape())})
	}
	return parsed.Rewrite(func(_ lint.Path, part *manifest.Value) *manifest.Value { return part.At(at) })
}

// expand replaces the expressions in a string that is the value of key, if any.
func (v *variables) expand(written text.Text, key lint.Path) text.Text {
	s, expanded := written.String(), text.Splice{Source: written}
	if strings.HasPrefix(s, "${") && expressionLength(s) == len(s) {
		return v.evaluate(written, key) // The whole value comes from the variable.
	}
	for at := 0; at < len(s); at++ {
		switch {
		case strings.HasPrefix(s[at:], "$$"):
			at++
			expanded.Replace(text.Range{Start: at, End: at + 1}, text.Text{})
		case strings.HasPrefix(s[at:], "${"):
			end := at + expressionLength(s[at:])
			expanded.Replace(text.Range{Start: at, End: end}, v.evaluate(written.Slice(at, end), key))
			at = end - 1
		}
	}
	return expanded.Text()
}

// expressionLength returns the length of the ${…} that starts s.
func expressionLength(s string) int {
	depth := 0
	for at := range len(s) {
		if strings.HasPrefix(s[at:], "${") {
			depth++
		} else if s[at] == '}' {
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(s)
}

func (v *variables) evaluate(expression text.Text, key lint.Path) text.Text {
	use := expression.Place()
	var last variable
	var lastName string
	var isDefined, isUnknown bool
	value, err := eval(expression.String(), func(name string) (string, bool) {
		lastName = name
		last, isDefined = v.defined[name]
		isUnknown = isUnknown || last.IsUnknown() || !isDefined && v.open
		if last.isSecret {
			v.secrets = append(v.secrets, last.Text)
		}
		return last.String(), isDefined || v.open
	})
	if last.isSecret && !isUnknown {
		v.secrets = append(v.secrets, text.Plain(value))
	}
	switch {
	case err != nil && v.enabled && lastName != "" && !isDefined && !v.open:
		p := problem.Problem{
			Rule: rule.FluxUndefinedVariable, Key: key, At: use,
			Message: fmt.Sprintf("the variable %s is not defined, so Flux fails the build", lastName),
			Help:    "define it, give it a default as in ${NAME:=default}, or write $${NAME} to keep the text",
			Related: []problem.Related{{Message: "the variables come from here", At: v.at}},
		}
		if !v.isStrict {
			p.Severity, p.Message = lint.Warning, p.Message+" from 2.9 on, and before that leaves it empty"
		}
		v.problems = append(v.problems, p)
	case err != nil && v.enabled:
		p := problem.Invalid(use, "Flux takes this for a variable, and cannot substitute it: %v", err)
		p.Key, p.Help = key, "write $${ to keep the text"
		p.Fixes = problem.FixIn(expression, text.Range{}, "$", "Double the dollar sign", false)
		v.problems = append(v.problems, *p)
	case err != nil || isUnknown:
	case !isDefined:
		return text.Computed(value, use)
	case value == last.String() && value != "" && !manifest.LooksTyped(value):
		return last.Via(text.Stop{Span: use.Span, Message: "Flux substitutes it here"})
	default:
		// Whether a number is right depends on where it is used.
		return text.Computed(value, use).Via(text.Stop{Span: last.Place().Span, Message: lastName + " is set here"})
	}
	return text.Unknown(use)
}

// eval calls Flux's own evaluator, which panics on a substring of negative length.
func eval(expression string, lookUp func(string) (string, bool)) (value string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return envsubst.Eval(expression, lookUp)
}
