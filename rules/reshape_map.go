package rules

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func toMap(p *lint.Pass, o *lint.Override) []lint.Suggestion {
	const title = "Write it as a map"
	var fixes []lint.Suggestion
	if o.Path.Last().IsIndex && o.Shape().IsScalar() {
		if fields := fieldsIn(p, []any{o.Value}); fields != nil {
			fixes = append(fixes, replace(o, fields, title, false))
		}
		for _, key := range itemKeys(p, o.Path) {
			fixes = append(fixes, replace(o, asObjects([]any{o.Value}, key)[0], title, false))
		}
	}
	if on, ok := o.Value.(bool); ok && slices.Contains(p.Keys(o.Path), "enabled") {
		return []lint.Suggestion{replace(o, map[string]any{"enabled": on}, "Set its key enabled", false)}
	}
	items, isList := o.Value.([]any)
	if !isList {
		items = []any{textOf(o)}
	}
	if entries := entriesIn(p, items); len(entries) > 0 {
		fixes = append(fixes, replace(o, entries, title, false),
			replace(o, map[string]any{"matchLabels": entries}, "Write it as a label selector", false))
	}
	return fixes
}

// fieldsIn reads items such as key=a, operator=Exists as one object, which
// always has a name or a key.
func fieldsIn(p *lint.Pass, items []any) map[string]any {
	if fields := entriesIn(p, items); fields["name"] != nil || fields["key"] != nil {
		return fields
	}
	return nil
}

// entriesIn reads items such as a=b, "a: b" or {a: b} as one map. It
// returns nil if one of them is anything else.
func entriesIn(p *lint.Pass, items []any) map[string]any {
	entries := map[string]any{}
	for _, item := range items {
		var found map[string]any
		if fields, isMap := item.(map[string]any); isMap {
			found = entryIn(fields)
		} else if read := readings[map[string]any](p, text(item)); len(read) > 0 {
			found = read[0]
			for key, value := range found {
				if lint.ShapeOf(value).IsScalar() {
					found[key] = text(value) // It was part of a string.
				}
			}
		}
		if len(found) == 0 {
			return nil
		}
		maps.Copy(entries, found)
	}
	if len(entries) < len(items) {
		return nil // Two items have one key, and one of them would be lost.
	}
	return entries
}

// entryIn reads a list item as one entry of a map. It returns nil for an object
// with fields of its own, such as {name: data, mountPath: /data}.
func entryIn(fields map[string]any) map[string]any {
	name, isNamed := fields["name"].(string)
	switch {
	case isNamed && len(fields) == 2 && fields["value"] != nil:
		return map[string]any{name: fields["value"]}
	case len(fields) == 1 && !isNamed:
		return fields
	}
	return nil
}
