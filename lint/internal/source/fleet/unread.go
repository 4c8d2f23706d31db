package fleet

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// deployFile matches the names of the files that may deploy: manifests, scripts, and those of build tools.
var deployFile = regexp.MustCompile(`(?i)(\.(ya?ml(\.gotmpl)?|toml|(ba|z)?sh|ps1|bat|cmd|mk|just|groovy)|(make|jenkins|just|tilt|earth)file[^/]*)$`)

// deploySigns match the ways to deploy with Helm. Each starts with plain text, which makes the search quick.
var deploySigns = []*regexp.Regexp{
	regexp.MustCompile(`helm[34]?(\.exe)? +(secrets +)?(install|upgrade) `),
	regexp.MustCompile(`HELM\w*[)}]* +(install|upgrade) `),
	// These are for Tilt, skaffold, Fleet, DevSpace, Ansible, Crossplane, Cluster API, kustomize and GitHub.
	regexp.MustCompile(`helm(_resource|_remote)?\(\s*['"]`),
	regexp.MustCompile(`helm:\s*\n(?:.*\n){0,5}?\s*(releases|chart|chart_ref|releaseName):`),
	regexp.MustCompile(`helm\.crossplane\.io/v\w+\s+kind: Release\b`),
	regexp.MustCompile(`kind: HelmChart(Proxy|InflationGenerator)\b`),
	regexp.MustCompile(`helmChartInflationGenerator:`),
	regexp.MustCompile(`uses: \S*(deploy\S*helm|helm\S*deploy|/helm@)`),
	// These are helmwave, and a state file of helmfile in which no release was found.
	regexp.MustCompile(`\nreleases:\s+(?:.*\n){0,20}?[ -]*chart:`),
}

// unread returns a unit for each file that deploys with Helm and that no source reads, and for what cannot be opened.
func (f *Fleet) unread(repository *source.Repository) (units []source.Unit) {
	add := func(p *problem.Problem) { units = append(units, source.Reporting(*p)) }
	for _, dir := range f.search.scanner.Closed {
		add(problem.Unchecked(source.Top(f.Snapshot, dir), "this folder cannot be opened, so any release in it went unchecked"))
	}
	isRead := map[string]bool{}
	for _, u := range f.Units {
		for _, name := range u.Reads {
			isRead[name] = true
		}
	}
	for _, name := range repository.Files {
		if isRead[name] || !deployFile.MatchString(path.Base(name)) {
			continue
		}
		switch file, err := f.Snapshot.Read(name); {
		case errors.Is(err, fs.ErrPermission):
			add(problem.Unchecked(source.Top(f.Snapshot, name), "this file cannot be opened, so any release in it went unchecked"))
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			add(problem.Skipped(source.Top(f.Snapshot, name), "this file was not searched for releases: %v", err))
		case err == nil:
			isInChart := func(r *Release) bool { return r.HasInChart(name) && strings.HasSuffix(name, "ml") }
			if at, found := findDeploy(file); found && !slices.ContainsFunc(f.Releases, isInChart) {
				add(problem.Skipped(at, "this file deploys with Helm in a way that helmvet does not read, so that went unchecked").
					WithHelp("declare its releases under releases: in .helmvet.yaml, or list the file under exclude:"))
			}
		}
	}
	return units
}

// findDeploy returns the first sign of a deploy that is not in a comment or in prose.
func findDeploy(file *text.File) (text.Place, bool) {
	for _, sign := range deploySigns {
		for _, match := range sign.FindAllStringIndex(file.Content, -1) {
			line := file.Line(file.LineAt(match[0] + 1))
			if !strings.ContainsAny(file.Content[min(line.Start, match[0]):match[0]], "#`") {
				return text.Place{Span: line}, true
			}
		}
	}
	return text.Place{}, false
}
