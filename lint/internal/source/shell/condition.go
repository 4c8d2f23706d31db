package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// test evaluates the arguments of test or [. It knows only comparisons of
// strings: the files of the deploying machine may differ from these.
func (r *runner) test(words []text.Text) outcome {
	switch {
	case len(words) > 1 && words[0].String() == "!":
		return r.test(words[1:]).negated()
	case len(words) == 1:
		return isFilled(words[0])
	case len(words) == 2 && words[0].String() == "-n":
		return isFilled(words[1])
	case len(words) == 2 && words[0].String() == "-z":
		return isFilled(words[1]).negated()
	case len(words) == 2:
		// A script that asks whether a file is there expects that it may not be.
		r.files.doubted = append(r.files.doubted, r.state.resolve(words[1].String()))
	case len(words) != 3 || joinWords(words).IsUnknown():
	case words[1].String() == "=" || words[1].String() == "==":
		return outcomeOf(words[0].String() == words[2].String())
	case words[1].String() == "!=":
		return outcomeOf(words[0].String() != words[2].String())
	}
	return mayFail
}

func isFilled(value text.Text) outcome {
	if value.IsUnknown() && strings.ReplaceAll(value.String(), text.StandIn, "") == "" {
		return mayFail
	}
	return outcomeOf(value.String() != "")
}

// testExpression evaluates what stands in [[ ]].
func (r *runner) testExpression(expression syntax.TestExpr) outcome {
	switch expression := expression.(type) {
	case *syntax.Word:
		return isFilled(r.value(expression))
	case *syntax.ParenTest:
		return r.testExpression(expression.X)
	case *syntax.UnaryTest:
		if expression.Op == syntax.TsNot {
			return r.testExpression(expression.X).negated()
		}
		if operand, ok := expression.X.(*syntax.Word); ok {
			return r.test([]text.Text{text.Plain(expression.Op.String()), r.value(operand)})
		}
	case *syntax.BinaryTest:
		left, leftIsWord := expression.X.(*syntax.Word)
		right, rightIsWord := expression.Y.(*syntax.Word)
		switch operator := expression.Op.String(); {
		case operator == "&&":
			return min(r.testExpression(expression.X), r.testExpression(expression.Y))
		case operator == "||":
			return max(r.testExpression(expression.X), r.testExpression(expression.Y))
		case !leftIsWord || !rightIsWord:
		case operator == "=" || operator == "==":
			return r.matches(r.value(left), right)
		case operator == "!=":
			return r.matches(r.value(left), right).negated()
		}
	}
	return mayFail
}

// matches compares a string with a pattern.
func (r *runner) matches(subject text.Text, pattern *syntax.Word) outcome {
	if pattern.Lit() == "*" {
		return succeeds
	}
	wanted := r.value(pattern)
	if subject.IsUnknown() || wanted.IsUnknown() {
		return mayFail
	}
	if !strings.ContainsAny(wanted.String(), `*?[`) {
		return outcomeOf(subject.String() == wanted.String())
	}
	// Paths are matched in the same way, but for slashes, quotes and sets.
	if pattern.Lit() == "" || strings.ContainsAny(subject.String()+pattern.Lit(), `/[\`) {
		return mayFail
	}
	matched, _ := path.Match(pattern.Lit(), subject.String()) // Only a set or an escape can be malformed.
	return outcomeOf(matched)
}
