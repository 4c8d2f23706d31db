package helm

import (
	"maps"
	"slices"
)

// KeysOf returns the keys that any of some maps has, in order.
func KeysOf(all ...map[string]any) (keys []string) {
	for _, entries := range all {
		keys = slices.AppendSeq(keys, maps.Keys(entries))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
