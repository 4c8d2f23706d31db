package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// searchOf reads the arguments, which describe one release or name paths to search.
func searchOf(snapshot *workspace.Snapshot, options Options) (*fleet.Search, error) {
	line := helmcli.OwnLine(snapshot)
	if err := checkFlags(line, options); err != nil {
		return nil, err
	}
	search := &fleet.Search{
		HelmVersion: options.HelmVersion, Vars: options.Vars, VarFiles: options.VarFiles, IsConfigNamed: options.Config != "",
	}
	operands := line.Operands()
	forOneRelease := line.HasOverrides() || options.Name != ""
	var err error
	switch {
	case options.Staged && len(operands) == 0 && !forOneRelease:
	case len(operands) > 1 && helmcli.IsHelm(operands[0].String()) && !snapshot.Exists(operands[1].String()):
		if !line.IsRelease() {
			return nil, errors.New("the command must be helm install, upgrade or template, with a chart")
		}
		search.CommandLine, err = oneRelease(snapshot, options, helmcli.Line.Command)
	case len(operands) == 1 && namesChart(snapshot, operands[0], line, forOneRelease),
		len(operands) == 0 && forOneRelease && isChart(snapshot, "."):
		search.CommandLine, err = oneRelease(snapshot, options, func(line helmcli.Line) *release.Spec {
			spec := line.Release(append(line.Operands(), text.Plain("."))[0])
			spec.NoCluster = true
			return spec
		})
	default:
		search.Paths, err = pathsOf(snapshot, operands, forOneRelease)
	}
	return search, err
}

func checkFlags(line helmcli.Line, options Options) error {
	if version := line.Last("--kube-version"); version != "" {
		if _, err := helm.ParseKubeVersion(version); err != nil {
			return err
		}
	}
	for _, file := range options.VarFiles {
		if !line.Snapshot.Exists(file) {
			return fmt.Errorf("%s: no such file", file)
		}
	}
	if slices.ContainsFunc(options.Vars, func(assignment string) bool { return !strings.Contains(assignment, "=") }) {
		return errors.New("--var takes NAME=VALUE")
	}
	return nil
}

func pathsOf(snapshot *workspace.Snapshot, operands []text.Text, forOneRelease bool) (paths []string, err error) {
	if forOneRelease && len(operands) > 1 {
		if followsChart(snapshot, operands[0].String(), operands[1].String()) {
			return nil, forgottenFlag(operands[1].String())
		}
		return nil, fmt.Errorf("values are for one chart, but there are %d arguments; put a value with spaces or braces in quotes, and give a release's name with --name", len(operands))
	}
	for _, operand := range operands {
		if !snapshot.Exists(operand.String()) {
			return nil, fmt.Errorf("%s: no such file or folder", operand)
		}
		paths = append(paths, workspace.Clean(operand.String()))
	}
	switch {
	case forOneRelease:
		return nil, errors.New("values are for one chart: name a folder with a Chart.yaml, a .tgz, repo/name or oci://…")
	case len(paths) == 0:
		return []string{"."}, nil
	}
	return paths, nil
}

// followsChart reports whether two arguments are like "./chart prod.yaml".
func followsChart(snapshot *workspace.Snapshot, first, next string) bool {
	return isChart(snapshot, first) && isYAML(next) && snapshot.Exists(next)
}

func forgottenFlag(file string) error {
	return fmt.Errorf("%s follows a chart, but is not given to it; did you forget -f before it?", file)
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func oneRelease(
	snapshot *workspace.Snapshot, options Options, read func(helmcli.Line) *release.Spec,
) (source.Unit, error) {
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
			return nil, fmt.Errorf("%s: no such file or folder", file)
		}
	}
	return unit, nil
}

// namesChart tells a chart argument from a path to search.
func namesChart(snapshot *workspace.Snapshot, operand text.Text, line helmcli.Line, forOneRelease bool) bool {
	chart := source.ChartNamed(snapshot, operand, line.Last("--repo"), ".")
	if chart.Path == "" {
		// A mistyped path looks like repo/name.
		startsInFolder := chart.Repository != "" && snapshot.Exists(chart.Repository)
		looksLikePath := snapshot.Exists(operand.String()) || startsInFolder || isYAML(chart.Name) ||
			path.Ext(chart.Name) == ".tf"
		return !looksLikePath || line.Last("--version") != ""
	}
	if strings.HasSuffix(chart.Path, ".tgz") || strings.HasSuffix(chart.Path, ".tar.gz") {
		return true
	}
	return isChart(snapshot, chart.Path) && (forOneRelease || config.In(snapshot, chart.Path) == nil)
}

func isChart(snapshot *workspace.Snapshot, dir string) bool {
	return snapshot.Exists(path.Join(dir, "Chart.yaml"))
}

// checkForgottenFlag refuses "./chart prod.yaml" if nothing reads that file.
// As two paths, those would pass without a look at the values.
func (r *run) checkForgottenFlag(found *fleet.Fleet) error {
	paths := r.search.Paths
	for i := 1; i < len(paths); i++ {
		reads := func(u *fleet.Unit) bool { return slices.Contains(u.Reads, paths[i]) }
		inChart := strings.TrimPrefix(paths[i], paths[0]+"/")
		isChartsOwn := inChart == "values.yaml" || inChart == "Chart.yaml" || strings.HasPrefix(inChart, "templates/")
		if followsChart(r.snapshot, paths[0], paths[i]) && !isChartsOwn && !slices.ContainsFunc(found.Units, reads) {
			return forgottenFlag(paths[i])
		}
	}
	return nil
}
