package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helmvet/helmvet/lint"
)

// reshape suggests ways to say what a culprit says in the shape that the chart needs.
func reshape(p *lint.Pass, f *lint.Failure) []lint.Suggestion {
	o := f.Culprit
	var fixes []lint.Suggestion
	// JSON text that --set took for a string or a list.
	var decoded any
	if s, _ := o.Value.(string); json.Unmarshal([]byte(s), &decoded) != nil && isSetFlag(o) {
		_ = json.Unmarshal([]byte(o.Text), &decoded) // If it is no JSON either, decoded stays nil.
	}
	if lint.ShapeOf(decoded) == f.Need && !f.Need.IsScalar() {
		fixes = append(fixes, replace(o, decoded, "Give it as "+string(f.Need), true))
	}
	switch f.Need {
	case lint.String:
		return toString(o)
	case lint.Number, lint.Boolean:
		return toTyped(o, f.Need)
	case lint.List:
		return append(fixes, toList(p, o)...)
	case lint.Map:
		return append(fixes, toMap(p, o)...)
	default:
		return nil
	}
}

func toString(o *lint.Override) []lint.Suggestion {
	if o.Shape().IsScalar() {
		return []lint.Suggestion{
			replace(o, asWritten(o), "Make it a string", true),
			replace(o, strconv.Quote(asWritten(o)), "Make it a string, with quotes of its own for the template", true),
		}
	}
	// Any other key says something that would be lost.
	if inner := leaves(o); len(inner) == 1 && inner[0].Shape().IsScalar() && slices.Contains([]string{"", "name", "value", "secretName"}, inner[0].Path.Last().Key) {
		return []lint.Suggestion{replace(o, text(inner[0].Value), "Give only the value", false)}
	}
	return nil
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

func toMap(p *lint.Pass, o *lint.Override) []lint.Suggestion {
	const title = "Write it as a map"
	var fixes []lint.Suggestion
	if o.Path.Last().IsIndex && o.Shape().IsScalar() {
		if fields := fieldsIn([]any{o.Value}); fields != nil {
			fixes = append(fixes, replace(o, fields, title, false))
		}
		for _, key := range itemKeys(p, o.Path) {
			fixes = append(fixes, replace(o, asObjects([]any{o.Value}, key)[0], title, key == "name"))
		}
	}
	if on, ok := o.Value.(bool); ok && slices.Contains(p.Keys(o.Path), "enabled") {
		return []lint.Suggestion{replace(o, map[string]any{"enabled": on}, "Set its key enabled", false)}
	}
	items, isList := o.Value.([]any)
	if !isList {
		items, _ = listIn(textOf(o))
	}
	if entries := entriesIn(items); len(entries) > 0 {
		// Without a space, a colon may be part of one value, as in an image.
		certain := !strings.Contains(textOf(o), ":") || strings.Contains(textOf(o), ": ")
		fixes = append(fixes, replace(o, entries, title, certain), replace(o, map[string]any{"matchLabels": entries}, "Write it as a label selector", false))
	}
	return fixes
}

// fieldsIn reads items such as key=a, operator=Exists as one object, which
// always has a name or a key.
func fieldsIn(items []any) map[string]any {
	if fields := entriesIn(items); len(fields) == len(items) && (fields["name"] != nil || fields["key"] != nil) {
		return fields
	}
	return nil
}

// entriesIn reads items such as a=b, "a: b" or small maps as one map. It
// returns nil if one of them is anything else.
func entriesIn(items []any) map[string]any {
	entries := map[string]any{}
	for _, item := range items {
		if inner, ok := item.(map[string]any); ok {
			if name, named := inner["name"].(string); named && len(inner) == 2 && inner["value"] != nil {
				inner = map[string]any{name: inner["value"]}
			}
			maps.Copy(entries, inner)
			continue
		}
		key, value, ok := strings.Cut(text(item), ": ")
		if !ok {
			key, value, ok = strings.Cut(text(item), "=")
		}
		if !ok && strings.Count(text(item), ":") == 1 && !strings.Contains(text(item), ":/") {
			key, value, ok = strings.Cut(text(item), ":")
		}
		if !ok || key == "" || strings.Contains(value, "\n") {
			return nil
		}
		key, _ = unquote(key)
		entries[key], _ = unquote(value)
	}
	return entries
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
