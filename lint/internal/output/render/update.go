package render

import (
	"maps"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Update is Render for overrides that differ little from those of an earlier
// result with the same scope. It runs only the templates that can read what
// changed, and takes the rest from that result.
func (r *Renderer) Update(earlier *Result, overrides map[string]any, scope Scope) *Result {
	if earlier == nil || earlier.Files == nil || !slices.Equal(earlier.blank, scope.Blank) {
		return r.Render(overrides, scope)
	}
	if scope.Only = r.Affected(earlier.overrides, overrides); scope.Only == nil {
		return r.Render(overrides, scope)
	}
	result := r.Render(overrides, scope)
	if result.Files == nil {
		scope.Only = nil
		return r.Render(overrides, scope)
	}
	for _, document := range earlier.Documents {
		if _, again := result.Files[document.Template]; !again {
			result.Documents = append(result.Documents, document)
		}
	}
	files := maps.Clone(earlier.Files)
	maps.Copy(files, result.Files)
	result.Files = files
	result.collectFailures()
	return result
}

// Affected returns the Scope.Only for the templates that a change of overrides
// can affect. It is nil if that may be any, and also if it seems to be none:
// callers render to find out whether that is true.
func (r *Renderer) Affected(before, after map[string]any) (only []string) {
	var changed []lint.Path
	byText := r.Chart.UsageByText([]any{before, after})
	for _, path := range r.changedPaths(nil, before, after) {
		_, stays := path.In(after)
		switch {
		case r.Chart.SwitchesSubchart(path) || byText.CanRead(path) || r.Chart.UsageByOwnText().CanRead(path):
			return nil
		case r.Chart.Usage().Exact().CanRead(path):
			changed = append(changed, path)
		case stays || r.Chart.Usage().ReadsAll() || r.Chart.Usage().CanRead(path):
			return nil
		}
		// Otherwise a key that nothing can read is gone, as after it was renamed.
	}
	for _, template := range r.Chart.Usage().Affected(changed) {
		only = append(only, r.Chart.Templates.Needs(template)...)
	}
	return only
}

// changedPaths returns the outermost paths at which templates see a difference.
func (r *Renderer) changedPaths(path lint.Path, before, after map[string]any) (changed []lint.Path) {
	for _, key := range helm.KeysOf(before, after) {
		old, had := before[key]
		now, has := after[key]
		if had == has && reflect.DeepEqual(old, now) {
			continue
		}
		// A map that is never empty looks the same from outside.
		usual, _ := path.Key(key).In(r.Chart.Defaults)
		defaults, _ := usual.(map[string]any)
		isFilled := func(entries map[string]any, isSet bool) bool {
			if !isSet {
				return len(defaults) > 0
			}
			return len(entries) > 0 && !slices.Contains(slices.Collect(maps.Values(entries)), nil)
		}
		oldMap, _ := old.(map[string]any)
		newMap, _ := now.(map[string]any)
		if isFilled(oldMap, had) && isFilled(newMap, has) {
			changed = append(changed, r.changedPaths(path.Key(key), oldMap, newMap)...)
		} else {
			changed = append(changed, path.Key(key))
		}
	}
	return changed
}
