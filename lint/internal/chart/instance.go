package chart

import (
	"encoding/json"
	"iter"
	"slices"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/helmvet/helmvet/lint"
)

// switchNames holds every key that occurs in the path of a subchart, a
// condition or a tag. It is true for those that end a condition or a tag.
type switchNames map[string]bool

func (names switchNames) add(path lint.Path, isSwitch bool) {
	for _, step := range path {
		names[step.Key] = names[step.Key] || isSwitch && step == path.Last()
	}
}

// project returns the part of overrides that can turn a subchart on or off.
func (names switchNames) project(overrides map[string]any) map[string]any {
	projected := map[string]any{}
	for key, value := range overrides {
		isSwitch, named := names[key]
		if !named {
			continue
		}
		if inner, ok := value.(map[string]any); ok {
			if inner = names.project(inner); len(inner) == 0 && !isSwitch {
				continue
			}
			value = inner
		}
		projected[key] = value
	}
	return projected
}

// An Instance is a chart as Helm renders it with certain subcharts switched on:
// aliases applied, the other subcharts removed, values imported. It must not be changed.
type Instance struct {
	*helmchart.Chart
	withoutOverrides func() (map[string]any, error)
}

// Instance returns the instance for some overrides. It is made once for each
// setting of the switches.
func (c *Chart) Instance(overrides map[string]any) (*Instance, error) {
	switches := c.switches.project(overrides)
	key, err := json.Marshal(switches)
	if err != nil {
		return nil, err
	}
	return c.instances.Get(string(key), func() (*Instance, error) {
		processed := Copy(c.loaded, func(copied *helmchart.Chart) {
			metadata := *copied.Metadata
			metadata.Dependencies = slices.Clone(metadata.Dependencies)
			for i, dependency := range metadata.Dependencies {
				metadata.Dependencies[i] = new(*dependency)
			}
			copied.Metadata = &metadata
		})
		instance := &Instance{Chart: processed}
		instance.withoutOverrides = sync.OnceValues(func() (map[string]any, error) { return instance.Coalesce(nil) })
		return instance, chartutil.ProcessDependenciesWithMerge(processed, switches)
	})
}

// Copy returns a shallow copy of a chart and its subcharts, and lets adjust
// change each one.
func Copy(original *helmchart.Chart, adjust func(*helmchart.Chart)) *helmchart.Chart {
	copied := *original
	adjust(&copied)
	copied.SetDependencies()
	for _, subchart := range original.Dependencies() {
		copied.AddDependency(Copy(subchart, adjust))
	}
	return &copied
}

// tree yields a chart and its subcharts at every depth.
func tree(root *helmchart.Chart) iter.Seq[*helmchart.Chart] {
	return func(yield func(*helmchart.Chart) bool) {
		for queue := []*helmchart.Chart{root}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Dependencies()...)
		}
	}
}
