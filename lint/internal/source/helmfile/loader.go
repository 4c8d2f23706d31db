package helmfile

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Limits on the children of one state file.
const (
	maxStateFiles = 5000
	maxDepth      = 32
)

// A loader reads a state file and its children in one environment.
type loader struct {
	manifest.View
	project     *project
	environment string
	start       text.Place

	found source.Found
	// declared holds the names of all environments that it has come across.
	declared map[string]bool
	// stateFiles are the first, and then its bases and children.
	stateFiles []string
	// reads are the files that the state or the release at hand depends on.
	reads []string
	// stateValues holds those of each release, and uses the text of all that may read one.
	stateValues map[*release.Spec]*manifest.Value
	uses        string
	// isBare says that the environment is a default without state values, beside others that have some.
	// lacksValues says that a template has failed for want of one.
	isBare, lacksValues bool
}

func (p *project) load(snapshot *workspace.Snapshot, entry, environment string) *loader {
	l := &loader{
		View: p.In(snapshot), project: p, environment: environment, declared: map[string]bool{},
		start: text.Place{Span: (&text.File{Path: entry}).Span(0, 0)}, stateValues: map[*release.Spec]*manifest.Value{},
	}
	l.visit(call{file: entry, at: l.start, isActive: true}, nil)
	if l.noteUnpassed(); l.isBare && l.lacksValues {
		// It is there to keep helmfile from running without -e.
		note := problem.Skipped(l.start, "the environment default went unchecked, since it has none of the state values that the others have")
		l.found = source.Found{Problems: []problem.Problem{*note}}
	}
	return l
}

// A call is a state file as its parent names it.
type call struct {
	file string
	at   text.Place
	// passed are the state values that it is given, if any.
	passed    *manifest.Value
	selectors []string
	// repositories are those of the parents, which helmfile adds to Helm for all.
	repositories []*manifest.Value
	// isActive says that the parent is deployed in this environment.
	isActive bool
}

// visit adds the releases of a state file and of its children.
func (l *loader) visit(c call, above []string) {
	if slices.Contains(above, c.file) || len(above) > maxDepth || len(l.stateFiles) > maxStateFiles {
		l.report(problem.OverLimit(c.at, "this state file was not read: it includes itself, or helmfiles go past %d files or %d levels", maxStateFiles, maxDepth))
		return
	}
	outer, problems := l.reads, len(l.found.Problems)
	l.reads = slices.Clip(outer)
	defer func() { l.reads = outer }()

	s := &state{dir: path.Dir(c.file), call: c}
	failure := l.loadState(s, c.file, c.at, true)
	switch {
	case !s.isActive(l.environment):
		l.found.Problems = l.found.Problems[:problems]
	case failure != nil:
		l.found.Releases = append(l.found.Releases, l.standIn(s, failure))
	default:
		var all []*reader
		for _, entry := range s.Get("releases").Items() {
			all = append(all, l.addRelease(s, entry))
		}
		s.checkNames(all)
	}
	if len(l.found.Problems) > problems {
		l.found.Files = append(l.found.Files, l.reads...)
	}
	// Without -e, helmfile reads every state file.
	isRead := s.isActive(l.environment) || len(s.environments) == 0 || l.environment == defaultEnvironment
	if failure == nil && isRead {
		for _, entry := range s.Get("helmfiles").Items() {
			l.visitChildren(s, entry, append(slices.Clip(above), c.file))
		}
	}
}

// visitChildren follows an entry of helmfiles.
func (l *loader) visitChildren(s *state, entry *manifest.Value, above []string) {
	name, c := entry.Text(), call{isActive: s.isActive(l.environment)}
	c.repositories = slices.Concat(s.Get("repositories").Items(), s.repositories)
	if entry.Shape() == lint.Map {
		name, c.selectors = entry.Get("path").Text(), entry.Get("selectors").Strings()
	}
	if entry.Get("selectorsInherited").IsTrue() {
		c.selectors = s.selectors
	}
	problems := len(l.found.Problems)
	if given := entry.Get("values").Items(); len(given) > 0 {
		// These files see none of the parent's state values.
		none := manifest.Map(entry.Place())
		blind := &state{dir: s.dir, isOld: s.isOld, known: none.Opened(entry.Place())}
		c.passed = layered(none, l.readEntries(blind, nil, given...))
	}
	if entry.Get("inherits") != nil {
		c.passed = c.passed.Opened(entry.Place())
	}
	files, failure := l.resolve(s.dir, name, s.Get("missingFileHandler"))
	if l.report(failure); !c.isActive && len(s.environments) > 0 {
		l.found.Problems = l.found.Problems[:problems]
	}
	for _, file := range files {
		for _, c.file = range l.stateFilesAt(file) {
			c.at = name.Place()
			l.visit(c, above)
		}
	}
}

// stateFilesAt returns a file itself, or those that helmfile takes from a folder.
func (l *loader) stateFilesAt(name string) []string {
	if !l.Snapshot.IsFolder(name) {
		return []string{name}
	}
	return slices.Concat(l.glob(path.Join(name, "*.y*ml")), l.glob(path.Join(name, "*.y*ml.gotmpl")))
}

func (l *loader) report(p *problem.Problem) {
	if p != nil {
		l.found.Problems = append(l.found.Problems, *p)
	}
}

// read reads a file that the state or the release at hand depends on.
func (l *loader) read(name string, namedAt text.Place) (*text.File, *problem.Problem) {
	l.reads = append(l.reads, name)
	return l.Read(name, namedAt)
}

// resolve returns the files that a name or a pattern gives. The problem is a
// mere note for one that only the deploy has, and nil for one that may be missing.
func (l *loader) resolve(dir string, name text.Text, missingFileHandler *manifest.Value) ([]string, *problem.Problem) {
	pattern := workspace.Join(dir, name.String())
	switch {
	case name.IsUnknown():
		return nil, problem.Skipped(name.Place(), "this file is known only at deploy time, so its content went unchecked")
	case isRemote(name.String()):
		return nil, problem.Skipped(name.Place(), "this is a remote address, which helmvet does not download, so its content went unchecked")
	}
	files := l.glob(pattern)
	if len(files) > 0 {
		return files, nil
	}
	l.reads = append(l.reads, pattern)
	switch handler := missingFileHandler.String(); {
	case l.isElsewhere(pattern):
		return nil, problem.Skipped(name.Place(), "%s is not part of the repository, so its content went unchecked", pattern)
	case handler != "" && handler != "Error":
		return nil, nil
	}
	return nil, problem.Unreadable(name.Place(), pattern, fs.ErrNotExist)
}

// isElsewhere reports whether a missing file may well be there at deploy time.
func (l *loader) isElsewhere(name string) bool {
	return l.Ignored(name) || !workspace.Within(name, l.Root)
}

func isRemote(name string) bool { return strings.Contains(name, "://") || strings.Contains(name, "::") }

// glob returns the clean paths that match a pattern, sorted.
func (l *loader) glob(pattern string) (files []string) {
	if l.Snapshot.Exists(pattern) {
		return []string{pattern}
	}
	base, rest := doublestar.SplitPattern(pattern)
	names, _ := fs.Glob(l.Snapshot.Folder(base), rest) // What is no pattern matches nothing.
	for _, name := range names {
		files = append(files, workspace.Join(base, name))
	}
	return files
}
