package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// maxChoicesNamed is the number of choices past which a list of them is no help.
const maxChoicesNamed = 8

// describe says what Helm made of an override: "the number 1.1", "a list".
func describe(o *lint.Override) string {
	s, _ := o.Value.(string)
	if o.Secret || o.Unknown || !o.Shape().IsScalar() || len(s) > 40 || strings.Contains(s, "\n") {
		return string(o.Shape())
	}
	described := "the " + strings.TrimPrefix(string(o.Shape()), "a ") + " " + literal(o.Value)
	if o.Shape() != lint.String && !strings.EqualFold(asWritten(o), literal(o.Value)) {
		described += " (written " + asWritten(o) + ")"
	}
	return described
}

// literal spells a scalar for a message.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// shown returns a text that is derived from an override, unless that is a secret.
func shown(o *lint.Override, text string) string {
	if o.Secret {
		return "***"
	}
	return text
}

// field names the place of a failure in its manifest: "env.value in the Deployment".
// The last two keys say enough, and leave out indexes, which the user cannot see.
func field(f *lint.Failure) string {
	keys := slices.DeleteFunc(slices.Clone(f.Field), func(step lint.Step) bool { return step.IsIndex })
	name := dotted(keys[max(len(keys)-2, 0):])
	if f.Field.Last().IsIndex {
		name = "each item of " + name
	}
	switch {
	case f.Kind == "":
		return name
	case name == "":
		return "the " + f.Kind
	// A fault of the chart is one finding, under whichever names its releases have.
	case f.Culprit == nil || f.Name == "" || name == "metadata.name":
		return name + " in the " + f.Kind
	}
	return name + " in " + f.Kind + "/" + f.Name
}

// dotted joins some keys with dots, and escapes nothing.
func dotted(steps lint.Path) string {
	var keys []string
	for _, step := range steps {
		keys = append(keys, step.Key)
	}
	return strings.Join(keys, ".")
}

// reason says in one clause why a failure stops the deploy.
func reason(f *lint.Failure) string {
	switch f.Stage {
	case lint.Decoding, lint.Validation:
		return demand(f)
	case lint.UnknownField:
		return "Kubernetes knows no field " + field(f)
	case lint.Parsing:
		return "the rendered YAML does not parse"
	default:
		const most = 300
		cause := []rune(strings.Join(strings.Fields(f.Cause), " "))
		if len(cause) > most {
			return string(cause[:most]) + "…"
		}
		return string(cause)
	}
}

// goesOn matches the API's words where they go on from the name of a field.
var goesOn = regexp.MustCompile(`^(must|may|should|cannot|is|has|does) `)

// demand says what the API asks of a field.
func demand(f *lint.Failure) string {
	switch {
	case f.Cause == "":
		return field(f) + " must be " + f.Want
	case f.Code == lint.Dangling || f.Code == lint.Unusable:
		return f.Cause
	case goesOn.MatchString(f.Cause):
		return field(f) + " " + f.Cause
	}
	return field(f) + " is not valid (" + f.Cause + ")"
}

// notTheYAML is the message for a failure that comes of text which the chart takes for YAML.
func notTheYAML(f *lint.Failure) string {
	why := reason(f)
	// Helm's fromYaml does not fail, but returns its error under this key.
	if f.Stage == lint.UnknownField && f.Field.Last().Key == "Error" {
		why = "it does not parse as a map"
	}
	return fmt.Sprintf("the chart takes %s for YAML, and it is not the YAML that it needs: %s", f.Culprit.Path, why)
}

// joinAnd joins words as in "a, b and c".
func joinAnd(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// oneOf joins up to three alternatives.
func oneOf(paths []lint.Path) string {
	var names []string
	for _, path := range paths[:min(len(paths), 3)] {
		names = append(names, path.String())
	}
	return strings.Join(names, " or ")
}
