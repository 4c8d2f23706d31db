package flux

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const operatorGroup = "fluxcd.controlplane.io"

func newLanguage() *gotemplate.Language {
	return &gotemplate.Language{Left: "<<", Right: ">>", Funcs: sync.OnceValue(func() template.FuncMap {
		funcs := gotemplate.Sprig()
		funcs["inputs"], funcs["slugify"] = gotemplate.Unknown, gotemplate.Unknown
		funcs["toYaml"], funcs["mustToYaml"] = gotemplate.ToYAML, gotemplate.ToYAML
		return funcs
	})}
}

// addResources adds to a build what its ResourceSets make. Of two objects with one identity, the first wins.
func (f *fleet) addResources(result *kustomize.Result) {
	made := map[[3]string]bool{}
	for _, set := range result.Objects {
		if !set.Is(operatorGroup, "ResourceSet") {
			continue
		}
		for _, inputs := range inputsOf(set.Get("spec")) {
			r := &resourceSet{language: f.language, inputs: inputs}
			for _, object := range r.objects(set.Get("spec")) {
				id := [3]string{object.Kind(), object.Namespace(), object.Name()}
				if !made[id] && object.Get("metadata", "annotations", operatorGroup+"/reconcile").String() != "disabled" {
					made[id] = !object.Get("metadata", "name").Text().IsUnknown()
					result.Objects = append(result.Objects, &kustomize.Object{
						Value: object, Files: set.Files, Doubt: cmp.Or(set.Doubt, r.failure),
					})
				}
			}
			if r.failure != nil && strings.Contains(set.Get("spec").Without("dependsOn").YAML().String(), ".toolkit.fluxcd.io") {
				result.Problems = append(result.Problems, *r.failure)
			}
		}
	}
}

// inputsOf returns each set of inputs. A nil stands for those that a provider gives.
func inputsOf(spec *manifest.Value) []*manifest.Value {
	own := spec.Get("inputs").Items()
	switch {
	case spec.Get("inputStrategy", "name").String() == "Permute":
		return []*manifest.Value{nil}
	case len(own) == 0 || len(spec.Get("inputsFrom").Items()) > 0:
		return append(slices.Clip(own), nil)
	}
	return own
}

// A resourceSet fills in the templates of a ResourceSet with one set of inputs.
type resourceSet struct {
	language *gotemplate.Language
	inputs   *manifest.Value
	failure  *problem.Problem
}

// objects returns those of a ResourceSet's spec, or of one of its steps.
func (r *resourceSet) objects(spec *manifest.Value) []*manifest.Value {
	all := slices.Concat(spec.Get("resources").Fill("<<", r.fill).Items(), r.parse(r.render(spec.Get("resourcesTemplate").Text())))
	for _, step := range spec.Get("steps").Items() {
		all = append(all, r.objects(step)...)
	}
	return all
}

// fill renders a scalar. The operator prints each resource as YAML, renders that, and parses it again.
func (r *resourceSet) fill(scalar *manifest.Value) *manifest.Value {
	content := r.render(scalar.Text())
	if content.IsUnknown() || isPrintedInQuotes(scalar) {
		return manifest.String(content)
	}
	document, _ := manifest.First(r.parse(text.Concat(text.Plain("key: "), content)), nil)
	return cmp.Or(document.Get("key"), scalar)
}

func (r *resourceSet) parse(content text.Text) []*manifest.Value {
	documents, broken := manifest.Parse(content)
	if broken != nil && r.failure == nil {
		r.failure = problem.Unchecked(broken.At, "the resources of this ResourceSet went unchecked, since they do not parse once they are filled in")
	}
	return documents
}

var inputUse = regexp.MustCompile(`\binputs\.(\w+(?:\.\w+)*)`)

func (r *resourceSet) render(source text.Text) text.Text {
	inputs := r.inputs
	for _, use := range inputUse.FindAllStringSubmatch(source.String(), -1) {
		// The operator adds id and provider.
		if keys := strings.Split(use[1], "."); r.inputs == nil || keys[0] == "id" || keys[0] == "provider" {
			inputs = inputs.With(manifest.Plain(text.StandIn), keys...)
		}
	}
	run := &gotemplate.Run{Language: r.language, Options: []string{"missingkey=error"}}
	run.Funcs = template.FuncMap{"inputs": func() any {
		run.Taint(r.inputs == nil)
		return run.Data(inputs, (*manifest.Value).Data, false)
	}}
	pieces, failure := run.Execute(source, nil)
	switch {
	case failure != nil && failure.Missing != "" && !failure.IsDoubtful:
		r.failure = problem.Invalid(failure.At, "the ResourceSet's template fails, since one set of inputs has no %s", failure.Missing)
	case failure != nil:
		r.failure = problem.Unchecked(failure.At, "the resources of this ResourceSet went unchecked, since its template fails: %v", failure)
	}
	for i, p := range pieces {
		if use := inputUse.FindStringSubmatch(p.Source.String()); use != nil {
			pieces[i].From = append(pieces[i].From, inputs.Get(strings.Split(use[1], ".")...))
		}
	}
	return gotemplate.Join(pieces)
}
