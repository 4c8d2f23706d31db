package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Roots returns the outermost things to build so that every one of files is
// taken in: the folders of kustomizations that no other one includes, and the
// files that none of them names. A base or a patch is never a root.
func Roots(checkout *manifest.Checkout, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	namedBy := map[string][]string{} // from a file or folder to the folders that name it
	components := map[string]bool{}
	for _, file := range checkout.Files {
		if !IsKustomization(file) {
			continue
		}
		dir := path.Dir(file)
		namedBy[file] = append(namedBy[file], dir)
		documents, broken := checkout.In(checkout.Snapshot).Parse(file, text.Place{})
		if broken != nil {
			// Its neighbours may be patches, so they are not taken for releases.
			for _, neighbour := range manifest.Beneath(checkout.Manifests, dir) {
				namedBy[neighbour] = append(namedBy[neighbour], dir)
			}
		}
		for _, k := range documents {
			if k.Is("kustomize.toolkit.fluxcd.io", "Kustomization") {
				delete(namedBy, file) // Flux's object of the same name is a manifest like any other.
			}
			components[dir] = k.Kind() == "Component"
			for _, name := range namesIn(k) {
				resolved, _ := checkout.Resolve(dir, name)
				namedBy[resolved] = append(namedBy[resolved], dir)
			}
		}
	}

	var roots []string
	const open, done = 1, 2
	state := map[string]int{}
	var climb func(name string)
	climb = func(name string) {
		// A ring of kustomizations has no outermost one, and is built to report it.
		isOutermost := state[name] == 0 && len(namedBy[name]) == 0 && !components[name]
		if isOutermost || state[name] == open {
			roots = append(roots, name)
		}
		if state[name] != 0 {
			return
		}
		state[name] = open
		for _, dir := range namedBy[name] {
			climb(dir)
		}
		state[name] = done
	}
	for _, file := range files {
		climb(file)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// IsKustomization reports whether a file has the name of a kustomization file.
func IsKustomization(file string) bool { return slices.Contains(fileNames, path.Base(file)) }

// namesIn returns the files and folders that a kustomization names.
func namesIn(k *manifest.Value) (names []string) {
	var entries []*manifest.Value
	for _, field := range slices.Concat([]string{"resources", "bases"}, patchFields) {
		entries = append(entries, k.Get(field).Items()...)
	}
	for _, args := range slices.Concat(k.Get("configMapGenerator").Items(), k.Get("secretGenerator").Items()) {
		entries = append(entries, args.Get("files").Items()...)
	}
	for _, entry := range entries {
		if name := entry.String() + entry.Get("path").String(); name != "" {
			names = append(names, name[strings.Index(name, "=")+1:])
		}
	}
	return names
}

// Unit returns the unit that reports the problems of a build which concern a
// tool with some kinds of objects. helmvet is no linter for other manifests.
func Unit(build func(*workspace.Snapshot) *Result, kinds ...string) source.Unit {
	return func(snapshot *workspace.Snapshot) source.Found {
		result := build(snapshot)
		holdsKind := slices.ContainsFunc(result.Objects, func(object *Object) bool {
			return slices.Contains(kinds, object.Kind())
		})
		var found source.Found
		for _, p := range result.Problems {
			file := p.At.File
			if !holdsKind && !IsKustomization(file.Path) && !declares(file.Content, kinds) {
				continue
			}
			found.Problems = append(found.Problems, skipTemplate(p))
			found.Files = append(found.Files, file.Path)
		}
		return found
	}
}

// declares reports whether text that may not parse has an object of one of the kinds.
func declares(content string, kinds []string) bool {
	return regexp.MustCompile(`(?m)^(kind|\s*"kind"): *["']?(` + strings.Join(kinds, "|") + `)\b`).MatchString(content)
}

var (
	// statement matches a line of a template in Go, Jinja, Terraform, FreeMarker or ERB, or one that names a whole object.
	statement    = regexp.MustCompile(`(?m)^(\{\{|\s*\{\{-?\s*(if|range|with|end)\b|\s*\{%|\s*%\{|\s*<[#%]|( {0,2}|  - )name(space)?: \{\{)`)
	templateName = regexp.MustCompile(`[._-](ftl|tpl|tmpl|template|gotmpl|j2|jinja|erb)\.\w+$`)
	helmAction   = regexp.MustCompile(`\{\{[^}]*(\.(Values|Release|Chart)\b|\b(include|template) ")`)
)

// skipTemplate takes a file with template statements for input to some other program.
func skipTemplate(p problem.Problem) problem.Problem {
	// In an Application's own values, a Helm expression is a mistake. A template of a chart lies in templates/.
	isHelms := strings.Contains("/"+p.At.File.Path, "/templates/") && helmAction.MatchString(p.At.File.Content)
	isTemplate := isHelms || templateName.MatchString(p.At.File.Path) || statement.MatchString(p.At.File.Content)
	if p.Rule == rule.FileSyntax && isTemplate {
		return *problem.Skipped(p.At, "this file is a template rather than YAML, so it went unchecked")
	}
	return p
}
