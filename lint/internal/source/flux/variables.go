package flux

import (
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// variables are the postBuild variables of one build, and a record of their use.
type variables struct {
	defined map[string]variable
	// open says that the cluster may define others.
	open bool
	// enabled says that Flux is sure to substitute.
	enabled bool
	// isStrict says that Flux is known to refuse a variable that is not defined.
	isStrict bool
	// at is where they are declared.
	at text.Span

	// files are those of the Kustomizations above the build, and of their variables.
	files    []string
	secrets  []text.Text
	problems []problem.Problem
}

type variable struct {
	text.Text
	isSecret bool
}

func (f *fleet) variables(snapshot *workspace.Snapshot, b *build) *variables {
	v := &variables{defined: map[string]variable{}, open: b.by.build == nil || b.tree.leftOut}
	if b.by.build == nil {
		return v
	}
	k := f.kustomization(snapshot, b.by)
	postBuild := k.Get("spec").Field("postBuild")
	v.at = postBuild.Key.Place().Span
	for by := b.by; by.build != nil; by = by.by {
		v.files = append(v.files, by.object(snapshot).Files...)
		v.open = v.open || by.object(snapshot).Doubt != nil
	}
	for _, reference := range postBuild.Value.Get("substituteFrom").Items() {
		found := f.find(snapshot, b.by, reference, k.Namespace())
		if found.build == nil || found.object(snapshot).Doubt != nil {
			// It may override any of the earlier ones.
			clear(v.defined)
			v.open, v.enabled = true, v.enabled || !reference.Get("optional").IsTrue()
			continue
		}
		object := found.object(snapshot)
		v.files = append(v.files, object.Files...)
		for name, value := range object.Content() {
			v.define(text.Computed(name, value.Place()), value, object.Kind() == "Secret")
		}
	}
	for _, field := range postBuild.Value.Get("substitute").Fields() {
		v.define(field.Key.Text(), field.Value.Text(), false)
	}
	v.enabled = v.enabled || postBuild.Value.Get("substituteStrategy").String() == "Always"
	return v
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alnum:]]*$`)

func (v *variables) define(name, value text.Text, isSecret bool) {
	if !variableName.MatchString(name.String()) && !name.IsUnknown() && !strings.Contains(name.String(), "${") {
		p := problem.Invalid(name.Place(), "Flux refuses the name of the variable %s, and then substitutes nothing in this Kustomization", name)
		p.Help = "a name has only letters, digits and _, and starts with no digit"
		v.problems = append(v.problems, *p)
	}
	if strings.Contains(value.String(), "${") {
		value = text.Unknown(value.Place())
	}
	v.enabled = true
	v.defined[name.String()] = variable{
		text.Computed(strings.ReplaceAll(value.String(), "\n", ""), value.Place()), isSecret,
	}
}
