package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A Form holds the fields that a deploy tool has, and their types.
type Form struct {
	// Reader names what takes the fields, as in "an Application".
	Reader string
	// Example has every field, with a value of its type. A null stands for any value, an
	// empty map for any map, and the key * for any key. The one item of a list stands for all.
	Example func() *Value
	// IsStrict says that the tool refuses a field that it lacks. Otherwise it may just be dropped.
	IsStrict bool
	// IgnoresCase says that the tool takes a field in any letter case.
	IgnoresCase bool
}

// Check returns the mistakes in a document. The refusal is the first among them of a list
// or a map that is none, since nothing can be read of the document then.
func (f *Form) Check(document *Value) (mistakes []problem.Problem, refusal *problem.Problem) {
	c := checker{Form: f}
	c.check(Field{document, document}, "this document", []level{{example: f.Example()}})
	return c.mistakes, c.refusal
}

type checker struct {
	*Form
	mistakes []problem.Problem
	refusal  *problem.Problem
}

// A level is a part of the example, and the keys that lead to it.
type level struct {
	example *Value
	path    lint.Path
}

// check compares a field with the last of the levels that lead to it.
func (c *checker) check(field Field, name string, levels []level) {
	v, here := field.Value, levels[len(levels)-1]
	wanted := here.example.Shape()
	if wanted == lint.Null || v.IsNull() || isPending(v) {
		return
	}
	// A parser of YAML 1.2 still takes yes and no where it wants a boolean.
	word := bare(v.Text())
	isOldBoolean := wanted == lint.Boolean && word.Shape() == wanted && word.AsYAML12().Shape() != wanted
	if v.Shape() != wanted && !isOldBoolean {
		p := problem.Invalid(field.Key.Place(), "%s is %s, but %s takes %s here", name, v.Shape(), c.Reader, wanted)
		if wanted == lint.List {
			p.Help = "start each entry with a dash"
		}
		if c.mistakes = append(c.mistakes, *p); !wanted.IsScalar() {
			c.refusal = cmp.Or(c.refusal, p)
		}
		return
	}
	for _, item := range v.Items() {
		each, _ := First(here.example.Items(), nil)
		c.check(Field{item, item}, "an entry of "+name, append(slices.Clip(levels), level{each, here.path}))
	}
	for _, inner := range v.Fields() {
		key := inner.Key.String()
		isKey := func(own Field) bool {
			name := own.Key.String()
			return name == key || name == "*" || c.IgnoresCase && strings.EqualFold(name, key)
		}
		if i := slices.IndexFunc(here.example.Fields(), isKey); i >= 0 {
			c.check(inner, key, append(slices.Clip(levels), level{here.example.fields[i].Value, here.path.Key(key)}))
		} else if len(here.example.Fields()) > 0 && !isPending(inner.Key) {
			c.mistakes = append(c.mistakes, *c.stray(inner.Key, levels))
		}
	}
}

// isPending reports whether something has yet to fill a scalar in.
func isPending(v *Value) bool {
	return v.Text().IsUnknown() || strings.Contains(v.String(), "{{") || strings.Contains(v.String(), "${")
}

// stray returns the problem of a key that the last of the levels lacks.
func (c *checker) stray(key *Value, levels []level) *problem.Problem {
	here := levels[len(levels)-1]
	p := problem.Invalid(key.Place(), "%s has no field %s %s", c.Reader, key, here)
	if c.IsStrict {
		p.Message += ", and refuses the file"
	} else {
		p.Severity, p.Message = lint.Warning, p.Message+", so it is refused or dropped"
	}
	if meant := here.meant(key.String()); meant != "" {
		p.Message += fmt.Sprintf("; did you mean %s?", meant)
		p.Fixes = problem.FixIn(key.Text(), key.Text().All(), meant, "Rename it to "+meant, false)
		return p
	}
	// A field has most likely slipped in or out by some levels.
	near := here.all()
	for _, outer := range slices.Backward(levels) {
		near = append(near, outer)
	}
	alike := slices.DeleteFunc(here.keys(), func(own string) bool { return !strings.HasPrefix(own, key.String()) })
	if len(alike) == 0 {
		near = append(near, levels[0].all()...)
	}
	for _, other := range near {
		if meant := other.meant(key.String()); meant != "" {
			return p.WithHelp(fmt.Sprintf("%s belongs %s", meant, other))
		}
	}
	if len(alike) > 0 {
		return p.WithHelp("there are " + strings.Join(alike, ", "))
	}
	if strings.Contains(strings.ToLower(key.String()), "values") {
		return p
	}
	p.Severity = lint.Warning
	return p.WithHelp("remove it, unless it belongs to a newer version than helmvet knows")
}

func (l level) keys() (keys []string) {
	for _, field := range l.example.Fields() {
		keys = append(keys, field.Key.String())
	}
	return keys
}

// meant returns the key of the level that a word is, or is a slip for, or "".
func (l level) meant(word string) string {
	if l.example.Get(word) != nil {
		return word
	}
	return spelling.Closest(word, l.keys())
}

// all returns the level and those within it, outermost first.
func (l level) all() []level {
	all := []level{l}
	for i := 0; i < len(all); i++ {
		for _, item := range all[i].example.Items() {
			all = append(all, level{item, all[i].path})
		}
		for _, field := range all[i].example.Fields() {
			all = append(all, level{field.Value, all[i].path.Key(field.Key.String())})
		}
	}
	return all
}

func (l level) String() string {
	if len(l.path) == 0 {
		return "at the top"
	}
	return "under " + l.path.String()
}

// Example returns the Example of a form that is written in flow style.
func Example(written string) func() *Value {
	return sync.OnceValue(func() *Value { return Read(written) })
}

// CheckFields reports the mistakes in the document that declares the release.
func (d *Draft) CheckFields(form *Form, document *Value) {
	mistakes, refusal := form.Check(document)
	d.Problems, d.Unchecked = append(d.Problems, mistakes...), d.Unchecked || refusal != nil
}
