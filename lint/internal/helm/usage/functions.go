package usage

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// function models a call. Its command is nil for a call with no arguments.
func (in *interpreter) function(name string, command *parse.CommandNode, arguments []*value, discarded bool) *value {
	argument := func(i int) *value {
		if i < 0 || i >= len(arguments) {
			return nil
		}
		return arguments[i]
	}
	first, last := argument(0), argument(len(arguments)-1)
	rest := arguments[min(1, len(arguments)):]

	switch name {
	case "include":
		in.include(first, argument(1))
		return nil
	case "tpl":
		return in.tpl(first, argument(1))
	case "required":
		mark(last, Required)
		return last
	case "fail":
		mark(&value{nodes: in.tested}, GuardsFail)
	case "default":
		mark(last, Defaulted)
		noteFallback(last, first, command)
		return either(arguments)
	case "and", "or", "coalesce", "deepCopy", "mustDeepCopy":
		return either(arguments)
	case "ternary":
		mark(last, Tested)
		return either(arguments[:min(2, len(arguments))])
	case "eq", "ne":
		compare(union(arguments...), union(arguments...))
	case "has":
		compare(first, in.field(last, anyKey))
	case "len":
		in.read(in.field(first, anyKey))
		return madeOf(arguments)
	case "not", "empty", "kindIs", "kindOf", "typeIs", "typeOf", "typeIsLike":
		return madeOf(arguments)
	case "omit", "pick":
		return first
	case "unset":
		in.writeEntry(first, argument(1))
		return first
	case "rest", "initial", "reverse", "compact", "slice", "concat":
		return shuffled(either(arguments))
	case "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite":
		if !strings.Contains(name, "Overwrite") && len(arguments) > 1 {
			mark(union(arguments[:len(arguments)-1]...), Merged)
		}
		return in.merge(command, arguments, discarded)
	case "set":
		return in.set(first, argument(1), argument(2), discarded)
	case "dict":
		return dict(arguments)
	case "list", "tuple":
		return tuple(arguments)
	case "append", "prepend", "mustAppend", "mustPrepend":
		return shuffled(union(first, listOf(rest...)))
	case "index", "get":
		return in.lookUp(first, rest)
	case "hasKey":
		return madeOf([]*value{in.lookUp(first, rest)})
	case "dig":
		return union(in.lookUp(last, arguments[:max(len(arguments)-2, 0)]), argument(len(arguments)-2))
	case "pluck":
		return listOf(in.lookUp(union(rest...), arguments[:min(1, len(arguments))]))
	case "first", "last", "mustFirst", "mustLast":
		return in.read(in.field(first, anyKey))
	case "keys":
		in.read(in.field(union(arguments...), anyKey))
		return nil
	case "print":
		return union(in.readWhole(arguments...), formatted(strings.Repeat("%v", len(arguments)), arguments))
	case "printf":
		return union(in.readWhole(arguments...), formatted(pattern(first), rest))
	}
	return in.readWhole(arguments...)
}

// either is a value that may be any of the arguments, the unmodelled ones included.
func either(arguments []*value) *value {
	result := union(arguments...)
	if result != nil && len(result.texts) > 0 && slices.Contains(arguments, nil) {
		return union(result, computed())
	}
	return result
}

// madeOf is the result of a function that looks only at the surface of its arguments.
func madeOf(arguments []*value) *value {
	all := union(arguments...)
	if all == nil {
		return nil
	}
	return &value{derived: slices.Concat(all.nodes, all.derived)}
}

func mark(v *value, use Use) {
	if v != nil {
		for _, n := range slices.Concat(v.nodes, v.derived) {
			n.use |= use
		}
	}
}

// noteFallback notes what a call of default puts in the place of a value.
func noteFallback(v, fallback *value, call *parse.CommandNode) {
	if v != nil && fallback != nil {
		for _, n := range v.nodes {
			n.fallbacks = appendNew(n.fallbacks, fallback.nodes...)
		}
	}
	if call != nil && len(call.Args) > 1 && strings.Trim(call.Args[1].String(), `"()`) == "true" {
		mark(v, fallsToTrue)
	}
}

// compare notes that a value is compared with some constants.
func compare(v, constants *value) {
	if v == nil || constants == nil {
		return
	}
	for _, n := range v.nodes {
		for _, word := range constants.texts {
			if !strings.ContainsAny(word, anyKey+itemKey) {
				n.words = appendNew(n.words, word)
			}
		}
	}
}

func (in *interpreter) lookUp(container *value, keys []*value) *value {
	for _, key := range keys {
		container = in.entries(container, key)
	}
	return in.read(container)
}

// entries returns what a container may hold under a key.
func (in *interpreter) entries(container, key *value) *value {
	var found []*value
	for _, name := range key.keys() {
		found = append(found, in.field(container, name))
	}
	return union(found...)
}

func dict(arguments []*value) *value {
	d := &value{fields: map[string]*value{}}
	for i := 0; i+1 < len(arguments); i += 2 {
		for _, key := range arguments[i].keys() {
			d.fields[key] = union(d.fields[key], arguments[i+1])
		}
	}
	return d
}

// write notes that a function changes its argument, in case that is among the values.
func (in *interpreter) write(target *value) {
	if target == nil {
		return
	}
	targets := slices.Clone(target.nodes)
	for _, context := range target.contexts {
		targets = append(targets, context.values)
	}
	if len(targets) > 0 {
		in.usage.writes = append(in.usage.writes, write{in.invocation, targets})
	}
}

// writeEntry is write for an entry in the part of a container that outlives the running template.
func (in *interpreter) writeEntry(container, key *value) {
	if container != nil {
		in.write(in.entries(&value{nodes: container.nodes, contexts: container.contexts}, key))
	}
}

// set changes a dict in place, as the real one does. What is put anywhere
// else can be followed only through the result.
func (in *interpreter) set(target, key, item *value, discarded bool) *value {
	in.writeEntry(target, key)
	if target == nil || target.fields == nil || len(target.nodes) > 0 || len(target.contexts) > 0 {
		if discarded {
			in.readWhole(item)
		}
		return union(target, dict([]*value{key, item}))
	}
	// A copy of the item keeps a dict that is put into itself finite.
	item = union(item, &value{})
	for _, name := range key.keys() {
		target.fields[name] = union(target.fields[name], item)
	}
	return target
}

func (in *interpreter) merge(command *parse.CommandNode, arguments []*value, discarded bool) *value {
	merged := union(arguments...)
	if command == nil || len(command.Args) < 2 {
		return merged
	}
	// A copy is written in parentheses: merge (deepCopy .a) .b.
	if !strings.Contains(command.Args[1].String(), "eepCopy") {
		in.write(arguments[0])
	}
	if target, ok := command.Args[1].(*parse.VariableNode); ok && len(target.Ident) == 1 && target.Ident[0] != "$" {
		in.assign(target.Ident[0], merged, true)
	} else if discarded {
		in.readWhole(arguments[1:]...)
	}
	return merged
}

func (in *interpreter) include(name, dot *value) {
	patterns := []string{anyKey}
	if name != nil && len(name.texts) > 0 && len(name.nodes) == 0 {
		patterns = name.texts
	}
	for _, pattern := range patterns {
		known := strings.Split(pattern, anyKey)
		if len(known) == 1 {
			in.call(pattern, dot)
			continue
		}
		prefix, suffix := known[0], known[len(known)-1]
		if prefix == "" && suffix == "" {
			in.readWhole(dot)
			continue
		}
		for defined := range in.defined {
			if strings.HasPrefix(defined, prefix) && strings.HasSuffix(defined, suffix) {
				in.call(defined, dot)
			}
		}
	}
}

// tpl reads its text whole. What the text may read from a chart's values is
// for AnalyzeTexts to say; any other data counts as read.
func (in *interpreter) tpl(content, data *value) *value {
	result := in.readWhole(content)
	data.eachNode(0, func(n *node) {
		if !n.isTop {
			in.record(&n.wholeReads)
		}
	})
	if content != nil && slices.ContainsFunc(content.texts, MayReadValues) {
		in.readWhole(data)
	}
	return result
}

// pattern returns the one text that v is known to be, with anyKey for what is not known.
func pattern(v *value) string {
	if v == nil || len(v.texts) != 1 || len(v.nodes) > 0 || strings.HasPrefix(v.texts[0], itemKey) {
		return anyKey
	}
	return v.texts[0]
}

func formatted(format string, arguments []*value) *value {
	return constant(templates.FormatVerb.ReplaceAllStringFunc(format, func(verb string) string {
		if len(arguments) == 0 || verb != "%s" && verb != "%v" {
			arguments = nil
			return anyKey
		}
		next := arguments[0]
		arguments = arguments[1:]
		return pattern(next)
	}))
}
