package usage

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// Analyze follows every template that Helm would run, with all subcharts enabled.
func Analyze(set *templates.Set, chart *Chart) *Usage {
	in := newInterpreter(set, chart)
	for _, context := range in.contexts {
		in.guard = nil
		if condition := context.chart.Condition; condition != nil {
			on := in.usage.root
			for _, step := range condition {
				on = in.child(on, step.Key)
			}
			in.guard = &guard{test: &test{node: on}}
		}
		for _, name := range context.chart.Templates {
			in.invocation = &invocation{template: name}
			in.call(name, &value{contexts: []*chartContext{context}})
		}
	}
	return in.usage
}

// AnalyzeTexts follows texts as if each chart gave them to tpl.
func AnalyzeTexts(set *templates.Set, chart *Chart, texts []string) *Usage {
	in := newInterpreter(set, chart)
	for _, content := range texts {
		file := templates.NewFile("", content)
		for _, tree := range file.Trees() {
			for _, context := range in.contexts {
				in.run(templates.Tree{File: file, Root: tree.Root}, &value{contexts: []*chartContext{context}})
			}
		}
	}
	return in.usage
}

// MayReadValues reports whether a text could read values if tpl were given it.
func MayReadValues(content string) bool {
	return strings.Contains(content, "{{") &&
		(strings.Contains(content, "Values") || strings.Contains(content, "include") || strings.Contains(content, "template"))
}

// TemplateTexts returns the keys and strings in a Helm value that may read values.
func TemplateTexts(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		if MayReadValues(value) {
			texts = append(texts, value)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, TemplateTexts(item)...)
		}
	case map[string]any:
		for key, item := range value {
			texts = slices.Concat(texts, TemplateTexts(key), TemplateTexts(item))
		}
	}
	return texts
}

// An interpreter runs templates on symbolic values, taking every branch once.
type interpreter struct {
	usage    *Usage
	defined  map[string][]templates.Tree
	contexts []*chartContext
	nodes    int
	// called holds the invocations, by name and argument.
	called map[string]*invocation
	depth  int

	frame
	use
	// tested are the values that the innermost condition looks at.
	tested []*node
}

// A frame is the state of one running template.
type frame struct {
	file      *templates.File
	site      templates.Site
	variables []variable
}

type variable struct {
	name  string
	value *value
}

// Limits past which the analysis stops following calls, and counts their
// arguments as read whole.
const (
	maxCallDepth = 30
	maxCalls     = 100_000
)

func newInterpreter(set *templates.Set, chart *Chart) *interpreter {
	in := &interpreter{
		usage:   &Usage{root: &node{}, chart: chart},
		defined: set.Defined(), called: map[string]*invocation{}, use: use{invocation: &invocation{}},
	}
	in.addContext(chart, in.usage.root)
	return in
}

func (in *interpreter) addContext(chart *Chart, values *node) *chartContext {
	context := &chartContext{chart: chart, values: values, subcharts: map[string]*value{}}
	in.contexts, values.isTop = append(in.contexts, context), true
	for _, inner := range chart.Subcharts {
		context.subcharts[inner.Name] = &value{contexts: []*chartContext{in.addContext(inner, in.child(values, inner.Name))}}
	}
	return context
}

func (in *interpreter) child(parent *node, key string) *node {
	if key == "global" && parent.isTop {
		parent = in.usage.root
	}
	if len(parent.path) > maxDepth {
		in.record(&parent.wholeReads)
		return parent
	}
	if parent.children[key] == nil {
		if parent.children == nil {
			parent.children = map[string]*node{}
		}
		in.nodes++
		parent.children[key] = &node{id: in.nodes, path: parent.path.Key(key), wholeReads: accesses{isWhole: true}}
	}
	return parent.children[key]
}

// field returns the entry of v under a key, or under any for anyKey.
func (in *interpreter) field(v *value, key string) *value {
	if v == nil {
		return nil
	}
	found := []*value{v.fields[anyKey], v.fields[key]}
	if key == anyKey {
		for _, field := range v.fields {
			found = append(found, field)
		}
	}
	if len(v.nodes) > 0 {
		inner := &value{}
		for _, n := range v.nodes {
			if strings.HasPrefix(key, itemKey) {
				n = in.child(n, anyKey)
			} else if key != "AsMap" {
				n = in.child(n, key)
			}
			inner.nodes = appendNew(inner.nodes, n)
		}
		found = append(found, inner)
	}
	for _, context := range v.contexts {
		switch key {
		case "Values", anyKey:
			found = append(found, &value{nodes: []*node{context.values}})
		case "Subcharts":
			found = append(found, &value{fields: context.subcharts})
		case "Template":
			found = append(found, &value{fields: map[string]*value{"BasePath": constant(context.chart.Prefix + "/templates")}})
		}
	}
	return union(found...)
}

func (in *interpreter) record(a *accesses) {
	a.sites = appendNew(a.sites, in.site)
	if n := len(a.uses); n == 0 || a.uses[n-1] != in.use {
		a.uses = append(a.uses, in.use)
	}
}

// read records that the current line uses v itself.
func (in *interpreter) read(v *value) *value {
	if v != nil {
		for _, n := range v.nodes {
			in.record(&n.reads)
		}
	}
	return v
}

// readWhole records that the current line may look at all of v, and returns
// what it makes of it.
func (in *interpreter) readWhole(values ...*value) *value {
	result := &value{}
	whole := func(n *node) {
		in.record(&n.wholeReads)
		result.derived = appendNew(result.derived, n)
	}
	for _, v := range values {
		if v != nil {
			v.eachNode(0, whole)
			result.derived = appendNew(result.derived, v.derived...)
		}
	}
	if len(result.derived) == 0 {
		return nil
	}
	return result
}

// call follows a named template or a file, once for each argument.
func (in *interpreter) call(name string, dot *value) {
	var key strings.Builder
	key.WriteString(name + " ")
	dot.identify(&key, 0)
	caller := in.use
	if callee := in.called[key.String()]; callee != nil {
		callee.callers = append(callee.callers, caller)
		return
	}
	if in.depth == maxCallDepth || len(in.called) > maxCalls && in.file != nil {
		in.readWhole(dot)
		return
	}
	in.use = use{invocation: &invocation{callers: []use{caller}}}
	in.called[key.String()] = in.invocation
	for _, tree := range in.defined[name] {
		in.run(tree, dot)
	}
	in.use = caller
}

func (in *interpreter) run(tree templates.Tree, dot *value) {
	caller := in.frame
	in.frame = frame{file: tree.File, variables: []variable{{"$", dot}}}
	in.depth++
	in.list(tree.Root, dot)
	in.depth--
	in.frame = caller
}

func (in *interpreter) list(list *parse.ListNode, dot *value) {
	if list == nil {
		return
	}
	for _, statement := range list.Nodes {
		switch statement := statement.(type) {
		case *parse.ActionNode:
			if result := in.pipeline(statement.Pipe, dot); len(statement.Pipe.Decl) == 0 {
				in.readWhole(result)
			}
		case *parse.TemplateNode:
			in.call(statement.Name, in.pipeline(statement.Pipe, dot))
		case *parse.IfNode:
			in.branch(&statement.BranchNode, dot)
		case *parse.WithNode:
			in.branch(&statement.BranchNode, dot)
		case *parse.RangeNode:
			in.branch(&statement.BranchNode, dot)
		}
	}
}

func (in *interpreter) branch(b *parse.BranchNode, dot *value) {
	variables, outer, tested := len(in.variables), in.guard, in.tested
	t := in.testOf(b.Pipe, dot)
	if t != nil && t.function == "and" {
		in.guard = &guard{t, outer} // Each operand matters only if the others hold.
	}
	condition := in.pipeline(b.Pipe, dot)
	t = cmp.Or(t, truthOf(condition))
	if in.tested = nil; condition != nil {
		in.tested = slices.Concat(condition.nodes, condition.derived)
	}
	mark(condition, Tested)
	in.guard = &guard{not(t), outer}
	in.list(b.ElseList, dot)

	in.guard = &guard{t, outer}
	switch b.NodeType {
	case parse.NodeWith:
		dot = condition
	case parse.NodeRange:
		in.at(b)
		dot = in.read(in.field(condition, anyKey))
		if n := len(b.Pipe.Decl); n > 0 {
			in.assign(b.Pipe.Decl[0].Ident[0], computed(), false)
			in.assign(b.Pipe.Decl[n-1].Ident[0], dot, false)
		}
	}
	in.list(b.List, dot)
	in.variables, in.guard, in.tested = in.variables[:variables], outer, tested
}

func (in *interpreter) at(node parse.Node) {
	in.site = templates.Site{File: in.file, Line: in.file.LineAt(int(node.Position()))}
}
