package source

import (
	"cmp"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// AddValuesFile adds the values file that name gives, relative to dir. A file
// that cannot be read is a problem of the release, and its content unknown.
func AddValuesFile(snapshot *workspace.Snapshot, spec *release.Spec, dir string, name text.Text) {
	layer := values.Layer{Syntax: lint.YAML, Text: text.Unknown(name.Place())}
	switch {
	case name.IsUnknown():
	case strings.Contains(name.String(), "://"):
		spec.Report(problem.Unchecked(name.Place(), "this values file is a URL, which helmvet does not download, so its values went unchecked"))
	default:
		path := workspace.Join(dir, name.String())
		if strings.TrimSpace(name.String()) == "-" {
			path = workspace.Stdin
		}
		spec.Files = append(spec.Files, path)
		file, err := snapshot.Read(path)
		if err != nil {
			spec.Report(problem.Unreadable(name.Place(), "the values file "+path, err))
			break
		}
		layer.Text = file.Text()
	}
	spec.Layers = append(spec.Layers, layer)
}

// AddPatchFile notes a file that changes the release's output, if a name relative to dir leads to one.
func AddPatchFile(snapshot *workspace.Snapshot, spec *release.Spec, dir, name string) {
	if file, err := snapshot.Read(workspace.Join(dir, name)); err == nil && !snapshot.IsForeign(file.Path) {
		spec.Files, spec.Patches = append(spec.Files, file.Path), append(spec.Patches, file.Text())
	}
}

// FileReader returns the ReadFile of a --set-file layer whose paths are
// relative to dir.
func FileReader(snapshot *workspace.Snapshot, dir string) func(string) (string, error) {
	return func(name string) (string, error) {
		path := workspace.Join(dir, name)
		switch {
		case strings.Contains(name, text.StandIn), strings.Contains(name, "://"):
			return text.StandIn, nil
		case strings.TrimSpace(name) == "-":
			path = workspace.Stdin
		}
		content, err := snapshot.Bytes(path)
		return string(content), err
	}
}

// Top returns the first line of a file, or just its name if it cannot be read.
func Top(snapshot *workspace.Snapshot, name string) text.Place {
	file, _ := snapshot.Read(name)
	return text.Place{Span: cmp.Or(file, &text.File{Path: name}).Line(1)}
}
