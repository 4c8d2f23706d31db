package rules

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func toList(p *lint.Pass, o *lint.Override) []lint.Suggestion {
	const title = "Write it as a list"
	var fixes []lint.Suggestion
	switch value := o.Value.(type) {
	case nil:
	case map[string]any:
		var pairs []any
		for _, child := range o.Children {
			pairs = append(pairs, child.Path.Last().Key+"="+textOf(child))
		}
		// The fields of one item have names in camel case; variables have not.
		wrapped := replace(o, []any{value}, "Make it the one item of a list", false)
		if slices.ContainsFunc(o.Children, func(child *lint.Override) bool { return !child.Shape().IsScalar() }) ||
			value["name"] != nil {
			return []lint.Suggestion{wrapped}
		}
		return []lint.Suggestion{
			replace(o, asObjects(pairs, "name"), "Write it as a list of name and value", false),
			wrapped, replace(o, pairs, title, false), replace(o, asObjects(pairs, "key"), title, false),
		}
	case []any:
		return toItems(p, o, value)
	default:
		lists := readings[[]any](p, textOf(o))
		for _, items := range lists {
			fixes = append(fixes, replace(o, items, title, false))
		}
		if len(lists) > 0 {
			for _, key := range itemKeys(p, o.Path.Index(0)) {
				fixes = append(fixes, replace(o, asObjects(lists[0], key), title, false))
			}
		}
	}
	return fixes
}

// toItems turns each scalar of a list into a map.
func toItems(p *lint.Pass, list *lint.Override, items []any) []lint.Suggestion {
	var fixes []lint.Suggestion
	if fields := fieldsIn(p, items); fields != nil {
		fixes = append(fixes, replace(list, []any{fields}, "Write them as the fields of one item", false))
	}
	for _, key := range itemKeys(p, list.Path.Index(0)) {
		objects := asObjects(items, key)
		fix := replace(list, objects, "Write each item as a map", false)
		if list.Syntax == lint.YAML {
			// Item by item, which keeps the comments between them.
			fix.Changes = nil
			for i, item := range list.Children {
				fix.Changes = append(fix.Changes, lint.Change{Override: item, Value: objects[i]})
			}
		}
		fixes = append(fixes, fix)
	}
	return fixes
}

// itemKeys returns the keys under which a bare text may belong in a list item.
func itemKeys(p *lint.Pass, item lint.Path) []string {
	known := p.Keys(item)
	if len(known) == 0 {
		return []string{"name", "key"}
	}
	return slices.DeleteFunc([]string{"name", "host", "path", "secretName", "key"}, func(key string) bool {
		return !slices.Contains(known, key)
	})
}

func asObjects(items []any, key string) []any {
	objects := make([]any, len(items))
	for i, item := range items {
		objects[i] = map[string]any{key: item}
		if name, value, ok := strings.Cut(text(item), "="); ok && (key == "name" || key == "key") {
			objects[i] = map[string]any{key: name, "value": value}
		}
	}
	return objects
}
