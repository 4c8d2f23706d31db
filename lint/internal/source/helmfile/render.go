package helmfile

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A renderer runs one template of a state.
type renderer struct {
	gotemplate.Run
	loader *loader
	state  *state
	// dir is where readFile and the helpers start.
	dir string
	// release is nil outside the fields and the values files of one.
	release *manifest.Value
	// made holds the texts that functions have read or rendered, with their places.
	made []text.Text
}

func (l *loader) newRenderer(s *state, dir string, release *manifest.Value) *renderer {
	r := &renderer{loader: l, state: s, dir: dir, release: release}
	r.Run = gotemplate.Run{Language: l.project.language, Options: []string{"missingkey=error"}, Funcs: r.functions()}
	return r
}

// The output of a template is YAML, or one string.
const asYAML, asString = true, false

func (r *renderer) render(source text.Text, isYAML bool) (text.Text, *problem.Problem) {
	if !strings.Contains(source.String(), "{{") {
		return source, nil
	}
	pieces, failure := r.Execute(source, r.data(source.String()), r.helpers()...)
	if failure != nil {
		return text.Text{}, r.explain(failure)
	}
	return r.join(pieces, isYAML), nil
}

func (r *renderer) helpers() (helpers []text.Text) {
	for _, name := range r.loader.glob(path.Join(r.dir, "_*.tpl")) {
		if file, failure := r.loader.read(name, text.Place{}); failure == nil {
			helpers = append(helpers, file.Text())
		}
	}
	return helpers
}

// data returns the dot. Each template gets its own, since set and merge change it.
func (r *renderer) data(source string) map[string]any {
	convert := func(v *manifest.Value) any { return r.Data(v.Without(text.StandIn), r.state.typed, v.IsOpen()) }
	values, namespace := convert(r.state.values()), r.state.Get("namespace").String()
	environment := map[string]any{
		"Name": r.loader.environment, "KubeContext": text.StandIn, "Values": values, "Defaults": values,
	}
	if r.state.defaults != nil && strings.Contains(source, ".Environment") {
		environment["Values"] = convert(layered(r.state.known, r.state.passed)) // It lacks the top-level values.
	}
	data := map[string]any{"Values": values, "StateValues": values, "Environment": environment, "Namespace": namespace}
	if r.release != nil {
		data["KubeContext"], data["Chart"] = text.StandIn, ""
		data["Release"] = map[string]any{
			"Name":      r.release.Get("name").String(),
			"Namespace": cmp.Or(namespace, r.release.Get("namespace").String()), "Labels": r.labels(),
			"Chart": r.release.Get("chart").String(), "ChartVersion": r.release.Get("version").String(),
			"KubeContext": text.StandIn,
		}
	}
	return data
}

// typed returns a scalar as helmfile's parser gives it.
func (s *state) typed(scalar *manifest.Value) any {
	if _, isBoolean := scalar.Data().(bool); isBoolean && s.isOld {
		return scalar.Data()
	}
	return scalar.Scalar12()
}

// labels returns those of the release, with the three that helmfile adds.
func (r *renderer) labels() map[string]any {
	labels := map[string]any{
		"name": r.release.Get("name").String(), "namespace": r.release.Get("namespace").String(),
		"chart": path.Base(r.release.Get("chart").String()),
	}
	for _, field := range r.release.Get("labels").Fields() {
		labels[field.Key.String()] = field.Value.String()
	}
	return labels
}

func (r *renderer) explain(f *gotemplate.Error) *problem.Problem {
	f.IsDoubtful = f.IsDoubtful || r.state.values().IsOpen()
	switch {
	case f.IsDoubtful, f.Missing == "":
		return f.Problem("helmfile")
	case f.Missing == "Release" && r.release == nil:
		return problem.Invalid(f.At, "helmfile has no .Release yet when it renders a state file").
			WithHelp("to have it rendered for each release, write {{`{{ .Release.Name }}`}}")
	}
	return r.loader.lackValue(r.state, f.At, f.Missing, f.Near)
}

// lackValue returns the problem of a state value that is not there. Near holds the keys that its map has.
func (l *loader) lackValue(s *state, at text.Place, key string, near []string) *problem.Problem {
	l.lacksValues = true
	expectsValues := s.values() == nil || !isStandard(l.stateFiles[0])
	if mayBeChild := expectsValues && len(s.environments) == 0; mayBeChild || l.project.mayBeGiven(key) {
		return problem.Unchecked(at, "this went unchecked, since the state value %s has to come from helmfile's command line or a parent", key)
	}
	p := problem.Invalid(at, "helmfile fails here%s, since there is no state value %s", l.inEnvironment(), key)
	p.Help = fmt.Sprintf(`set it; or for a default, write (.Values | get "%s" DEFAULT), since helmfile fails before it gets to | default`, key)
	if meant := spelling.Closest(key, near); meant != "" {
		p.Help = fmt.Sprintf("did you mean %s?", meant)
	}
	return p
}

func (l *loader) inEnvironment() string {
	if l.environment == defaultEnvironment {
		return ""
	}
	return " in the environment " + l.environment
}
