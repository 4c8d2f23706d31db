package templates

import (
	"slices"
	"text/template/parse"
)

// AsksCluster reports whether the outcome of a line may depend on a cluster:
// whether lookup or .Capabilities.APIVersions is used on it, in a condition
// around it, in a variable set before it, or, if that is asked for, in a template that it includes.
func (s *Set) AsksCluster(name string, line int, included bool) bool {
	file := s.files[name]
	if file == nil {
		return false
	}
	for _, tree := range file.Trees() {
		if way, found := wayTo(file, tree.Root, line); found {
			return slices.ContainsFunc(way, func(node parse.Node) bool { return s.asksCluster(node, nil) }) ||
				included && s.asksCluster(way[len(way)-1], map[string]bool{})
		}
	}
	return false
}

// wayTo returns the conditions and assignments that lead to the first action
// on a line, and then that action.
func wayTo(file *File, list *parse.ListNode, line int) (way []parse.Node, found bool) {
	if list == nil {
		return nil, false
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode, *parse.TemplateNode:
			if file.LineAt(int(node.Position())) == line {
				return append(way, node), true
			}
			if action, ok := node.(*parse.ActionNode); ok && len(action.Pipe.Decl) > 0 {
				way = append(way, node)
			}
			continue
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		default:
			continue
		}
		for _, inner := range []*parse.ListNode{branch.List, branch.ElseList} {
			if rest, found := wayTo(file, inner, line); found {
				return slices.Concat(way, []parse.Node{branch.Pipe}, rest), true
			}
		}
		if file.LineAt(int(branch.Pos)) == line {
			return append(way, branch.Pipe), true
		}
		if assigns(node) {
			way = append(way, node)
		}
	}
	return nil, false
}

// assigns reports whether a block changes a variable that outlives it.
func assigns(block parse.Node) bool {
	return slices.ContainsFunc(nodesIn[*parse.PipeNode](block), func(pipe *parse.PipeNode) bool { return pipe.IsAssign })
}

// asksCluster follows includes if it has a set to remember them in.
func (s *Set) asksCluster(root parse.Node, followed map[string]bool) (asks bool) {
	walk(root, func(node parse.Node) {
		var name string
		switch node := node.(type) {
		case *parse.IdentifierNode:
			asks = asks || node.Ident == "lookup"
		case *parse.FieldNode:
			asks = asks || slices.Contains(node.Ident, "APIVersions")
		case *parse.VariableNode:
			asks = asks || slices.Contains(node.Ident, "APIVersions")
		case *parse.StringNode:
			name = node.Text
		case *parse.TemplateNode:
			name = node.Name
		}
		if followed != nil && !followed[name] {
			followed[name] = true
			for _, tree := range s.Defined()[name] {
				asks = s.asksCluster(tree.Root, followed) || asks
			}
		}
	})
	return asks
}
