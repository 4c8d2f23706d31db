package helm

import (
	"slices"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// An Instance is a chart as Helm renders it with certain subcharts switched on:
// aliases applied, the other subcharts removed, values imported.
type Instance struct {
	Chart
	withoutOverrides func() (map[string]any, error)
}

// Instance returns the instance for overrides, of which only the conditions
// and tags of subcharts matter.
func (c Chart) Instance(overrides map[string]any) (*Instance, error) {
	own := copyChart(c.loaded, func(copied *chart.Chart) {
		metadata := *copied.Metadata
		metadata.Dependencies = slices.Clone(metadata.Dependencies)
		for i, dependency := range metadata.Dependencies {
			metadata.Dependencies[i] = new(*dependency)
		}
		copied.Metadata = &metadata
	})
	processed, err := c.library.processDependencies(own, overrides)
	instance := &Instance{Chart: Chart{processed, c.library}}
	instance.withoutOverrides = sync.OnceValues(func() (map[string]any, error) { return instance.Coalesce(nil) })
	return instance, err
}

// Coalesce returns the values that templates see with overrides.
func (in *Instance) Coalesce(overrides map[string]any) (map[string]any, error) {
	return in.library.coalesce(in.loaded, overrides)
}

// CoalesceAgain is Coalesce for the many renders of an experiment. Helm copies
// all defaults by reflection each time, which takes longer than one template
// does. So it is given only those that the overrides can touch, and the others
// come from one earlier run without overrides.
func (in *Instance) CoalesceAgain(overrides map[string]any) (map[string]any, error) {
	untouched, err := in.withoutOverrides()
	touched := reachOf(in.loaded, overrides)
	reduced, exact := reduce(in.loaded, touched, untouched)
	if err != nil || !exact || in.library == Helm4.library() && bringsBackNulls(in.loaded, overrides) {
		return in.Coalesce(overrides)
	}
	final, err := in.library.coalesce(reduced, overrides)
	if err == nil {
		touched.complete(final, untouched)
	}
	return final, err
}

// bringsBackNulls reports whether overrides go to a subchart for which its parent
// has a null. Helm 4 drops those only while the subchart is given nothing.
func bringsBackNulls(c *chart.Chart, overrides map[string]any) bool {
	return slices.ContainsFunc(c.Dependencies(), func(subchart *chart.Chart) bool {
		inner, isGiven := overrides[subchart.Name()].(map[string]any)
		return isGiven && (holdsNull(c.Values[subchart.Name()]) || bringsBackNulls(subchart, inner))
	})
}

func holdsNull(value any) bool {
	entries, _ := value.(map[string]any)
	for _, entry := range entries {
		if entry == nil || holdsNull(entry) {
			return true
		}
	}
	return false
}

// A reach is a tree of keys. A key without a subtree stands for all beneath it.
type reach map[string]reach

// reachOf returns the keys of overrides, and the globals and subcharts of a chart.
func reachOf(c *chart.Chart, overrides map[string]any) reach {
	keys := keysOf(overrides)
	for _, subchart := range c.Dependencies() {
		given, overridden := overrides[subchart.Name()]
		if inner, isMap := given.(map[string]any); isMap || !overridden {
			keys[subchart.Name()] = reachOf(subchart, inner)
		}
	}
	keys[chartutil.GlobalKey] = nil
	return keys
}

func keysOf(overrides map[string]any) reach {
	keys := reach{}
	for key, value := range overrides {
		keys[key] = nil
		if inner, ok := value.(map[string]any); ok {
			keys[key] = keysOf(inner)
		}
	}
	return keys
}

// reduce returns a copy of a chart with only the defaults within reach. It
// reports false if an override can bring back what a parent chart replaces: a
// map that is not in untouched, or all of a subchart's values.
func reduce(c *chart.Chart, keys reach, untouched map[string]any) (reduced *chart.Chart, exact bool) {
	copied := *c
	copied.Values, exact = keys.of(c.Values, untouched)
	copied.SetDependencies()
	for _, subchart := range c.Dependencies() {
		inner, _ := untouched[subchart.Name()].(map[string]any)
		reducedSubchart, innerExact := reduce(subchart, keys[subchart.Name()], inner)
		copied.AddDependency(reducedSubchart)
		exact = exact && innerExact && keys[subchart.Name()] != nil
	}
	return &copied, exact
}

func (r reach) of(defaults, untouched map[string]any) (kept map[string]any, exact bool) {
	kept, exact = map[string]any{}, true
	for key, beneath := range r {
		value, declared := defaults[key]
		if inner, ok := value.(map[string]any); ok && beneath != nil {
			innerUntouched, survives := untouched[key].(map[string]any)
			var innerExact bool
			value, innerExact = beneath.of(inner, innerUntouched)
			exact = exact && survives && innerExact
		}
		if declared {
			kept[key] = value
		}
	}
	return kept, exact
}

// complete adds the values that are out of reach.
func (r reach) complete(final, untouched map[string]any) {
	for key, value := range untouched {
		beneath, within := r[key]
		inner, isMap := final[key].(map[string]any)
		if innerUntouched, _ := value.(map[string]any); !within {
			final[key] = Clone(value)
		} else if beneath != nil && isMap {
			beneath.complete(inner, innerUntouched)
		}
	}
}
