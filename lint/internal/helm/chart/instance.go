package chart

import (
	"encoding/json"
	"sync/atomic"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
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

// An Instance is the chart with certain subcharts switched on.
type Instance struct {
	*helm.Instance
	// HasRun says that all its templates have run without an error, for any release.
	HasRun atomic.Bool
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
		instance, err := c.Chart.Instance(switches)
		return &Instance{Instance: instance}, err
	})
}
