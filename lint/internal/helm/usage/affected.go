package usage

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// An invocation is a template with one particular argument.
type invocation struct {
	// template is set if Helm itself runs it.
	template string
	callers  []use
}

// A write is a call of set, merge or the like on something that later templates may see.
type write struct {
	by      *invocation
	targets []*node
}

// Affected returns the templates whose output can depend on the values at some
// paths, and those that have to run with them because they write into values
// that the others read.
func (u *Usage) Affected(paths []lint.Path) []string {
	var readers []*invocation
	for _, path := range paths {
		readers = append(readers, u.readers(path)...)
	}
	templates := outermost(readers)
	u.linkOnce.Do(u.link)
	for pending, grown := slices.Clone(u.linked), true; grown; {
		grown = false
		pending = slices.DeleteFunc(pending, func(linked []string) bool {
			if !slices.ContainsFunc(linked, func(name string) bool { return slices.Contains(templates, name) }) {
				return false
			}
			templates, grown = appendNew(templates, linked...), true
			return true
		})
	}
	return templates
}

// link finds, for each write, the templates that make it or can see it.
func (u *Usage) link() {
	for _, w := range u.writes {
		involved := []*invocation{w.by}
		for _, target := range w.targets {
			involved = append(involved, u.readers(target.path)...)
		}
		u.linked = append(u.linked, outermost(involved))
	}
}

func (u *Usage) readers(path lint.Path) (readers []*invocation) {
	// What is written under a computed key may be anywhere in its parent.
	if i := slices.Index(path, lint.Step{Key: anyKey}); i >= 0 {
		path = path[:i]
	}
	for _, a := range u.accessesOf(path) {
		readers = appendInvocations(readers, a.uses)
	}
	return readers
}

func appendInvocations(invocations []*invocation, uses []use) []*invocation {
	for _, u := range uses {
		invocations = append(invocations, u.invocation)
	}
	return invocations
}

// outermost returns the templates from which invocations are reached.
func outermost(invocations []*invocation) []string {
	var templates []string
	seen := map[*invocation]bool{}
	for queue := slices.Clone(invocations); len(queue) > 0; queue = queue[1:] {
		if current := queue[0]; !seen[current] {
			seen[current], queue = true, appendInvocations(queue, current.callers)
			if current.template != "" {
				templates = append(templates, current.template)
			}
		}
	}
	return templates
}
