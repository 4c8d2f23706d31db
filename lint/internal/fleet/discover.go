package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/scan"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/argocd"
	"github.com/helmvet/helmvet/lint/internal/source/bare"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/source/shell"
	"github.com/helmvet/helmvet/lint/internal/source/terraform"
	"github.com/helmvet/helmvet/lint/internal/task"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// finders holds every deploy tool. A new one is one more row.
var finders = []struct {
	name string
	find source.Finder
}{
	{"Terraform files", terraform.Find},
	{"Argo CD manifests", argocd.Find},
	{"Flux manifests", flux.Find},
	{"scripts", shell.Find},
	{"values files", bare.FindAnnotated},
}

// A Search says where to look for releases.
type Search struct {
	// CommandLine, if not nil, gives the one release that the arguments describe.
	CommandLine source.Unit
	// Paths are otherwise the files and folders that the user asked about.
	Paths []string

	Config *config.Config
	// RuleNames are the rules that a configuration may name.
	RuleNames []string
	// HelmVersion is for the releases whose tool does not tell it.
	HelmVersion string
	// Vars and VarFiles are Terraform's.
	Vars, VarFiles []string
	Tasks          *task.Runner
}

// Folder returns the innermost folder that holds all the paths.
func (s *Search) Folder(snapshot *workspace.Snapshot) string {
	if len(s.Paths) == 0 {
		return "."
	}
	for folder := range workspace.Upward(s.Paths[0]) {
		isOutside := func(path string) bool { return !workspace.Within(path, folder) }
		if snapshot.IsFolder(folder) && !slices.ContainsFunc(s.Paths, isOutside) {
			return folder
		}
	}
	return "."
}

// Discover finds every release of the repository that the paths lie in, since
// any of them may read those.
func (s *Search) Discover(snapshot *workspace.Snapshot) *Fleet {
	f := &Fleet{Snapshot: snapshot, search: s}
	if s.CommandLine != nil {
		f.read("the command line", []source.Unit{s.CommandLine})
		return f
	}

	root := scan.Root(snapshot, s.Folder(snapshot), s.Config.Dir(), ".")
	f.scanner = scan.New(root, s.Config.Exclude, s.Config.Dir())
	repository := &source.Repository{
		Root: root, Files: f.scanner.Files(snapshot, s.Paths), Named: s.Paths, Snapshot: snapshot,
		Ignored: f.scanner.Ignores, Vars: s.Vars, VarFiles: s.VarFiles,
	}
	f.read("the configuration", s.Config.AllUnits(repository, s.RuleNames))
	for _, finder := range finders {
		search := task.Task{Name: "search " + finder.name, Label: "searching " + finder.name}
		var units []source.Unit
		if err := s.Tasks.Do(search, func() { units = finder.find(repository) }); err != nil {
			f.add(&Unit{Task: search}, abandoned(search, err), nil)
		}
		f.read(finder.name, units)
	}

	used := map[string]bool{}
	for _, r := range f.Releases {
		if len(r.chartPaths) > 0 {
			used[snapshot.OwnPath(r.chartPaths[0])] = true
		}
	}
	f.read("charts", bare.Guess(repository, used))
	return f
}

// read calls the units of one tool, and adds what they hold.
func (f *Fleet) read(tool string, reads []source.Unit) {
	units, found := make([]Unit, len(reads)), make([]source.Found, len(reads))
	f.search.Tasks.Each(len(reads), func(i int) {
		t := task.Task{Name: fmt.Sprintf("read %s %d", tool, i), Label: "reading " + tool}
		units[i] = Unit{Task: t, read: reads[i]}
		if err := f.search.Tasks.Do(t, func() { found[i] = f.search.call(reads[i], f.Snapshot) }); err != nil {
			found[i] = abandoned(t, err)
		}
	})
	pathsByChart := map[string][]string{}
	chartPaths := func(wanted release.Chart) []string {
		local := cmp.Or(wanted.Path, f.search.Config.LocalCopy(wanted))
		if local != "" && pathsByChart[local] == nil {
			pathsByChart[local] = f.chartPaths(local)
		}
		return pathsByChart[local]
	}
	for i := range units {
		f.add(&units[i], found[i], chartPaths)
	}
}

func abandoned(t task.Task, why error) source.Found {
	return source.Found{Problems: []problem.Problem{{
		Rule: rule.LimitExceeded, Message: fmt.Sprintf("%s %v, so the releases there went unchecked", t.Label, why),
	}}}
}

// chartPaths returns the folders of a local chart and of its file://
// dependencies, and what the links in them lead to.
func (f *Fleet) chartPaths(local string) []string {
	paths := chart.Folders(f.Snapshot, local)
	if f.scanner == nil {
		return paths
	}
	for _, folder := range paths {
		folder = f.Snapshot.OwnPath(folder)
		paths = append(paths, folder)
		for _, link := range f.scanner.Links {
			if chart.Holds(folder, link) {
				paths = append(paths, f.Snapshot.OwnPath(link))
			}
		}
	}
	return paths
}

// call reads a unit, and fills in what its releases leave to the run.
func (s *Search) call(unit source.Unit, snapshot *workspace.Snapshot) source.Found {
	found := unit(snapshot)
	release.Identify(found.Releases)
	for _, spec := range found.Releases {
		if spec.HelmVersion == "" {
			spec.UseHelm(cmp.Or(s.HelmVersion, s.Config.HelmVersion))
		}
		if s.CommandLine != nil {
			// On the command line, the verdict is that of helm template.
			spec.KubeVersion = cmp.Or(spec.KubeVersion, s.Config.KubeVersion, helm.KubeVersion)
			continue
		}
		flags := helmcli.OwnLine(snapshot).Release(text.Text{})
		spec.KubeVersion = cmp.Or(flags.KubeVersion, spec.KubeVersion, s.Config.KubeVersion)
		spec.Namespace = cmp.Or(spec.Namespace, flags.Namespace)
		spec.APIVersions = slices.Concat(spec.APIVersions, flags.APIVersions)
		spec.SkipSchema = spec.SkipSchema || flags.SkipSchema
		spec.IsUpgrade = spec.IsUpgrade || flags.IsUpgrade
	}
	return found
}
