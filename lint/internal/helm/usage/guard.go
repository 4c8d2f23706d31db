package usage

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A test is a condition, as far as values decide it. A nil test may come out either way.
type test struct {
	// function is and, or, not, eq or hasAPI. It is empty for the truth of the node.
	function string
	operands []*test
	node     *node
	// word is what eq compares the node with, or the API.
	word string
}

const hasAPI = "APIVersions.Has"

// A guard is the test that has to hold for some lines to run, and those around it.
type guard struct {
	*test
	outer *guard
}

// A use is one way to get to a read or a call.
type use struct {
	invocation *invocation
	guard      *guard
}

func not(t *test) *test { return &test{function: "not", operands: []*test{t}} }

// truthOf returns the test of a value that is one place in the values, or nil.
func truthOf(v *value) *test {
	if v == nil || len(v.nodes) != 1 || v.fields != nil || v.texts != nil {
		return nil
	}
	return &test{node: v.nodes[0]}
}

// testOf reads a condition, and records no read.
func (in *interpreter) testOf(condition parse.Node, dot *value) *test {
	switch condition := condition.(type) {
	case *parse.FieldNode, *parse.VariableNode, *parse.DotNode:
		return truthOf(in.resolve(condition, dot))
	case *parse.PipeNode:
		if words := condition.Cmds[0].Args; len(condition.Cmds) == 1 && len(words) > 1 {
			return in.testOfCall(words[0].String(), words[1:], dot)
		} else if len(condition.Cmds) == 1 {
			return in.testOf(words[0], dot)
		}
	}
	return nil
}

func (in *interpreter) testOfCall(function string, arguments []parse.Node, dot *value) *test {
	t, hasWord := &test{function: function}, false
	for _, argument := range arguments {
		if constant, ok := argument.(*parse.StringNode); ok {
			t.word, hasWord = constant.Text, true
		} else {
			t.operands = append(t.operands, in.testOf(argument, dot))
		}
	}
	comparesValue := hasWord && len(arguments) == 2 && len(t.operands) == 1 && t.operands[0] != nil
	switch {
	case hasWord && strings.HasSuffix(function, hasAPI):
		return &test{function: hasAPI, word: t.word}
	case comparesValue && function == "eq":
		return &test{function: "eq", node: t.operands[0].node, word: t.word}
	case comparesValue && function == "ne":
		return not(&test{function: "eq", node: t.operands[0].node, word: t.word})
	case hasWord:
	case function == "not" || function == "empty":
		return not(t.operands[0])
	case function == "and" || function == "or":
		return t
	}
	return nil
}

// A World is what conditions look at.
type World struct {
	Value  func(lint.Path) any
	HasAPI func(string) bool
	// Given holds the user's own values.
	Given map[string]any
}

// Off returns the switches that keep every template from printing the value at a path, or else from testing it.
// Of several ways to get there, it takes the nearest. A condition that it cannot follow counts as met.
func (u *Usage) Off(path lint.Path, world World) []lint.Switch {
	all := u.accessesOf(path)
	if printing := slices.DeleteFunc(slices.Clone(all), func(a *accesses) bool { return !a.isWhole }); len(printing) > 0 {
		all = printing
	}
	var uses []use
	for _, a := range all {
		uses = append(uses, a.uses...)
	}
	s := &solver{World: world, path: u.withoutSubchartBeforeGlobal(path), reached: map[*invocation][]lint.Switch{}}
	return s.reach(uses)
}

// A solver finds what would have to be different for the value at a path to be read.
type solver struct {
	World
	path    lint.Path
	reached map[*invocation][]lint.Switch
}

func (s *solver) reach(uses []use) (nearest []lint.Switch) {
	for i, u := range uses {
		if _, isKnown := s.reached[u.invocation]; !isKnown {
			s.reached[u.invocation] = nil // A template may call itself.
			s.reached[u.invocation] = s.reach(u.invocation.callers)
		}
		switches := s.reached[u.invocation]
		for g := u.guard; g != nil; g = g.outer {
			switches = joined(s.meet(g.test, true), switches)
		}
		if i == 0 || s.isNearer(switches, nearest) {
			nearest = switches
		}
		if nearest == nil {
			break
		}
	}
	return nearest
}

// joined returns the switches of two lists, each path once.
func joined(first, second []lint.Switch) []lint.Switch {
	for _, other := range second {
		if !slices.ContainsFunc(first, func(own lint.Switch) bool { return slices.Equal(own.Path, other.Path) }) {
			first = append(slices.Clip(first), other)
		}
	}
	return first
}

func (s *solver) isNearer(switches, others []lint.Switch) bool {
	return switches == nil || s.distance(switches) < s.distance(others)
}

// distance counts 1 for a switch beside the value or above it, and more for one in another part of the values.
// One that the user has set counts nothing, since it is the likeliest reason.
func (s *solver) distance(switches []lint.Switch) (sum int) {
	for _, one := range switches {
		if _, isGiven := one.Path.In(s.Given); isGiven && one.Path != nil {
			continue
		}
		for around := one.Path.Parent(); !s.path.Within(around); around = around.Parent() {
			sum++
		}
		sum++
	}
	return sum
}

// meet returns the switches that make a test come out as wanted.
func (s *solver) meet(t *test, want bool) (switches []lint.Switch) {
	switch {
	case t == nil:
	case t.function == "not":
		return s.meet(t.operands[0], !want)
	case t.function == hasAPI && want && !s.HasAPI(t.word):
		return []lint.Switch{{Value: t.word}}
	case t.node != nil:
		return s.meetValue(t, want)
	case (t.function == "and") == want:
		for _, operand := range t.operands {
			switches = joined(switches, s.meet(operand, want))
		}
	default:
		for i, operand := range t.operands {
			if own := s.meet(operand, want); i == 0 || s.isNearer(own, switches) {
				switches = own
			}
		}
	}
	return switches
}

func (s *solver) meetValue(t *test, want bool) []lint.Switch {
	// In a range over routes, the switch for routes.main.labels is routes.main.enabled.
	path := slices.Clone(t.node.path)
	for i, step := range path {
		if step.Key == anyKey && i < len(s.path) && s.path.Within(path[:i]) {
			path[i] = s.path[i]
		}
	}
	if path.Meets(s.path) || slices.Contains(path, lint.Step{Key: anyKey}) {
		return nil // A value is no switch for itself.
	}
	value := s.Value(path)
	isTrue := !helm.IsEmpty(value) && value != false && value != "" && !helm.Equal(value, 0.0)
	switch {
	case t.function == "eq" && (value == t.word) == want, t.function == "" && isTrue == want:
		return nil
	case t.function == "eq" && want:
		return []lint.Switch{{Path: path, Value: t.word}}
	case t.function == "" && (value == nil || lint.ShapeOf(value) == lint.Boolean):
		return []lint.Switch{{Path: path, Value: want}}
	}
	return []lint.Switch{{Path: path}}
}
