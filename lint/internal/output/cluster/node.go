package cluster

import (
	"fmt"
	"maps"
	"slices"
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

// all returns the nodes that a pattern such as a|b.c leads to. It goes into each item of a list on the way.
func (n node) all(pattern string) (found []node) {
	if items := n.items(); len(items) > 0 {
		for _, item := range items {
			found = append(found, item.all(pattern)...)
		}
		return found
	}
	if n.value == nil {
		return nil
	}
	if pattern == "" {
		return []node{n}
	}
	keys, rest, _ := strings.Cut(pattern, ".")
	for key := range strings.SplitSeq(keys, "|") {
		found = append(found, n.get(key).all(rest)...)
	}
	return found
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
	if lint.ShapeOf(n.value) == lint.Number {
		return fmt.Sprint(n.value)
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

func wordsOf(nodes []node) (words []string) {
	for _, n := range nodes {
		words = append(words, n.word())
	}
	return words
}
