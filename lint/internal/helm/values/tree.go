package values

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Find returns the override at path, or nil.
func Find(root *lint.Override, path lint.Path) *lint.Override {
	if o := Nearest(root, path); len(o.Path) == len(path) {
		return o
	}
	return nil
}

// Nearest returns the deepest override on the way to path, which may be root.
func Nearest(root *lint.Override, path lint.Path) *lint.Override {
	for _, step := range path {
		i := slices.IndexFunc(root.Children, func(child *lint.Override) bool { return child.Path.Last() == step })
		if i < 0 {
			break
		}
		root = root.Children[i]
	}
	return root
}

// With returns values with another value at a path that starts with a key.
// Like Without, it copies only the maps and lists along the path.
func With(values map[string]any, path lint.Path, value any) map[string]any {
	changed, _ := WithInside(values, path, value).(map[string]any)
	return changed
}

// WithInside is With for any value and any path.
func WithInside(container any, path lint.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if step.IsIndex {
		old, _ := container.([]any)
		list := make([]any, max(len(old), step.Index+1))
		copy(list, old)
		list[step.Index] = WithInside(list[step.Index], path[1:], value)
		return list
	}
	old, _ := container.(map[string]any)
	changed := make(map[string]any, len(old)+1)
	maps.Copy(changed, old)
	changed[step.Key] = WithInside(old[step.Key], path[1:], value)
	return changed
}

// Without returns values as if the user had not written path: a map or list
// that held nothing else goes with it.
func Without(values map[string]any, path lint.Path) map[string]any {
	if _, ok := path.In(values); !ok || len(path) == 0 {
		return values
	}
	var rest any
	switch container, _ := path.Parent().In(values); container := container.(type) {
	case []any:
		i := path.Last().Index
		rest = slices.Concat(container[:i], container[i+1:])
	case map[string]any:
		clone := maps.Clone(container)
		delete(clone, path.Last().Key)
		rest = clone
	}
	if helm.IsEmpty(rest) && len(path) > 1 {
		return Without(values, path.Parent())
	}
	return With(values, path.Parent(), rest)
}

// Changed returns values after changes.
func Changed(values map[string]any, changes ...lint.Change) map[string]any {
	for _, change := range changes {
		switch o := change.Override; {
		case change.Removes:
			values = Without(values, o.Path)
		case o == nil || change.MoveTo == nil:
			values = With(values, change.Path(), change.Value)
			for _, absorbed := range change.Absorbs {
				if !change.Path().Within(absorbed.Path) {
					values = Without(values, absorbed.Path)
				}
			}
		case change.Keeps:
			values = With(values, change.MoveTo, Moved(values, change))
		case change.MoveTo.Meets(o.Path):
			values = With(Without(values, o.Path), change.MoveTo, Moved(nil, change))
		default:
			// The new path may lead through the same list item, which must not vanish meanwhile.
			values = Without(With(values, change.MoveTo, Moved(values, change)), o.Path)
		}
	}
	return values
}

// Shows reports whether values have what some changes set. A map may have more entries.
func Shows(values map[string]any, changes []lint.Change) bool {
	return !slices.ContainsFunc(changes, func(change lint.Change) bool {
		found, _ := change.Path().In(values)
		return !helm.Equal(helm.Overlaid(found, change.Value), found)
	})
}

// Moved returns the value at the target of a move, where two maps merge.
func Moved(values any, change lint.Change) any {
	if change.Value != nil {
		return change.Value
	}
	existing, _ := change.MoveTo.In(values)
	return helm.Overlaid(existing, change.Override.Value)
}

// Differences returns the innermost paths at which two sets of values differ.
func Differences(at lint.Path, before, after any) (paths []lint.Path) {
	old, wasMap := before.(map[string]any)
	entries, isMap := after.(map[string]any)
	areMaps := (wasMap || before == nil) && (isMap || after == nil)
	if !areMaps || len(old)+len(entries) == 0 {
		if helm.Equal(before, after) {
			return nil
		}
		return []lint.Path{at}
	}
	for _, key := range helm.KeysOf(old, entries) {
		was, had := old[key]
		is, has := entries[key]
		if wasNull, isNull := had && was == nil, has && is == nil; wasNull != isNull {
			paths = append(paths, at.Key(key)) // A null is an override too.
		} else {
			paths = append(paths, Differences(at.Key(key), was, is)...)
		}
	}
	return paths
}

// Varied returns a value of the same shape in which every part is different.
func Varied(value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case float64:
		return value + 1
	case int64:
		return value + 1
	case string:
		return value + "x"
	case []any:
		var items []any
		for _, item := range value {
			items = append(items, Varied(item))
		}
		if len(items) == 0 {
			return []any{"x"}
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, item := range value {
			entries[key] = Varied(item)
		}
		if len(entries) == 0 {
			entries["helmvet"] = "x"
		}
		return entries
	}
	return "x"
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const marked = `<[\w .-]+>|\$\{[^}]+\}|\$\(\w+\)|#\{[^}]+\}|^\$[A-Z_]+$|__[A-Z]\w*__|^[%@]+\w+[%@]+$|\{\{ *[A-Z_]+ *\}\}`
	const worded = `change.?me|replace.?(me|this|with|by)|(to|will).be.(set|filled|replaced|overr)|fill.?(me|in)|(set|defined|overridden|provided).(this|me|by|at|in|via)\b|` +
		`(set|defined|overridden).(this|me|by|at|in)_|placeholder|^(todo|tbd|fixme|x{3,}|override.?me|required|redacted)$|your[-_ ]`
	return regexp.MustCompile(marked + `|(?i:` + worded + `)`)
})

// IsPlaceholder reports whether a value looks like one that is replaced before
// a deploy: <domain>, ${TAG}, CHANGE_ME.
func IsPlaceholder(value any) bool {
	s, _ := value.(string)
	return placeholder().MatchString(s)
}
