package templates

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// AsksCluster reports whether the outcome of a line may depend on an answer that only a cluster has: that of lookup,
// or that of .Capabilities.APIVersions for an API that is not built in. It does if the line or a condition around
// it uses the answer, or a variable made of it. If the line has refused, only its calls of required and fail count,
// or for want of any those of the templates that it includes.
func (s *Set) AsksCluster(name string, line int, hasRefused bool) bool {
	file := s.files[name]
	if file == nil {
		return false
	}
	var steps []step
	for _, tree := range file.Trees() {
		steps = append(steps, slices.DeleteFunc(stepsOf(tree.Root), func(st step) bool {
			return line < file.LineAt(int(st.Position())) || line > lastLine(file, st.Node)
		})...)
	}
	if !hasRefused {
		return slices.ContainsFunc(steps, func(st step) bool { return st.asks })
	}
	followed, own := map[string]bool{}, len(steps)
	for i := 0; i < len(steps); i++ {
		st := steps[i]
		included := slices.DeleteFunc(namesIn(st.Node), func(name string) bool { return s.Defined()[name] == nil })
		if st.refusalAsks || st.asks && !st.refuses && (i < own || len(included) > 0) {
			return true
		}
		for _, name := range included {
			if !followed[name] && !st.refuses {
				followed[name], steps = true, append(steps, stepsOf(s.Defined()[name][0].Root)...)
			}
		}
	}
	return false
}

func lastLine(file *File, root parse.Node) (line int) {
	walk(root, func(node parse.Node) { line = max(line, file.LineAt(int(node.Position()))) })
	return line
}

func namesIn(root parse.Node) (names []string) {
	if call, ok := root.(*parse.TemplateNode); ok {
		names = []string{call.Name}
	}
	for _, constant := range nodesIn[*parse.StringNode](root) {
		names = append(names, constant.Text)
	}
	return names
}

// A step is an action or a condition.
type step struct {
	parse.Node
	// asks says that it depends on the cluster, and refusalAsks that a call of required or fail in it does.
	asks, refuses, refusalAsks bool
}

// A flow follows the cluster's answers through a template.
type flow struct {
	steps []step
	// holders are the variables and fields that may hold an answer, as in $old and .Values.auth.
	holders []string
}

func stepsOf(root *parse.ListNode) []step {
	var f flow
	f.follow(root, false)
	return f.steps
}

// follow goes through a node, which isGuarded if a condition around it asks the cluster.
func (f *flow) follow(node parse.Node, isGuarded bool) {
	var branch *parse.BranchNode
	switch node := node.(type) {
	case *parse.ListNode:
		for i := 0; node != nil && i < len(node.Nodes); i++ {
			f.follow(node.Nodes[i], isGuarded)
		}
	case *parse.ActionNode, *parse.TemplateNode:
		f.add(node, isGuarded)
	case *parse.IfNode:
		branch = &node.BranchNode
	case *parse.WithNode:
		branch = &node.BranchNode
	case *parse.RangeNode:
		branch = &node.BranchNode
	}
	if branch != nil {
		isGuarded = f.add(branch.Pipe, isGuarded)
		f.follow(branch.List, isGuarded)
		f.follow(branch.ElseList, isGuarded)
	}
}

// changers are the functions that change their first argument.
var changers = regexp.MustCompile(`^(set$|merge|mustMerge)`)

func (f *flow) add(node parse.Node, isGuarded bool) (asks bool) {
	st := step{Node: node, asks: isGuarded || f.asks(node)}
	for _, pipe := range nodesIn[*parse.PipeNode](node) {
		for i, command := range pipe.Cmds {
			switch function := command.Args[0].String(); {
			case isRefusal(command):
				st.refuses = true
				st.refusalAsks = st.refusalAsks || isGuarded || f.asks(&parse.PipeNode{Cmds: pipe.Cmds[:i+1]})
			case function == "and" || function == "or":
				isGuarded = isGuarded || f.asks(command) // They skip their later arguments.
			case st.asks && len(command.Args) > 1 && changers.MatchString(function):
				f.holders = append(f.holders, pathOf(command.Args[1]))
			}
		}
		for i := 0; st.asks && i < len(pipe.Decl); i++ {
			f.holders = append(f.holders, pathOf(pipe.Decl[i]))
		}
	}
	f.steps = append(f.steps, st)
	return st.asks
}

// pathOf spells $.Values.a as .Values.a., so that a prefix is a whole number of steps.
func pathOf(node parse.Node) string { return strings.Replace(node.String(), "$.", ".", 1) + "." }

func (f *flow) asks(root parse.Node) bool {
	return slices.ContainsFunc(nodesIn[*parse.CommandNode](root), func(command *parse.CommandNode) bool {
		if api, isConstant := command.Args[len(command.Args)-1].(*parse.StringNode); isConstant && len(command.Args) == 2 &&
			strings.HasSuffix(command.Args[0].String(), ".APIVersions.Has") {
			group, _, _ := strings.Cut(api.Text, "/")
			return group != "v1" && kube.CustomGroup(group+"/v1") != ""
		}
		return slices.ContainsFunc(command.Args, func(argument parse.Node) bool {
			own := pathOf(argument)
			isHeld := func(holder string) bool { return strings.HasPrefix(own, holder) }
			// What is in brackets has commands of its own.
			return !strings.ContainsAny(own, `("`) &&
				(own == "lookup." || strings.Contains(own, ".APIVersions.") || slices.ContainsFunc(f.holders, isHeld))
		})
	})
}
