package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A target is what the arguments ask for: one release, or paths to search.
type target struct {
	release source.Unit
	paths   []string
}

func targetOf(snapshot *workspace.Snapshot, options Options) (target, error) {
	line := helmcli.OwnLine(snapshot)
	if version := line.Last("--kube-version"); version != "" {
		if _, err := helm.ParseKubeVersion(version); err != nil {
			return target{}, err
		}
	}
	if i := slices.IndexFunc(options.VarFiles, func(file string) bool { return !snapshot.Exists(file) }); i >= 0 {
		return target{}, fmt.Errorf("%s: no such file", options.VarFiles[i])
	}
	if slices.ContainsFunc(options.Vars, func(assignment string) bool { return !strings.Contains(assignment, "=") }) {
		return target{}, errors.New("--var takes NAME=VALUE")
	}
	operands := line.Operands()
	forOneRelease := line.HasOverrides() || options.Name != ""
	switch {
	case len(operands) > 1 && helmcli.IsHelm(operands[0].String()) && !snapshot.Exists(operands[1].String()):
		if line.Command() == nil {
			return target{}, errors.New("the command must be helm install, upgrade or template, with a chart")
		}
		return oneRelease(snapshot, options, helmcli.Line.Command)
	case len(operands) == 1 && namesChart(snapshot, operands[0], line, forOneRelease), len(operands) == 0 && forOneRelease && isChart(snapshot, "."):
		return oneRelease(snapshot, options, func(line helmcli.Line) *release.Spec {
			spec := line.Release(append(line.Operands(), text.Plain("."))[0])
			spec.NoCluster = true
			return spec
		})
	}

	t := target{}
	for _, operand := range operands {
		if !snapshot.Exists(operand.String()) && (!forOneRelease || len(operands) == 1) {
			return t, fmt.Errorf("%s: no such file or folder", operand)
		}
		t.paths = append(t.paths, workspace.Clean(operand.String()))
	}
	switch {
	case forOneRelease && len(operands) > 1:
		return t, fmt.Errorf("values are for one chart, but there are %d arguments; put a value with spaces or braces in quotes, and give a release's name with --name", len(operands))
	case forOneRelease:
		return t, errors.New("values are for one chart: name a folder with a Chart.yaml, a .tgz, repo/name or oci://…")
	case len(operands) == 0:
		t.paths = []string{"."}
	}
	return t, nil
}

func oneRelease(snapshot *workspace.Snapshot, options Options, read func(helmcli.Line) *release.Spec) (target, error) {
	unit := func(snapshot *workspace.Snapshot) source.Found {
		line := helmcli.OwnLine(snapshot)
		spec := read(line)
		spec.Name = cmp.Or(options.Name, spec.Name)
		spec.Namespace = cmp.Or(spec.Namespace, snapshot.Getenv("HELM_NAMESPACE"))
		return source.Found{Releases: []*release.Spec{spec}, Secrets: line.Secrets()}
	}
	spec := unit(snapshot).Releases[0]
	for _, file := range append(slices.Clone(spec.Files), spec.Chart.Path) {
		if file != "" && !snapshot.Exists(file) {
			return target{}, fmt.Errorf("%s: no such file or folder", file)
		}
	}
	return target{release: unit}, nil
}

// namesChart tells a chart argument from a path to search.
func namesChart(snapshot *workspace.Snapshot, operand text.Text, line helmcli.Line, forOneRelease bool) bool {
	chart := source.ChartNamed(snapshot, operand, line.Last("--repo"), ".")
	if chart.Path == "" {
		// A mistyped path looks like repo/name.
		extension := path.Ext(chart.Name)
		looksLikePath := snapshot.Exists(operand.String()) || chart.Repository != "" && snapshot.Exists(chart.Repository) ||
			extension == ".yaml" || extension == ".yml" || extension == ".tf"
		return !looksLikePath || line.Last("--version") != ""
	}
	if strings.HasSuffix(chart.Path, ".tgz") || strings.HasSuffix(chart.Path, ".tar.gz") {
		return true
	}
	return isChart(snapshot, chart.Path) && (forOneRelease || !snapshot.Exists(path.Join(chart.Path, config.Name)))
}

func isChart(snapshot *workspace.Snapshot, dir string) bool {
	return snapshot.Exists(path.Join(dir, "Chart.yaml"))
}

// folder returns the innermost folder that holds all the paths.
func (t target) folder(snapshot *workspace.Snapshot) string {
	if len(t.paths) > 0 {
		for folder := range workspace.Upward(t.paths[0]) {
			if snapshot.IsFolder(folder) && !slices.ContainsFunc(t.paths, func(name string) bool { return !workspace.Within(name, folder) }) {
				return folder
			}
		}
	}
	return "."
}
