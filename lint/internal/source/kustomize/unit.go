package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Unit returns the unit that reports the problems of a build which concern a
// tool with some kinds of objects. helmvet is no linter for other manifests.
func Unit(build func(*workspace.Snapshot) *Result, kinds ...string) source.Unit {
	return func(snapshot *workspace.Snapshot) source.Found {
		result := build(snapshot)
		if len(result.Problems) == 0 {
			return source.Found{}
		}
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
	// statement matches a line of a template in Go, Jinja, Terraform, FreeMarker or ERB.
	statement    = regexp.MustCompile(`(?m)^(\{\{|\s*\{\{-?\s*(if|range|with|end)\b|\s*\{%|\s*%\{|\s*<[#%])`)
	templateName = regexp.MustCompile(`[._-](ftl|tpl|tmpl|template|gotmpl|j2|jinja|erb)\.\w+$`)
	helmAction   = regexp.MustCompile(`\{\{[^}]*(\.(Values|Release|Chart)\b|\b(include|template) ")`)
)

// skipTemplate takes a file with template statements for input to some other program.
func skipTemplate(p problem.Problem) problem.Problem {
	// In an Application's own values, a Helm expression is a mistake. A template of a chart lies in templates/.
	isHelms := strings.Contains("/"+p.At.File.Path, "/templates/") && helmAction.MatchString(p.At.File.Content)
	isTemplate := isHelms || templateName.MatchString(p.At.File.Path) || statement.MatchString(p.At.File.Content)
	if p.Rule == rule.FileSyntax && isTemplate {
		return *manifest.Skipped(p.At, "this file is a template rather than YAML, so it went unchecked")
	}
	return p
}
