package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/render"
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

func targetOf(files *workspace.FS, options Options) (target, error) {
	line := helmcli.OwnLine(files)
	if version := line.Last("--kube-version"); version != "" {
		if _, err := render.ParseKubeVersion(version); err != nil {
			return target{}, err
		}
	}
	if i := slices.IndexFunc(options.VarFiles, func(file string) bool { return !exists(files, file) }); i >= 0 {
		return target{}, fmt.Errorf("%s: no such file", options.VarFiles[i])
	}
	if slices.ContainsFunc(options.Vars, func(assignment string) bool { return !strings.Contains(assignment, "=") }) {
		return target{}, errors.New("--var takes NAME=VALUE")
	}
	operands := line.Operands()
	forOneRelease := line.HasOverrides() || options.Name != ""
	switch {
	case len(operands) > 1 && helmcli.IsHelm(operands[0].String()) && !exists(files, operands[1].String()):
		if line.Command(files) == nil {
			return target{}, errors.New("the command must be helm install, upgrade or template, with a chart")
		}
		return oneRelease(files, options, helmcli.Line.Command)
	case len(operands) == 1 && namesChart(files, operands[0], line, forOneRelease), len(operands) == 0 && forOneRelease && isChart("."):
		return oneRelease(files, options, func(line helmcli.Line, files *workspace.FS) *source.Release {
			release := line.Release(files, append(line.Operands(), text.Plain("."))[0])
			release.NoCluster = true
			return release
		})
	}

	t := target{}
	for _, operand := range operands {
		if !exists(files, operand.String()) && (!forOneRelease || len(operands) == 1) {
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

func oneRelease(files *workspace.FS, options Options, read func(helmcli.Line, *workspace.FS) *source.Release) (target, error) {
	unit := func(files *workspace.FS) source.Found {
		line := helmcli.OwnLine(files)
		release := read(line, files)
		release.Name = cmp.Or(options.Name, release.Name)
		release.Namespace = cmp.Or(release.Namespace, os.Getenv("HELM_NAMESPACE"))
		return source.Found{Releases: []*source.Release{release}, Secrets: line.Secrets()}
	}
	release := unit(files).Releases[0]
	named := append(slices.Clone(release.Files), release.Chart.Path)
	for _, layer := range release.Layers {
		named = append(named, layer.Files()...)
	}
	for _, file := range named {
		if file != "" && file != "-" && !strings.Contains(file, "://") && !exists(files, file) {
			return target{}, fmt.Errorf("%s: no such file or folder", file)
		}
	}
	return target{release: unit}, nil
}

// namesChart tells a chart argument from a path to search.
func namesChart(files *workspace.FS, operand text.Text, line helmcli.Line, forOneRelease bool) bool {
	chart := source.ChartNamed(operand, line.Last("--repo"), ".")
	if chart.Path == "" {
		// A mistyped path looks like repo/name.
		extension := path.Ext(chart.Name)
		looksLikePath := exists(files, operand.String()) || chart.Repository != "" && exists(files, chart.Repository) ||
			extension == ".yaml" || extension == ".yml" || extension == ".tf"
		return !looksLikePath || line.Last("--version") != ""
	}
	if strings.HasSuffix(chart.Path, ".tgz") || strings.HasSuffix(chart.Path, ".tar.gz") {
		return true
	}
	return isChart(chart.Path) && (forOneRelease || !exists(files, path.Join(chart.Path, config.Name)))
}

func isChart(dir string) bool {
	_, err := os.Stat(path.Join(dir, "Chart.yaml"))
	return err == nil
}

func exists(files *workspace.FS, name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist) || files.Overlay()[workspace.Clean(name)] != nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// folder returns the innermost folder that holds all the paths.
func (t target) folder() string {
	if len(t.paths) > 0 {
		for folder := range workspace.Upward(t.paths[0]) {
			if isFolder(folder) && !slices.ContainsFunc(t.paths, func(name string) bool { return !workspace.Within(name, folder) }) {
				return folder
			}
		}
	}
	return "."
}
