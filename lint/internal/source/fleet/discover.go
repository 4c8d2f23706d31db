package fleet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/argocd"
	"github.com/helmvet/helmvet/lint/internal/source/bare"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/source/helmfile"
	"github.com/helmvet/helmvet/lint/internal/source/k3s"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/shell"
	"github.com/helmvet/helmvet/lint/internal/source/terraform"
)

// finders holds every deploy tool. A new one is one more row.
var finders = []struct {
	name string
	find source.Finder
}{
	{"Terraform files", terraform.Find},
	{"Argo CD manifests", argocd.Find},
	{"Flux manifests", flux.Find},
	{"helmfile's state files", helmfile.Find},
	{"kustomizations", kustomize.Find},
	{"k3s manifests", k3s.Find},
	{"scripts", shell.Find},
	{"values files", bare.FindAnnotated},
}

// A Search says where to look for releases.
type Search struct {
	// CommandLine, if not nil, gives the one release that the arguments describe.
	CommandLine source.Unit
	// Paths are otherwise the files and folders that the user asked about.
	Paths []string

	// Config gets the repository's other configurations once its files are
	// listed. IsConfigNamed says that the user has chosen it over those.
	Config        *config.Config
	IsConfigNamed bool
	// RuleNames are the rules that a configuration may name.
	RuleNames []string
	// HelmVersion is for the releases whose tool does not tell it.
	HelmVersion string
	// Vars and VarFiles are Terraform's.
	Vars, VarFiles []string
	Tasks          *task.Runner
	// Evaluator renders the releases that may print others. If it is nil, none is followed.
	Evaluator *evaluate.Evaluator
	// IsEnough, if not nil, reports whether the releases that are written out will do, without printed and guessed ones.
	IsEnough func(*Fleet) bool
	// TaskPrefix tells its tasks from those of another search in the same run.
	TaskPrefix string

	listFiles  sync.Once
	repository source.Repository
	scanner    *scan.Scanner
	revisions  once.Map[string, *workspace.Snapshot, error]
	indexOnce  sync.Once
	index      *chart.Index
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

// Repository returns the repository that the paths lie in. Its files are listed
// once, since edits add none.
func (s *Search) Repository(snapshot *workspace.Snapshot) *source.Repository {
	s.listFiles.Do(func() {
		root := scan.Root(snapshot, s.Folder(snapshot), s.Config.Dir(), ".")
		s.scanner = scan.New(root, s.Config.Excludes)
		s.repository = source.Repository{
			Root: root, Named: s.Paths, Ignored: s.scanner.Ignores, Vars: s.Vars, VarFiles: s.VarFiles,
		}
		// Nobody asked to search the folder that one chart is checked from, which may be a home folder.
		if s.CommandLine == nil || snapshot.IsGitRoot(root) {
			s.repository.Files = s.scanner.Files(snapshot, s.Paths)
		}
		if s.CommandLine == nil {
			s.Config.AddInner(snapshot, s.repository.Files, s.RuleNames, s.IsConfigNamed)
			s.repository.Files = slices.DeleteFunc(s.repository.Files, func(file string) bool {
				return s.Config.For(file) != s.Config && s.Config.Excludes(file, false)
			})
		}
	})
	repository := s.repository
	repository.Snapshot = snapshot
	repository.At = func(revision string) (*workspace.Snapshot, error) {
		return s.revisions.Get(revision, func() (*workspace.Snapshot, error) { return s.Earlier(snapshot, revision) })
	}
	repository.IsLinked = func(file string) bool {
		return slices.ContainsFunc(s.scanner.Links, func(link string) bool { return snapshot.OwnPath(link) == file })
	}
	return &repository
}

// Earlier returns the snapshot with the repository as it was where a ref and HEAD parted.
func (s *Search) Earlier(snapshot *workspace.Snapshot, ref string) (*workspace.Snapshot, error) {
	root := s.Repository(snapshot).Root
	if !snapshot.IsGitRoot(root) {
		return nil, fmt.Errorf("%s is not in a Git repository", root)
	}
	return snapshot.Earlier(s.Tasks.Context, root, ref, s.scanner.IsUnversioned)
}

// Dependency returns the folder in the repository of a dependency that a chart lacks, or "".
func (s *Search) Dependency(snapshot *workspace.Snapshot, of string, wanted helm.Dependency) string {
	s.indexOnce.Do(func() { s.index = chart.NewIndex(snapshot, s.Repository(snapshot).Files) })
	return s.index.Find(of, wanted)
}

// Discover finds every release of the repository that the paths lie in, since
// any of them may read those.
func (s *Search) Discover(snapshot *workspace.Snapshot) *Fleet {
	f := newFleet(s, snapshot)
	defer func() {
		f.place()
		f.add(f.read("charts' own values", f.defaults(), nil))
	}()
	if s.CommandLine != nil {
		f.add(f.read("the command line", []source.Unit{s.CommandLine}, nil))
		f.add(f.follow(f.Units))
		return f
	}

	repository := s.Repository(snapshot)
	f.add(f.read("the configuration", s.Config.Units(), nil))
	for _, finder := range finders {
		search := task.Task{Name: s.TaskPrefix + "search " + finder.name, Label: "searching " + finder.name}
		var units []source.Unit
		if err := s.Tasks.Do(search, func() { units = finder.find(repository) }); err != nil {
			f.add([]*Unit{{Task: search, Problems: abandoned(search, err).Problems, Secrets: &secret.Set{}}})
		}
		f.add(f.read(finder.name, units, nil))
	}
	if f.isPartial = s.IsEnough != nil && s.IsEnough(f); f.isPartial {
		return f
	}
	f.add(f.follow(f.Units))
	f.add(f.guess(repository))
	f.Unread = f.read("other files", f.unread(repository), nil)
	f.add(f.Unread)
	return f
}

// Whole returns the fleet of the whole repository. That of a command line has
// only its own release, so the others are searched for now, but not followed.
func (f *Fleet) Whole() *Fleet { return f.whole() }

func (f *Fleet) findWhole() *Fleet {
	s := f.search
	root := s.Repository(f.Snapshot).Root
	if !f.isPartial && (s.CommandLine == nil || !f.Snapshot.IsGitRoot(root)) {
		return f
	}
	// Its tasks are part of the one that asks.
	tasks := &task.Runner{Context: s.Tasks.Context, Serial: s.Tasks.Serial}
	whole := &Search{
		Paths: []string{root}, Config: new(*s.Config), RuleNames: s.RuleNames, HelmVersion: s.HelmVersion, Tasks: tasks,
	}
	if f.isPartial {
		whole.Evaluator = s.Evaluator
	}
	return whole.Discover(f.Snapshot)
}

// IsOfCommandLine reports whether the fleet is that of one release on the command line.
func (f *Fleet) IsOfCommandLine() bool { return f.search.CommandLine != nil }

// Files returns the files of the repository that the fleet was searched in.
func (f *Fleet) Files() []string { return f.search.Repository(f.Snapshot).Files }

// read calls the units of one tool, or those that a parent prints.
func (f *Fleet) read(tool string, reads []source.Unit, parent *Release) []*Unit {
	name := f.search.TaskPrefix + tool
	if parent != nil {
		name = parent.Task.Name + " child"
	}
	units, found := make([]*Unit, len(reads)), make([]source.Found, len(reads))
	f.search.Tasks.Each(len(reads), func(i int) {
		t := task.Task{Name: fmt.Sprintf("read %s %d", name, i), Label: "reading " + tool}
		units[i] = &Unit{Task: t, Parent: parent, read: reads[i]}
		if err := f.search.Tasks.Do(t, func() { found[i] = f.Reread(units[i], f.Snapshot) }); err != nil {
			found[i] = abandoned(t, err)
		}
	})
	if f.search.Tasks.Context.Err() != nil {
		return nil
	}
	for i, u := range units {
		f.fill(u, found[i])
	}
	return units
}

func abandoned(t task.Task, why error) source.Found {
	p := problem.OverLimit(text.Place{}, "%s %v, so the releases there went unchecked", t.Label, why)
	return source.Found{Problems: []problem.Problem{*p}}
}

// chartPathsOf returns the folders of a local chart and of its dependencies in
// the repository, and what the links in them lead to.
func (f *Fleet) chartPathsOf(spec *release.Spec) []string {
	local := cmp.Or(spec.Chart.Path, f.search.Config.Of(spec).LocalCopy(spec.Chart))
	if local == "" && spec.Chart.Version != "" && f.search.CommandLine == nil {
		// It stands in for the published chart while that is missing.
		wanted := helm.Dependency{Name: spec.Chart.Name, Version: spec.Chart.Version}
		local = f.search.Dependency(f.Snapshot, cmp.Or(spec.Chart.At.File, &text.File{}).Path, wanted)
	}
	if paths, known := f.chartPaths[local]; known || local == "" {
		return paths
	}
	if f.search.CommandLine != nil {
		return []string{local} // Nothing is selected by them, so the repository need not be searched.
	}
	paths := chart.Loader{Snapshot: f.Snapshot, Nearby: f.search.Dependency}.Folders(local)
	for _, folder := range paths {
		folder = f.Snapshot.OwnPath(folder)
		paths = append(paths, folder)
		for _, link := range f.search.scanner.Links {
			if chart.Holds(f.Snapshot, folder, link) {
				paths = append(paths, f.Snapshot.OwnPath(link))
			}
		}
	}
	f.chartPaths[local] = paths
	return paths
}

// inExamples matches a file that is there to be copied, and names files that its reader is to write.
var inExamples = regexp.MustCompile(`(^|/)(examples?|samples?)/`)

// Reread returns what a unit holds in a snapshot, with what its releases leave to the run.
func (f *Fleet) Reread(u *Unit, snapshot *workspace.Snapshot) source.Found {
	s, found := f.search, u.read(snapshot)
	release.Identify(found.Releases)
	for _, spec := range found.Releases {
		spec.Guessed = spec.Guessed || u.isGuessed
		if spec.At.File != nil && inExamples.MatchString(spec.At.File.Path) {
			spec.ExcuseMissingFiles()
		}
		settings := s.Config.Of(spec)
		spec.UseHelm(cmp.Or(s.HelmVersion, settings.HelmVersion, spec.InstalledHelm))
		if s.CommandLine != nil && u.Parent == nil && !spec.IsDefaults {
			// On the command line, the verdict is that of helm template.
			spec.AssumesKubeVersion = cmp.Or(spec.KubeVersion, settings.KubeVersion) == ""
			spec.KubeVersion = cmp.Or(spec.KubeVersion, settings.KubeVersion, helm.KubeVersion)
			continue
		}
		flags := helmcli.OwnLine(snapshot).Release(text.Text{})
		spec.AssumesKubeVersion = spec.AssumesKubeVersion && flags.KubeVersion == ""
		spec.KubeVersion = cmp.Or(flags.KubeVersion, spec.KubeVersion, settings.KubeVersion)
		spec.APIVersions = slices.Concat(spec.APIVersions, flags.APIVersions)
		if s.CommandLine != nil {
			continue // Of the flags for one release, only those about the cluster hold for its children.
		}
		spec.Namespace = cmp.Or(spec.Namespace, flags.Namespace)
		spec.SkipSchema = spec.SkipSchema || flags.SkipSchema
		spec.IsUpgrade = spec.IsUpgrade || flags.IsUpgrade
	}
	return found
}
