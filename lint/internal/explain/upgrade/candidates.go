package upgrade

import (
	"cmp"
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A key is one that the new chart knows.
type key struct {
	path lint.Path
	// last are the words of its last step, and outer those of the others.
	last, outer []string
	// isNew says that the old chart does not have it.
	isNew bool
}

func keyAt(path lint.Path) key {
	k := key{path: path, last: words(path.Last().Key), outer: words(path.Parent().String())}
	if parent := words(path.Parent().Last().Key); len(parent) == 3 {
		// A podDisruptionBudget becomes a pdb.
		k.outer = append(k.outer, parent[0][:1]+parent[1][:1]+parent[2][:1])
	}
	return k
}

// maxDepth ends the keys of a template that includes itself.
const maxDepth = 8

// newKeys returns the keys that the new chart declares or reads.
func (c *Comparison) newKeys() (keys []key) {
	for queue := []lint.Path{nil}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		names, oldNames := c.after.chart.Keys(parent), c.before.chart.Keys(parent)
		for _, name := range append(names, c.after.presetsBeside(names)...) {
			if path := parent.Key(name); len(path) <= maxDepth && (name != "global" || len(parent) == 0) {
				k := keyAt(path)
				k.isNew = !slices.Contains(oldNames, name)
				keys, queue = append(keys, k), append(queue, path)
			}
		}
	}
	return keys
}

// presetsBeside returns the other keys of a ConfigMap that a map of values is
// printed to. A template that computes them mostly lets the map overrule them.
func (s *side) presetsBeside(names []string) (presets []string) {
	const enough = 3
	if len(names) < enough {
		return nil
	}
	for _, o := range s.output.All() {
		if o.Kind != "ConfigMap" {
			continue
		}
		data, _ := o.Get("data").(map[string]any)
		others := subtract(slices.Sorted(maps.Keys(data)), names)
		if len(data)-len(others) >= enough {
			presets = append(presets, others...)
		}
	}
	return presets
}

// templatesFor returns the new templates that may print the marks of an effect. It is nil for any.
func (s *search) templatesFor(e effect) (templates []string) {
	for _, m := range e.marks {
		heir := s.heirOf(m.object.ID)
		if heir == nil {
			return nil
		}
		templates = append(templates, heir.Template)
	}
	wasConfiguration := slices.ContainsFunc(e.marks, func(m mark) bool { return isConfiguration(m.object) })
	for _, o := range s.after.output.All() {
		if isConfiguration(o) || runsPods(o) && wasConfiguration {
			templates = append(templates, o.Template)
		}
	}
	return templates
}

func (s *side) mayReach(path lint.Path, templates []string) bool {
	if s.chart.SwitchesSubchart(path) || s.chart.UsageByOwnText().Exact().CanRead(path) {
		return true
	}
	if !s.chart.Usage().Exact().CanRead(path) {
		return s.Usage(path).Computed // A helper may be given its name as a string.
	}
	return templates == nil || slices.ContainsFunc(s.chart.Usage().Affected([]lint.Path{path}), func(name string) bool {
		return slices.Contains(templates, name)
	})
}

// candidates orders the keys by how much their names have of an old key, and of the places where its value went.
// One may come twice.
func (s *search) candidates(old lint.Path, e effect) (paths []lint.Path) {
	var labels, objects []string
	for _, m := range e.marks {
		if e.shows {
			labels = append(labels, words(cmp.Or(m.label, m.at[len(m.at)-1].Name))...)
		}
		if heir := s.heirOf(m.object.ID); heir != nil {
			objects = append(objects, words(heir.Name)...)
		}
	}
	labels, objects = distinct(labels), distinct(objects)

	type scored struct {
		path  lint.Path
		score float64
	}
	var all []scored
	// What the old chart passed on whole, such as the entries of annotations, keeps its keys.
	for end := len(old); end > 0; end-- {
		was := keyAt(old[:end])
		oldUsual, _ := was.path.In(s.before.chart.Defaults)
		for _, k := range s.keys() {
			if score := k.likeness(was, labels, objects); score > 0 {
				if s.sections[old[0]] == k.path[0] {
					score++
				}
				if usual, _ := k.path.In(s.after.chart.Defaults); k.isNew && oldUsual != nil && helm.Equal(usual, oldUsual) {
					score += 2
				}
				all = append(all, scored{slices.Concat(k.path, old[end:]), score})
			}
		}
		if slices.Contains(s.before.chart.Usage().Exact().Keys(old[:end-1]), old[end-1].Key) {
			break
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, candidate := range all {
		paths = append(paths, candidate.path)
	}
	return paths
}

// likeness weighs the last step most, since it says what a value is. The others say whose it is.
func (k key) likeness(old key, labels, objects []string) float64 {
	own, earlier := slices.Concat(k.outer, k.last), slices.Concat(old.outer, old.last)
	what := 3*share(old.last, own) + 2*share(k.last, slices.Concat(earlier, labels))
	if k.isNew {
		what++
	}
	if what == 0 && share(old.outer, own) == 0 {
		return 0
	}
	if k.path[0].Key == "global" && old.path[0].Key != "global" {
		what -= 2 // It mostly stands for a key of the chart's own, which is the one to name.
	}
	return what + 2*share(old.outer, own) + share(k.outer, slices.Concat(earlier, objects))
}
