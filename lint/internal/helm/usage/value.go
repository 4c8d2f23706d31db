package usage

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A value is everything that an expression may evaluate to. A nil value is
// something that has nothing to do with the release's values.
type value struct {
	// nodes are places in the values.
	nodes []*node
	// contexts are the "." of whole charts.
	contexts []*chartContext
	// fields are the entries of a dict, or the items of a list under
	// itemKey and their index. Those whose key or index is computed are under anyKey.
	fields map[string]*value
	// texts are string constants, with anyKey for the parts that are computed.
	texts []string
	// derived are the nodes that a text was made of, as by toYaml.
	derived []*node
}

// A chartContext is what "." is at the top of a template.
type chartContext struct {
	chart     *Chart
	values    *node
	subcharts map[string]*value
}

// maxDepth bounds the nesting of dicts and paths, which recursive templates
// would grow for ever.
const maxDepth = 12

func union(values ...*value) *value { return unionAt(0, values) }

func unionAt(depth int, values []*value) *value {
	values = slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return v == nil })
	if values = slices.Compact(values); len(values) == 0 {
		return nil
	}
	if len(values) == 1 || depth > maxDepth {
		return values[0]
	}
	all := &value{}
	for _, v := range values {
		all.nodes = appendNew(all.nodes, v.nodes...)
		all.contexts = appendNew(all.contexts, v.contexts...)
		all.texts = appendNew(all.texts, v.texts...)
		all.derived = appendNew(all.derived, v.derived...)
		for key, field := range v.fields {
			if all.fields == nil {
				all.fields = map[string]*value{}
			}
			all.fields[key] = unionAt(depth+1, []*value{all.fields[key], field})
		}
	}
	return all
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func constant(text string) *value { return &value{texts: []string{text}} }

// itemKey starts the key of a list item whose index is known.
const itemKey = "\x01"

// tuple is a list that keeps its items apart, as when it carries the
// arguments of a named template.
func tuple(items []*value) *value {
	list := &value{fields: map[string]*value{}}
	for i, item := range items {
		list.fields[itemKey+strconv.Itoa(i)] = item
	}
	return list
}

// shuffled is v, with the indexes of its items forgotten.
func shuffled(v *value) *value {
	if v == nil || len(v.fields) == 0 {
		return v
	}
	copied := *v
	copied.fields = listOf(slices.Collect(maps.Values(v.fields))...).fields
	return &copied
}

func listOf(items ...*value) *value {
	return &value{fields: map[string]*value{anyKey: union(items...)}}
}

// computed stands for any string at all.
func computed() *value { return constant(anyKey) }

// keys returns the keys that v may be: its constants, or else anyKey.
func (v *value) keys() []string {
	if v == nil || len(v.texts) == 0 || len(v.nodes) > 0 || len(v.derived) > 0 ||
		slices.ContainsFunc(v.texts, func(text string) bool { return strings.Contains(text, anyKey) }) {
		return []string{anyKey}
	}
	return v.texts
}

// identify writes a text that is equal for equal values.
func (v *value) identify(b *strings.Builder, depth int) {
	if v == nil || depth > maxDepth {
		return
	}
	for _, n := range slices.Concat(v.nodes, v.derived) {
		b.WriteString(strconv.Itoa(n.id) + ",")
	}
	for _, context := range v.contexts {
		b.WriteString(context.chart.Prefix + ";")
	}
	for _, text := range v.texts {
		b.WriteString(text + `"`)
	}
	for _, key := range slices.Sorted(maps.Keys(v.fields)) {
		b.WriteString(key + "(")
		v.fields[key].identify(b, depth+1)
		b.WriteByte(')')
	}
}

// eachNode visits the nodes of v, the values of its charts, and the same in its dicts and lists.
func (v *value) eachNode(depth int, visit func(*node)) {
	if v == nil || depth > maxDepth {
		return
	}
	for _, n := range v.nodes {
		visit(n)
	}
	for _, context := range v.contexts {
		visit(context.values)
	}
	for _, field := range v.fields {
		field.eachNode(depth+1, visit)
	}
}
