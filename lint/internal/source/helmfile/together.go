package helmfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// This file finds the mistakes that show only among all releases of a state.

// checkNames finds a release that is declared twice, and one that is needed and not declared.
func (s *state) checkNames(all []*reader) {
	var names []string
	for _, r := range all {
		names = append(names, r.Name)
		if r.entry == nil || s.doubt.File != nil || strings.Contains(r.Name+r.Namespace, text.StandIn) {
			return
		}
	}
	for i, r := range all {
		// With other labels, a selector on the command line may pick one of the two.
		isSame := func(other *reader) bool {
			return other.isDeployed && other.Name == r.Name && other.Namespace == r.Namespace &&
				other.Deployer.Label == r.Deployer.Label &&
				helm.Equal(other.entry.Get("labels").Data(), r.entry.Get("labels").Data())
		}
		if first := slices.IndexFunc(all[:i], isSame); first >= 0 && r.isDeployed {
			r.Report(problem.Invalid(r.At, "helmfile refuses two releases named %s in one namespace", r.Name).
				WithRelated("the other one is declared here", all[first].At))
		}
		for _, need := range r.late(r.entry.Get("needs")).Items() {
			parts := append([]string{r.Namespace}, strings.Split(need.String(), "/")...)
			namespace, name := cmp.Or(s.Get("namespace").String(), parts[len(parts)-2]), parts[len(parts)-1]
			isNeeded := func(other *reader) bool { return other.Name == name && other.Namespace == namespace }
			if name == "" || need.Text().IsUnknown() || len(s.selectors) > 0 || slices.ContainsFunc(all, isNeeded) {
				continue
			}
			p := problem.Invalid(need.Place(), "helmfile fails%s, since %s needs %s, which this state file does not declare", r.loader.inEnvironment(), r.Name, need)
			if other := slices.Index(names, cmp.Or(spelling.Closest(name, names), name)); other >= 0 {
				p.Help = "did you mean " + strings.TrimPrefix(all[other].Namespace+"/"+names[other], "/") + "?"
			}
			r.Report(p)
		}
	}
}

var (
	// stateUse matches what can read a state value.
	stateUse = regexp.MustCompile(`(?s)\{\{.*?\}\}|condition:[^\n]*|inherits:`)
	// wholeUse matches a use of the state values that names no key.
	wholeUse = regexp.MustCompile(`Values\s*(\|\s*get(OrNil)?\s+[^"\s]|\|\s*[^g\s]|[^."|\w\s])|inherits:`)
)

// isOwnKey reports whether a key that reaches a chart is a state value that may serve
// a template too: all state values are passed on, or some template names it.
func (l *loader) isOwnKey(given *manifest.Value, key lint.Path, at text.Span) (isOwn bool) {
	given.Walk(func(path lint.Path, field manifest.Field) {
		isOwn = isOwn || field.Key.Place().Span == at && (slices.Equal(path, key) || strings.Contains(l.uses, path.String()))
	})
	return isOwn
}

// noteUnpassed has each release try the state values that nothing reads, which may be meant for its chart.
func (l *loader) noteUnpassed() {
	var uses []string
	passed := map[*text.File]bool{}
	for _, file := range l.Inputs {
		if file != nil {
			uses = append(uses, stateUse.FindAllString(file.Content, -1)...)
		}
	}
	for _, spec := range l.found.Releases {
		for _, layer := range spec.Layers {
			file := layer.Text.Place().File
			passed[file] = file != nil && !slices.Contains(l.stateFiles, file.Path)
		}
	}
	if l.uses = strings.Join(uses, "\n"); wholeUse.MatchString(l.uses) {
		return
	}
	for spec, given := range l.stateValues {
		given.Walk(func(key lint.Path, field manifest.Field) {
			isLeaf := field.Value.Shape() != lint.Map && !field.Value.Text().IsUnknown()
			if at := field.Key.Place(); isLeaf && !passed[at.File] && !strings.Contains(l.uses, key[0].Key) {
				spec.Lost = append(spec.Lost, release.Lost{
					Key: key, Value: field.Value.Data(), At: at, IfDeclared: true,
					Why:  "it is one of helmfile's own values, and no template passes it on",
					Help: "give it under the release's values, or print it there with {{ .Values." + key.String() + " }}",
				})
			}
		})
	}
}
