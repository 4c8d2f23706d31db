package helmcli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

func (c *command) unknownFlags() []problem.Problem {
	var found []problem.Problem
	for _, f := range c.flags {
		if !isKnownFlag(f.name) && !strings.Contains(f.name, text.StandIn) && !slices.Contains(c.extra, f.first) {
			found = append(found, problem.Problem{
				Rule: rule.UnknownFlag, At: c.Words[f.first].Locate(text.Range{End: len(f.name)}),
				Message: fmt.Sprintf("helm %s has no flag %s in Helm 3.19 or 4.2", c.verb, f.name),
				Help:    fmt.Sprintf("`helm %s --help` lists the flags", c.verb),
			})
		}
	}
	return found
}

// refusal returns the reason why Helm would not even look for the chart.
func (c *command) refusal() (problem.Problem, bool) {
	missing := func(index int, message string) (problem.Problem, bool) {
		return problem.Problem{Rule: rule.MissingArgument, At: c.Words[index].Place(), Message: message}, true
	}
	switch last := len(c.flags) - 1; {
	case last >= 0 && c.flags[last].lacksValue:
		return missing(c.flags[last].first, c.flags[last].name+" needs a value, and the command ends here")
	case len(c.extra) > 0:
		return c.stray(c.extra[0]), true
	case len(c.open) > 0, c.chart != absent && c.isOpaque(c.chart):
	case c.chart == absent:
		return missing(c.program, "helm "+c.verb+" needs a chart, and none is given")
	case c.name == absent && c.verb != "template" && !c.makesName():
		return missing(c.chart, "helm "+c.verb+" takes a name and a chart, and only one of them is given")
	}
	return problem.Problem{}, false
}

func (c *command) stray(index int) problem.Problem {
	found := problem.Problem{
		Rule: rule.StrayArgument, At: c.Words[index].Place(),
		Message: "helm " + c.verb + " takes a name and a chart, and this is a third argument",
		Help:    "if it is part of a value, put the whole value in quotes",
	}
	at := slices.IndexFunc(c.flags, func(f flag) bool { return f.last == index-1 })
	if at < 0 {
		return found
	}
	before, word := c.flags[at], c.Words[index].String()
	key, value, _ := strings.Cut(before.value.String(), "=")
	rewrite := func(title string, first, last int, with ...string) {
		if edits, ok := c.Rewrite(first, last, with); ok {
			found.Fixes = []problem.Fix{{Title: title, Edits: edits}}
		}
	}
	switch {
	case IsSetFlag(before.name) && strings.HasSuffix(before.value.String(), ",") && strings.Contains(word, "="):
		found.Help = "a space after a comma ends the argument; remove it"
		rewrite("Remove the space", index-1, index, c.Words[index-1].String()+word)
	case before.name == string(lint.YAML), IsSetFlag(before.name) && strings.Index(word, "=") > 0 && word[0] != '-':
		found.Help = "repeat " + before.name + ", or join the two with a comma and no space"
		rewrite("Give it a flag of its own", index, index, before.name, word)
	case !IsSetFlag(before.name):
		if before.first == before.last && !takesValue(before.name, c.verb) {
			found.Help = before.name + " stands alone, or takes its value after an ="
		}
	case value == "":
		found.Key, _ = values.ParsePath(key)
		found.Help = "write key=value as one word, with no space around the ="
	default:
		if !strings.Contains(value, ",") {
			found.Key, _ = values.ParsePath(key)
		}
		found.Message = "a space ends the value before this, so helm " + c.verb + " gets an argument that it does not take"
		joined, last := c.Words[index-1].String(), index-1
		for ; slices.Contains(c.extra, last+1); last++ {
			joined += " " + c.Words[last+1].String()
		}
		rewrite("Put the whole value in quotes", index-1, last, joined)
	}
	return found
}
