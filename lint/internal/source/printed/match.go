package printed

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// An action is one run of an action in a template.
type action struct {
	templates.Piece
	at text.Place
	// indent is the column at which its text starts, counted from 0.
	indent int
	// object is the name of the object that it prints a part of.
	object string
}

// A match is a value that may be what an action prints.
type match struct {
	*lint.Override
	// shared counts the scalars or lines that both have, and left the entries or
	// lines that only the value has.
	shared, left int
	// closeness tells equal values apart, as those of two apps may be.
	closeness int
}

// maxMerged bounds the maps that one printed map is taken to be merged from.
const maxMerged = 3

// sourcesOf returns the values that an action's output was made of, the main
// one first. In doubt it returns none, and the action itself gets the blame.
func (r *reader) sourcesOf(a action, node *yamlpos.Node) (sources []*lint.Override) {
	matches := r.matches(a, node)
	shared := 0
	for i, m := range matches {
		switch {
		case len(sources) == maxMerged, len(sources) > 0 && sources[0].Shape() != lint.Map:
		case slices.ContainsFunc(sources, func(o *lint.Override) bool { return arePeers(o.Path, m.Path) }):
		case slices.ContainsFunc(matches[i+1:], func(other match) bool { return r.rivals(m, other) }):
			if len(sources) == 0 {
				return nil
			}
		case len(sources) == 0, m.left == 0 && m.Shape() == lint.Map:
			sources, shared = append(sources, m.Override), shared+m.shared
		}
	}
	if len(sources) > 0 && !sources[0].Shape().IsScalar() && 2*shared < scalarsIn(node) {
		return nil
	}
	return sources
}

// matches returns the values that an action can read and that resemble its output, best first.
func (r *reader) matches(a action, node *yamlpos.Node) []match {
	// Many apps get the same text, and only their names differ.
	key := run{a.Piece, a.indent}
	if _, known := r.resembling[key]; !known {
		r.resembling[key] = r.findResembling(a, node)
	}
	matches := slices.Clone(r.resembling[key])
	for i, m := range matches {
		matches[i].closeness = r.closeness(m.Override, a.object)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.compareTo(a) })
	return matches
}

// A run is an action with its output, wherever that stands.
type run struct {
	templates.Piece
	indent int
}

func (r *reader) findResembling(a action, node *yamlpos.Node) (matches []match) {
	lines := trimmedLines(a.Text)
	for _, o := range r.all {
		m := match{Override: o}
		switch s, isString := o.Value.(string); {
		case isString && node.Kind != yamlpos.Scalar:
			m.compareLines(trimmedLines(s), lines)
		case o.Shape().IsScalar() == (node.Kind == yamlpos.Scalar):
			m.compare(o, node)
		}
		if m.shared > 0 && m.shared >= m.left && r.canRead(a, o, node) {
			matches = append(matches, m)
		}
	}
	return matches
}

func (m *match) compareTo(other match) int {
	return cmp.Or(cmp.Compare(m.shared-m.left, other.shared-other.left), cmp.Compare(m.closeness, other.closeness))
}

// rivals reports whether two matches are equally good, and written apart.
func (r *reader) rivals(a, b match) bool {
	return a.compareTo(b) == 0 && r.written.Place(a.Override).Span != r.written.Place(b.Override).Span
}

// arePeers reports whether two paths are like apps.shop.values and apps.blog.values.
func arePeers(a, b lint.Path) bool {
	differences := 0
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			differences++
		}
	}
	return len(a) == len(b) && len(a) > 1 && differences == 1
}

// canRead asks the parse trees. A word is in many values by chance, so it has to be
// read on that very line. A whole map may have gone through a variable or a helper.
func (r *reader) canRead(a action, o *lint.Override, node *yamlpos.Node) bool {
	return slices.ContainsFunc(r.Chart.Usage().Sites(o.Path), func(site templates.Site) bool {
		if node.Kind == yamlpos.Scalar {
			return site.File == a.File && site.Line == a.Line
		}
		return site.File == a.File || a.Calls != ""
	})
}

func (m *match) compare(o *lint.Override, node *yamlpos.Node) {
	if len(o.Children) == 0 && isPrintedAs(o, node) {
		m.shared++
	}
	for _, child := range o.Children {
		if inner := childOf(node, child.Path.Last()); inner != nil {
			m.compare(child, inner)
		} else {
			m.left++
		}
	}
}

func (m *match) compareLines(own, printed []string) {
	for _, line := range own {
		// A line with an expression may come out as anything.
		if slices.Contains(printed, line) && strings.Contains(line, ":") {
			m.shared++
		} else if !strings.Contains(line, "{{") && !slices.Contains(printed, line) {
			m.left++
		}
	}
}

func trimmedLines(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func childOf(node *yamlpos.Node, step lint.Step) *yamlpos.Node {
	switch {
	case !step.IsIndex:
		return node.Get(step.Key)
	case step.Index < len(node.Items):
		return node.Items[step.Index]
	}
	return nil
}

// isPrintedAs reports whether a node spells a value that has no others inside.
func isPrintedAs(o *lint.Override, node *yamlpos.Node) bool {
	switch value := o.Value.(type) {
	case nil:
		return node.IsNull()
	case []any, map[string]any:
		return node.Kind != yamlpos.Scalar && len(node.Entries)+len(node.Items)+len(o.Children) == 0
	case string:
		return node.Kind == yamlpos.Scalar && strings.TrimSpace(node.Value) == strings.TrimSpace(value)
	case float64:
		number, err := strconv.ParseFloat(node.Value, 64)
		return err == nil && number == value
	}
	return node.Kind == yamlpos.Scalar && node.Value == fmt.Sprint(o.Value)
}

func scalarsIn(node *yamlpos.Node) (count int) {
	for _, item := range node.Items {
		count += scalarsIn(item)
	}
	for _, entry := range node.Entries {
		count += scalarsIn(entry.Value)
	}
	return max(count, 1)
}

// closeness returns the length of the longest word around a value that is part
// of an object's name: the key shop in apps.shop.values, or name: shop beside it.
func (r *reader) closeness(o *lint.Override, object string) (length int) {
	for ; o.Parent != nil; o = o.Parent {
		for _, word := range r.wordsAt(o) {
			if len(word) > length && strings.Contains(object, word) {
				length = len(word)
			}
		}
	}
	return length
}

// wordsAt returns the key of a value, and the strings right inside it.
func (r *reader) wordsAt(o *lint.Override) []string {
	if r.words[o] == nil {
		r.words[o] = []string{o.Path.Last().Key}
		for _, child := range o.Children {
			if word, isString := child.Value.(string); isString && o.Shape() == lint.Map {
				r.words[o] = append(r.words[o], word)
			}
		}
	}
	return r.words[o]
}
