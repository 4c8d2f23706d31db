// Package usage works out, from the parse trees alone, which values a chart's
// templates can read and what they do with them.
//
// It errs towards "can be read": a value that reaches a function which is not
// modelled here counts as read with everything beneath it.
package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// A Chart is a chart or a subchart under one of its names.
type Chart struct {
	Name string
	// Prefix starts the names of its templates.
	Prefix string
	// Templates are the files that Helm runs.
	Templates []string
	Subcharts []*Chart
	// Condition is the value that turns the subchart off when it is false, if any.
	Condition lint.Path
}

// Usage is the result of an analysis. It is safe for concurrent use.
type Usage struct {
	root   *node
	chart  *Chart
	writes []write
	// linked holds the templates that each of the writes ties together.
	linked   [][]string
	linkOnce sync.Once

	// exact leaves out the reads that could concern any value at all.
	exact bool
}

// Exact returns the usage without the reads that take a chart's values whole,
// or with a computed key. One helper that looks values up by name would
// otherwise make every key count as read.
func (u *Usage) Exact() *Usage { return &Usage{root: u.root, chart: u.chart, exact: true} }

// anyKey is the key of the node that stands for every key and index.
const anyKey = "\x00"

// A node is a path into the values that some template follows.
type node struct {
	id       int
	path     lint.Path
	children map[string]*node
	// isTop says that the node is the .Values of a chart.
	isTop bool

	// reads are the places that use the value itself, and wholeReads those
	// that may look at everything beneath it.
	reads, wholeReads accesses
	use               Use
	// words are the constants that the value is compared with.
	words     []string
	fallbacks []*node // what the default function puts in its place
}

// accesses are the reads of one kind of one node.
type accesses struct {
	sites   []templates.Site
	uses    []use
	isWhole bool
}

// Use says what templates do with a value.
type Use uint8

// The uses that rules and blame care about.
const (
	Required    Use = 1 << iota // given to required
	GuardsFail                  // tested on the way to fail
	Defaulted                   // given to default
	Tested                      // looked at by a condition
	NamesFile                   // given to .Files.Get as it is
	Merged                      // given to merge before another map, which fills in what is empty
	fallsToTrue                 // given to default true
)

// follow returns the nodes that match path, and those that match a part of it.
func (u *Usage) follow(path lint.Path) (exact, above []*node) {
	exact = []*node{u.root}
	for _, step := range u.withoutSubchartBeforeGlobal(path) {
		var next []*node
		for _, n := range exact {
			vague := u.exact && n.isTop
			if !vague {
				above = append(above, n)
			}
			if child := n.children[step.Key]; child != nil && !step.IsIndex {
				next = append(next, child)
			}
			if child := n.children[anyKey]; child != nil && !vague {
				next = append(next, child)
			}
		}
		exact = next
	}
	return exact, above
}

// withoutSubchartBeforeGlobal maps db.global.x to global.x: all charts share
// one node for their globals.
func (u *Usage) withoutSubchartBeforeGlobal(path lint.Path) lint.Path {
	chart := u.chart
	for i, step := range path {
		if step.Key == "global" {
			return path[i:]
		}
		inner := slices.IndexFunc(chart.Subcharts, func(s *Chart) bool { return s.Name == step.Key })
		if inner < 0 {
			break
		}
		chart = chart.Subcharts[inner]
	}
	return path
}

// accessesOf returns every group of reads that can see the value at path or a part of it.
func (u *Usage) accessesOf(path lint.Path) []*accesses {
	var found []*accesses
	exact, above := u.follow(path)
	for _, n := range above {
		found = append(found, &n.wholeReads)
	}
	for _, n := range exact {
		n.each(func(n *node) { found = append(found, &n.reads, &n.wholeReads) })
	}
	return slices.DeleteFunc(found, func(a *accesses) bool { return len(a.sites) == 0 })
}

func (n *node) each(visit func(*node)) {
	visit(n)
	for _, key := range slices.Sorted(maps.Keys(n.children)) {
		n.children[key].each(visit)
	}
}

// CanRead reports whether any template can read the value at path or a part of it.
func (u *Usage) CanRead(path lint.Path) bool { return len(u.accessesOf(path)) > 0 }

// ReadsAll reports whether some template takes the values of the top chart whole.
func (u *Usage) ReadsAll() bool { return len(u.root.wholeReads.sites) > 0 }

// Sites returns the lines that can read the value at path or a part of it.
func (u *Usage) Sites(path lint.Path) []templates.Site {
	var sites []templates.Site
	for _, a := range u.accessesOf(path) {
		sites = append(sites, a.sites...)
	}
	slices.SortFunc(sites, func(a, b templates.Site) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Line-b.Line)
	})
	return slices.Compact(sites)
}

// ReadsAt reports whether a line uses the very value at path.
func (u *Usage) ReadsAt(path lint.Path, site templates.Site) bool {
	exact, _ := u.follow(path)
	return slices.ContainsFunc(exact, func(n *node) bool { return slices.Contains(n.reads.sites, site) })
}

// ReadsDirectly reports whether any line uses the very value at path.
func (u *Usage) ReadsDirectly(path lint.Path) bool {
	exact, _ := u.follow(path)
	return slices.ContainsFunc(exact, func(n *node) bool { return len(n.reads.sites) > 0 })
}

// Has reports whether templates put the value at path to a use.
func (u *Usage) Has(path lint.Path, use Use) bool {
	exact, _ := u.follow(path)
	return slices.ContainsFunc(exact, func(n *node) bool { return n.use&use != 0 })
}

// DefaultsToTrue reports whether default replaces the value at path with true, or with a value that is true.
func (u *Usage) DefaultsToTrue(path lint.Path, valueAt func(lint.Path) any) bool {
	exact, _ := u.follow(path)
	isTrue := func(n *node) bool { return valueAt(n.path) == true }
	return slices.ContainsFunc(exact, func(n *node) bool {
		return n.use&fallsToTrue != 0 || slices.ContainsFunc(n.fallbacks, isTrue)
	})
}

// Words returns the constants that templates compare the value at path with.
func (u *Usage) Words(path lint.Path) (words []string) {
	exact, _ := u.follow(path)
	for _, n := range exact {
		words = appendNew(words, n.words...)
	}
	return words
}

// Keys returns the keys that templates name in the map at path, sorted.
func (u *Usage) Keys(path lint.Path) []string {
	var keys []string
	exact, _ := u.follow(path)
	for _, n := range exact {
		keys = slices.AppendSeq(keys, maps.Keys(n.children))
	}
	slices.Sort(keys)
	// A template that asks for .Values inside with means no key of that name.
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == anyKey || key == "Values" })
}

// A Read is a value that templates use by itself. It need not be set.
type Read struct {
	Path  lint.Path
	Value any
	Use   Use
	Sites []templates.Site
}

// Reads returns what templates use of the final values.
func (u *Usage) Reads(final map[string]any) []Read {
	var found []Read
	var visit func(n *node, path lint.Path, value any)
	visit = func(n *node, path lint.Path, value any) {
		if len(path) > 0 && len(n.reads.sites) > 0 {
			found = append(found, Read{path, value, n.use, n.reads.sites})
		}
		entries, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(n.children)) {
			if key != anyKey && (entries != nil || value == nil) {
				visit(n.children[key], path.Key(key), entries[key])
			}
		}
		if each := n.children[anyKey]; each != nil && (!u.exact || !n.isTop) {
			items, _ := value.([]any)
			for i, item := range items {
				visit(each, path.Index(i), item)
			}
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				visit(each, path.Key(key), entries[key])
			}
		}
	}
	visit(u.root, nil, final)
	return found
}

// IsEmpty reports whether the value is absent, null or empty.
func (r Read) IsEmpty() bool { return helm.IsEmpty(r.Value) || r.Value == "" }
