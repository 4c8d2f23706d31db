package shell

import (
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// handsOn matches what gives a script's variables to code that is out of sight.
var handsOn = regexp.MustCompile(`(?m)(^|[;&|(])\s*(source|\.|eval)\s|allexport|\bset\s+-\w*a|\$\{!|\s-n\s+\w+=`)

// isOnlyUse reports whether nothing else reads the value of a variable. It has to
// be written in the same code, which only assigns the variable apart from this use.
func isOnlyUse(code text.Text, name string, value text.Text) bool {
	s := code.String()
	if own, at := code.Place(), value.Place(); at.File != own.File || at.Start < own.Start {
		return false
	}
	if !assignedName.MatchString(name + "=") { // It is $1 or $@.
		return len(regexp.MustCompile(`\$\{?[`+name+`@*]`).FindAllString(s, -1)) == 1
	}
	// Plain data may be for any program: the environment can have exported its name, as it does NO_PROXY.
	if !strings.ContainsAny(value.String(), `={["'`) {
		return false
	}
	mentions := regexp.MustCompile(`(?:\$\{?[#!]?|[\s(])`+name+`\b`).FindAllString("\n"+s, -1)
	assignment := regexp.MustCompile(`(?m)(?:^|[;&(]|\b(?:then|else|do|local|readonly)\s)[ \t]*` + name + `\+?=`)
	assignments := assignment.FindAllString(s, -1)
	return len(assignments) > 0 && len(mentions) == len(assignments)+1 && !handsOn.MatchString(s)
}
