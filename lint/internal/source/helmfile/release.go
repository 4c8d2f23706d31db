package helmfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A reader makes a release of one entry of releases.
type reader struct {
	manifest.Draft
	loader *loader
	state  *state
	// entry has what it inherits, and its own name, chart and labels rendered.
	entry *manifest.Value
	// isDeployed says that it is installed and selected.
	isDeployed bool
}

func (l *loader) newSpec(name string, at text.Place) *release.Spec {
	spec := &release.Spec{Name: name, At: at}
	if l.environment != defaultEnvironment {
		spec.Environment = l.environment
	}
	return spec
}

// standIn stands for the releases of a state file that cannot be loaded.
func (l *loader) standIn(s *state, why *problem.Problem) *release.Spec {
	spec := l.newSpec(path.Base(s.file), text.Place{Span: (&text.File{Path: s.file}).Span(0, 0)})
	spec.Unchecked, spec.Problems, spec.Files = true, []problem.Problem{*why}, slices.Clone(l.reads)
	return spec
}

func (l *loader) addRelease(s *state, written *manifest.Value) *reader {
	outer := l.reads
	l.reads = slices.Clip(outer)
	defer func() { l.reads = outer }()

	r := &reader{loader: l, state: s, Draft: manifest.Draft{
		Spec: l.newSpec(written.Get("name").String(), cmp.Or(written.Get("name"), written).Place()),
	}}
	r.resolve(written)
	switch isWanted := !r.Unchecked && r.isInstalled() && r.isSelected() && r.findChart(); {
	case r.Unchecked:
	case !isWanted:
		return r
	default:
		r.addSettings()
		r.addOverrides()
		given := s.values()
		r.IsToolsOwn = func(key lint.Path, at text.Span) bool { return l.isOwnKey(given, key, at) }
		r.isDeployed, l.stateValues[r.Spec] = true, given
	}
	r.Files = append(r.Files, l.reads...)
	l.found.Releases, l.found.Secrets = append(l.found.Releases, r.Spec), append(l.found.Secrets, r.Secrets...)
	return r
}

// maxLateRounds is how often helmfile renders the fields that refer to each other.
const maxLateRounds = 6

// resolve gives the entry what it inherits, and renders the fields that make .Release.
func (r *reader) resolve(written *manifest.Value) {
	if written.Shape() != lint.Map {
		r.GiveUp(problem.Unchecked(written.Place(), "this release went unchecked, since it is known only at deploy time"))
		return
	}
	var inherit []*manifest.Value
	defaults := r.state.Get("defaultInherit")
	for _, name := range append(slices.Clip(defaults.Items()), defaults) {
		isNamed := func(own *manifest.Value) bool { return own.Get("template").String() == name.String() }
		if name.String() != "" && !slices.ContainsFunc(written.Get("inherit").Items(), isNamed) {
			inherit = append(inherit, (*manifest.Value)(nil).With(name, "template"))
		}
	}
	inherited := r.inherit(written, inherit, nil)
	if r.Unchecked {
		return
	}
	inherited = inherited.With(inherited.Get("labels").Overlay(r.state.Get("commonLabels"), false), "labels")
	r.entry = inherited
	for range maxLateRounds {
		next, before := inherited, r.entry
		for _, key := range []string{"name", "namespace", "chart", "version", "labels"} {
			next = next.With(r.late(inherited.Get(key)), key)
		}
		r.entry, r.Unchecked = next, len(r.Problems) > 0
		if r.Unchecked || helm.Equal(next.Data(), before.Data()) {
			break
		}
	}
	r.Name = strings.TrimSpace(r.entry.Get("name").String())
	r.Namespace = strings.TrimSpace(cmp.Or(r.state.Get("namespace").String(), r.entry.Get("namespace").String()))
}

// inherit lays an entry over its templates. Lists are joined, the templates' first.
func (r *reader) inherit(entry *manifest.Value, first []*manifest.Value, above []string) (merged *manifest.Value) {
	unknown := checkLists(entry, "values", "valuesTemplate", "secrets", "set", "setTemplate", "setString")
	if unknown != nil {
		r.GiveUp(unknown)
	}
	parents := slices.Concat(first, entry.Get("inherit").Items())
	if single := entry.Get("inherit"); single.Shape() == lint.Map {
		parents = append(parents, single)
	}
	for _, parent := range parents {
		name := parent.Get("template")
		template := r.state.Get("templates").Field(name.String())
		switch {
		case r.Unchecked:
		case name.Text().IsUnknown():
			r.GiveUp(problem.Unchecked(name.Place(), "this release went unchecked, since its template is known only at deploy time"))
		case template.Key == nil:
			r.GiveUp(problem.Invalid(cmp.Or(name, parent).Place(), "helmfile has no template named %q for this release to inherit", name))
		case slices.Contains(above, name.String()):
			r.GiveUp(problem.Invalid(name.Place(), "the template %s ends up inheriting from itself", name))
		default:
			own := r.inherit(template.Value, nil, append(slices.Clip(above), name.String()))
			merged = merged.Overlay(own.Without(parent.Get("except").Strings()...), true)
		}
	}
	return merged.Overlay(entry, true)
}

// late renders the strings in a field, as helmfile does even in a plain state file.
// One that fails is reported, and is unknown.
func (r *reader) late(field *manifest.Value) *manifest.Value {
	return field.Fill("{{", func(scalar *manifest.Value) *manifest.Value {
		content, failure := r.loader.newRenderer(r.state, r.state.dir, r.entry).render(scalar.Text(), asString)
		if failure != nil {
			r.Report(failure)
			content = text.Unknown(scalar.Place())
		}
		if content.Place().File == nil {
			return manifest.String(content).At(scalar.Place())
		}
		return manifest.String(content)
	})
}

// isInstalled takes what is known only at deploy time for a yes.
func (r *reader) isInstalled() bool {
	for _, key := range []string{"installed", "condition"} {
		word := strings.TrimSpace(cmp.Or(r.late(r.entry.Get(key+"Template")), r.entry.Get(key)).String())
		if slices.Contains([]string{"false", "no", "off", "n"}, strings.ToLower(word)) {
			if key == "installed" {
				r.loader.found.Uninstalled = append(r.loader.found.Uninstalled, r.Spec)
			}
			return false
		}
	}
	condition, values := r.entry.Get("condition"), r.state.values()
	keys := strings.Split(condition.String(), ".")
	switch parent, enabled := values.Get(keys[:len(keys)-1]...), values.Get(keys...); {
	case condition.Shape() != lint.String, condition.String() == "", condition.String() == "true",
		condition.Text().IsUnknown():
		return true
	case keys[len(keys)-1] != "enabled":
		r.GiveUp(problem.Invalid(condition.Place(), "helmfile refuses this condition, since it does not end in .enabled"))
	case enabled.Text().IsUnknown(), enabled == nil && values.IsOpen():
		return true
	case parent.Shape() != lint.Map && len(keys) > 1:
		r.GiveUp(r.loader.lackValue(r.state, condition.Place(), strings.Join(keys[:len(keys)-1], "."), nil))
	case enabled.Shape() == lint.String &&
		slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(enabled.String())):
		r.loader.report(&problem.Problem{
			Rule: rule.TruthyString, At: enabled.Place(), Help: "write true, without quotes",
			Message: fmt.Sprintf("%s is a string to helmfile, which takes anything but the boolean true for off, and leaves out the release %s", condition, r.Name),
		})
	}
	return values.Get(keys...).IsTrue()
}

// isSelected reports whether the release meets one of the selectors that a parent gives.
func (r *reader) isSelected() bool {
	labels := r.loader.newRenderer(r.state, r.state.dir, r.entry).labels()
	return len(r.state.selectors) == 0 || slices.ContainsFunc(r.state.selectors, func(selector string) bool {
		return !slices.ContainsFunc(strings.Split(selector, ","), func(term string) bool {
			key, value, _ := strings.Cut(term, "=")
			key, isNegated := strings.CutSuffix(key, "!")
			return (labels[key] == value) == isNegated
		})
	})
}

// setting returns a field of the release, or else of the state or its helmDefaults.
func (r *reader) setting(key string) *manifest.Value {
	return cmp.Or(r.entry.Get(key), r.state.Get(key), r.state.Get("helmDefaults", key))
}

func (r *reader) addSettings() {
	r.KubeVersion, r.APIVersions = r.setting("kubeVersion").String(), r.setting("apiVersions").Strings()
	r.SkipSchema = r.setting("skipSchemaValidation").IsTrue()
	r.IsPatched = r.isRenderedFirst() || r.setting("postRenderer").String() != ""
	r.Deployer.Label, r.Deployer.TakesOwnership = r.setting("kubeContext").String(), r.setting("takeOwnership").IsTrue()
	for _, key := range slices.Concat(patchKeys, []string{"postRenderer", "postRendererArgs", "forceNamespace"}) {
		r.addPatches(r.setting(key))
	}
	if added := r.entry.Field("dependencies"); len(added.Value.Items()) > 0 {
		r.GiveUp(problem.Unchecked(added.Key.Place(), "this release went unchecked, since helmfile adds dependencies to its chart"))
	}
}

var patchKeys = []string{"jsonPatches", "strategicMergePatches", "transformers"}

// isRenderedFirst reports whether helmfile renders the chart, and deploys what it makes of the output.
func (r *reader) isRenderedFirst() bool {
	return r.entry.Get("forceNamespace").String() != "" ||
		slices.ContainsFunc(patchKeys, func(key string) bool { return len(r.entry.Get(key).Items()) > 0 })
}

func (r *reader) addPatches(setting *manifest.Value) {
	if !setting.IsNull() {
		r.Patches = append(r.Patches, setting.YAML())
	}
	for _, name := range append(slices.Clip(setting.Items()), setting) {
		source.AddPatchFile(r.loader.Snapshot, r.Spec, r.state.dir, name.String())
	}
}

// isPrepared reports whether a hook runs before the release's files are read, and may make them.
func (r *reader) isPrepared() bool {
	hooks := slices.Concat(r.state.Get("hooks").Items(), r.entry.Get("hooks").Items())
	return slices.ContainsFunc(hooks, func(hook *manifest.Value) bool {
		return slices.ContainsFunc(hook.Get("events").Strings(), func(event string) bool {
			return strings.HasPrefix(event, "pre") && event != "preuninstall"
		})
	})
}
