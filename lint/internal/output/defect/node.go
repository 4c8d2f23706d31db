package defect

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// A node is a part of a manifest that knows its path. One that is not there has a nil value.
type node struct {
	value any
	path  lint.Path
}

func (n node) get(keys ...string) node {
	for _, key := range keys {
		entries, _ := n.value.(map[string]any)
		n = node{entries[key], n.path.Key(key)}
	}
	return n
}

func (n node) items() []node {
	list, _ := n.value.([]any)
	items := make([]node, len(list))
	for i, item := range list {
		items[i] = node{item, n.path.Index(i)}
	}
	return items
}

func (n node) keys() []string {
	entries, _ := n.value.(map[string]any)
	return slices.Sorted(maps.Keys(entries))
}

func (n node) text() string {
	s, _ := n.value.(string)
	return s
}

// word returns a string, or a number in digits.
func (n node) word() string {
	if number, ok := n.value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return n.text()
}

func (n node) labels() map[string]string {
	labels := map[string]string{}
	for _, key := range n.keys() {
		labels[key] = n.get(key).text()
	}
	return labels
}

func groupOf(apiVersion string) string {
	return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)]
}
