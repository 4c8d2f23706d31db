package terraform

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A folder is a module, as far as a search of its text can tell. Parsing every
// module of a large repository would take longer than checking its releases.
type folder struct {
	files        []string
	mentionsHelm bool
	// calls are the folders of its local modules.
	calls []string
	// standsAlone says that it is applied by itself, even if something calls it.
	standsAlone bool
	// isApplied is false for a folder that only declares variables for others.
	isApplied bool
}

var (
	kubernetesProvider = regexp.MustCompile(`provider\s+"?kubernetes\b`)
	backend            = regexp.MustCompile(`(?m)^\s*backend\s+"`)
	appliedBlock       = regexp.MustCompile(`(?m)^\W*(resource|module|data)\b`)
)

// searchFolders returns the modules of a repository, by their paths.
func searchFolders(repository *source.Repository, cache *config.Cache) map[string]*folder {
	folders := map[string]*folder{}
	for _, file := range repository.Files {
		if dir := path.Dir(file); config.IsModuleFile(file) && !config.IsDownloaded(file) {
			if folders[dir] == nil {
				folders[dir] = &folder{}
			}
			folders[dir].files = append(folders[dir].files, file)
		}
	}
	dirs := slices.Sorted(maps.Keys(folders))
	for _, dir := range dirs {
		folders[dir].search(repository.Snapshot, dir)
	}
	if !slices.ContainsFunc(dirs, func(dir string) bool { return folders[dir].mentionsHelm }) {
		return folders
	}
	for _, dir := range dirs {
		folders[dir].findCalls(&config.Reader{Snapshot: repository.Snapshot, Cache: cache}, dir)
	}
	return folders
}

// rootModules returns the folders that lead to Helm, and that neither another nor Terragrunt calls.
func rootModules(folders map[string]*folder, byTerragrunt map[string]bool) []string {
	dirs, called := slices.Sorted(maps.Keys(folders)), map[string]bool{}
	for _, dir := range dirs {
		for _, callee := range folders[dir].calls {
			called[callee] = true
		}
	}

	var roots []string
	reached := map[string]bool{}
	addRoot := func(dir string) {
		beneath := map[string]bool{}
		if leadsToHelm(folders, dir, beneath) && !byTerragrunt[dir] {
			roots = append(roots, dir)
		}
		maps.Copy(reached, beneath)
	}
	for _, dir := range dirs {
		if !called[dir] || folders[dir].standsAlone {
			addRoot(dir)
		}
	}
	for _, dir := range dirs {
		if !reached[dir] { // Modules that only call each other have no root.
			addRoot(dir)
		}
	}
	slices.Sort(roots)
	return roots
}

func (f *folder) search(snapshot *workspace.Snapshot, dir string) {
	for _, name := range f.files {
		file, err := snapshot.Read(name)
		if err != nil {
			// It might, and the unit will say why nobody knows. A dangling link cannot.
			f.mentionsHelm = f.mentionsHelm || !errors.Is(err, fs.ErrNotExist)
			continue
		}
		f.mentionsHelm = f.mentionsHelm || strings.Contains(file.Content, "helm") ||
			kubernetesProvider.MatchString(file.Content)
		f.isApplied = f.isApplied || appliedBlock.MatchString(file.Content)
		f.standsAlone = f.standsAlone || strings.Contains(file.Content, "backend ") && backend.MatchString(file.Content)
	}
	f.standsAlone = f.standsAlone || snapshot.Exists(path.Join(dir, "terraform.tfvars"))
	f.mentionsHelm = f.mentionsHelm || snapshot.Exists(path.Join(dir, config.ManifestPath)) && installsHelm(snapshot, dir)
}

// installsHelm reports whether `terraform init` may have found Helm in a module that it downloaded.
func installsHelm(snapshot *workspace.Snapshot, dir string) bool {
	lock, err := snapshot.Read(path.Join(dir, lockFile))
	return err != nil || strings.Contains(lock.Content, "/helm\"")
}

func (f *folder) findCalls(reader *config.Reader, dir string) {
	for _, name := range f.files {
		file, err := reader.Snapshot.Read(name)
		if err != nil || !strings.Contains(file.Content, "module") || !strings.Contains(file.Content, `".`) {
			continue
		}
		for _, call := range reader.File(name).Nested("module") {
			if callee, isLocal := call.LocalSource(dir); isLocal {
				f.calls = append(f.calls, callee)
			}
		}
	}
}

// leadsToHelm reports whether a folder or one that it calls mentions Helm, and
// marks them all as seen.
func leadsToHelm(folders map[string]*folder, dir string, seen map[string]bool) bool {
	f := folders[dir]
	if seen[dir] || f == nil {
		return f == nil // Nothing is known of a folder outside the search.
	}
	seen[dir] = true
	leads := f.mentionsHelm
	for _, callee := range f.calls {
		leads = leadsToHelm(folders, callee, seen) || leads
	}
	return leads
}
