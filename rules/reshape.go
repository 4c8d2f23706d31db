package rules

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
)

// reshape suggests ways to say what a culprit says in the shape that the chart needs.
func reshape(p *lint.Pass, o *lint.Override, need lint.Shape) []lint.Suggestion {
	switch need {
	case lint.String:
		return toString(o)
	case lint.Number, lint.Boolean:
		return toTyped(o, need)
	case lint.List:
		return toList(p, o)
	case lint.Map:
		return toMap(p, o)
	default:
		return nil
	}
}

// maxReadings is the number of readings of one text that are suggested.
const maxReadings = 3

// readings returns the lists, or the maps, that a text may be meant as.
func readings[T []any | map[string]any](p *lint.Pass, s string) (found []T) {
	for _, reading := range p.Readings(s) {
		if value, ok := reading.(T); ok && len(found) < maxReadings {
			found = append(found, value)
		}
	}
	return found
}

func toString(o *lint.Override) []lint.Suggestion {
	if json.Valid([]byte(o.Text)) && len(o.Children) > 0 {
		return []lint.Suggestion{replace(o, o.Text, "Put it in quotes, as JSON text", false)}
	}
	if o.Shape().IsScalar() {
		fixes := []lint.Suggestion{
			replace(o, asWritten(o), "Make it a string", true),
			replace(o, strconv.Quote(asWritten(o)), "Make it a string, with quotes of its own for the template", true),
		}
		// These two do not hold where they make a volume of eight bytes.
		return append(fixes, write(o, withUnit(o), false)...)
	}
	// Any other key says something that would be lost.
	var fixes []lint.Suggestion
	if inner := leaves(o); len(inner) == 1 && inner[0].Shape().IsScalar() &&
		slices.Contains([]string{"", "name", "value", "secretName"}, inner[0].Path.Last().Key) {
		fixes = append(fixes, replace(o, text(inner[0].Value), "Give only the value", false))
	}
	if lines, err := yaml.Marshal(o.Value); err == nil && o.Syntax == lint.YAML && strings.Contains(o.Text, "\n") {
		fixes = append(fixes, replace(o, string(lines), "Write | after the key, which makes one text of the lines", false))
	}
	return fixes
}

func toTyped(o *lint.Override, need lint.Shape) []lint.Suggestion {
	title := "Make it " + string(need)
	switch value := o.Value.(type) {
	case int64:
		return []lint.Suggestion{replace(o, float64(value), "Give it as JSON, which makes it a float", true)}
	case string:
		value, _ = unquote(value)
		if on, ok := truthOf(value); ok && need == lint.Boolean {
			return []lint.Suggestion{replace(o, on, title, true)}
		}
		if duration, err := time.ParseDuration(value); err == nil && strings.HasSuffix(o.Path.Last().Key, "Seconds") {
			value = literal(duration.Seconds())
		}
		if mode, err := strconv.ParseInt(value, 8, 64); err == nil && strings.HasPrefix(value, "0") && isFileMode(o) {
			value = literal(mode)
		}
		var number json.Number
		if json.Unmarshal([]byte(value), &number) != nil || need != lint.Number {
			return nil
		}
		if integer, err := number.Int64(); err == nil && isSetFlag(o) {
			return []lint.Suggestion{replace(o, integer, title, true)}
		}
		if float, err := number.Float64(); err == nil {
			return []lint.Suggestion{replace(o, float, title, true)}
		}
	}
	return nil
}

func isFileMode(o *lint.Override) bool {
	return strings.HasSuffix(strings.ToLower(o.Path.Last().Key), "mode")
}

// truthOf reads the words that people use for booleans.
func truthOf(word string) (on, ok bool) {
	word = strings.ToLower(word)
	on = slices.Contains([]string{"true", "yes", "on"}, word)
	return on, on || slices.Contains([]string{"false", "no", "off"}, word)
}

// text returns a string as it is, and any other scalar as a message would spell it.
func text(value any) string {
	if s, ok := value.(string); ok {
		return s
	}
	return literal(value)
}

func textOf(o *lint.Override) string {
	if s, ok := o.Value.(string); ok {
		return s
	}
	return asWritten(o)
}
