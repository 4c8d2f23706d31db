package usage

import (
	"slices"
	"strings"
	"text/template/parse"
)

func (in *interpreter) pipeline(pipe *parse.PipeNode, dot *value) *value {
	if pipe == nil {
		return nil
	}
	var result *value
	isDiscarded := len(pipe.Decl) == 1 && pipe.Decl[0].Ident[0] == "$_"
	for i, command := range pipe.Cmds {
		arguments := make([]*value, 0, len(command.Args))
		for _, argument := range command.Args[1:] {
			arguments = append(arguments, in.operand(argument, dot))
		}
		if i > 0 {
			arguments = append(arguments, result)
		}
		in.at(command)
		if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
			result = in.function(function.Ident, command, arguments, isDiscarded)
		} else if result = in.operand(command.Args[0], dot); len(arguments) > 0 {
			result = in.method(command.Args[0], dot, arguments)
		}
	}
	for _, declared := range pipe.Decl {
		in.assign(declared.Ident[0], result, pipe.IsAssign)
	}
	return result
}

// method follows a call such as .Files.Get "x" or .Values.PathValue "a.b".
func (in *interpreter) method(callee parse.Node, dot *value, arguments []*value) *value {
	switch callee := callee.(type) {
	case *parse.FieldNode:
		in.readWhole(in.chain(dot, callee.Ident[:len(callee.Ident)-1]))
	case *parse.VariableNode:
		in.readWhole(in.chain(in.variable(callee.Ident[0]).value, callee.Ident[1:max(len(callee.Ident)-1, 1)]))
	}
	// That takes in $files.Get.
	name := strings.ToLower(callee.String())
	readsFiles := strings.HasSuffix(name, "files.get") || strings.HasSuffix(name, "files.glob")
	if readsFiles && arguments[0] != nil && len(arguments[0].texts) == 0 {
		mark(&value{nodes: arguments[0].nodes}, NamesFile)
	}
	return in.readWhole(arguments...)
}

// assign declares a variable, or adds to what an existing one may hold.
func (in *interpreter) assign(name string, v *value, exists bool) {
	if !exists {
		in.variables = append(in.variables, variable{name, v})
		return
	}
	existing := in.variable(name)
	if v == nil {
		v = computed()
	}
	existing.value = union(existing.value, v)
}

func (in *interpreter) variable(name string) *variable {
	for i, declared := range slices.Backward(in.variables) {
		if declared.name == name {
			return &in.variables[i]
		}
	}
	return &variable{}
}

func (in *interpreter) operand(operand parse.Node, dot *value) *value {
	v := in.resolve(operand, dot)
	in.at(operand)
	return in.read(v)
}

func (in *interpreter) resolve(operand parse.Node, dot *value) *value {
	switch operand := operand.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return in.chain(dot, operand.Ident)
	case *parse.VariableNode:
		return in.chain(in.variable(operand.Ident[0]).value, operand.Ident[1:])
	case *parse.ChainNode:
		return in.chain(in.resolve(operand.Node, dot), operand.Field)
	case *parse.PipeNode:
		return in.pipeline(operand, dot)
	case *parse.StringNode:
		return constant(operand.Text)
	case *parse.NumberNode:
		return constant(itemKey + operand.Text)
	case *parse.IdentifierNode:
		return in.function(operand.Ident, nil, nil, false)
	}
	return nil
}

func (in *interpreter) chain(v *value, keys []string) *value {
	for _, key := range keys {
		v = in.field(v, key)
	}
	return v
}
