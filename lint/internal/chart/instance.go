package chart

import (
	"encoding/json"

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

// Instance returns the instance for some overrides. It is made once for each
// setting of the switches.
func (c *Chart) Instance(overrides map[string]any) (*helm.Instance, error) {
	switches := c.switches.project(overrides)
	key, err := json.Marshal(switches)
	if err != nil {
		return nil, err
	}
	return c.instances.Get(string(key), func() (*helm.Instance, error) { return c.Chart.Instance(switches) })
}
