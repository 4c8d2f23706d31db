// Package helmfile reads releases from helmfile's state files, once for each
// environment. It runs no command, hook or plugin, and asks no vault.
package helmfile

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// defaultEnvironment needs no declaration.
const defaultEnvironment = "default"

// maxEnvironments limits those of one state file and its children.
const maxEnvironments = 1000

// A project is what all state files of a repository share.
type project struct {
	*manifest.Checkout
	language *gotemplate.Language
	// stateValueFlags returns the lines in the repository that give state values on a command line.
	stateValueFlags func() string
}

// Find is a [source.Finder]. A unit is one environment of a state file that no other one includes.
func Find(repository *source.Repository) (units []source.Unit) {
	p := &project{Checkout: manifest.Open(repository), language: &gotemplate.Language{Funcs: functions}}
	p.stateValueFlags = sync.OnceValue(p.findStateValueFlags)
	entries := slices.DeleteFunc(slices.Clone(repository.Files), func(file string) bool { return !p.isEntry(file) })
	// A parent mostly lies above its children, which then need not be read alone.
	slices.SortStableFunc(entries, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	included, byEntry := map[string]bool{}, map[string][]*loader{}
	for _, entry := range entries {
		if included[entry] {
			continue
		}
		byEntry[entry] = p.loadAll(entry)
		for _, l := range byEntry[entry] {
			for _, file := range l.stateFiles[1:] {
				included[file] = included[file] || file != entry
			}
		}
	}
	for _, entry := range entries {
		if !included[entry] {
			for _, first := range byEntry[entry] {
				units = append(units, p.unit(entry, first))
			}
		}
	}
	return units
}

var (
	stateName = regexp.MustCompile(`helmfile[^/]*\.ya?ml(\.gotmpl)?$|(^|/)helmfile\.d/[^/]+\.ya?ml(\.gotmpl)?$`)
	yamlName  = regexp.MustCompile(`\.ya?ml(\.gotmpl)?$`)
	stateKey  = regexp.MustCompile(`(?m)^["']?(releases|helmfiles|bases)["']?:`)
)

// isEntry reports whether helmfile finds a file by itself, or is likely to be given it with -f.
func (p *project) isEntry(name string) bool {
	if isStandard(name) && stateName.MatchString(name) {
		return true
	}
	if !yamlName.MatchString(name) || strings.HasPrefix(path.Base(name), ".helmvet.") {
		return false
	}
	file, err := p.Snapshot.Read(name)
	if err != nil {
		return false
	}
	if stateName.MatchString(name) {
		return stateKey.MatchString(file.Content)
	}
	isMeant := slices.Contains(p.Named, name) || strings.Contains(path.Base(path.Dir(name)), "helmfile")
	// Other tools have a list of releases too, but none has these keys.
	hasOwnKey := slices.ContainsFunc([]string{"helmDefaults:", "defaultInherit:", "bases:"}, func(key string) bool {
		return strings.HasPrefix(file.Content, key) || strings.Contains(file.Content, "\n"+key)
	})
	return (isMeant || hasOwnKey) && releaseList.MatchString(file.Content)
}

var releaseList = regexp.MustCompile(`(?ms)^releases:\s+(#[^\n]*\s+)*- .*(\b(chart|inherit|values|namespace):|<<:)|^(helmfiles|defaultInherit):`)

// isStandard reports whether helmfile finds a file without being told.
func isStandard(name string) bool {
	return strings.TrimSuffix(path.Base(name), ".gotmpl") == "helmfile.yaml" || path.Base(path.Dir(name)) == "helmfile.d"
}

// loadAll loads a state file in each environment. Any of them may lead to children that declare more.
func (p *project) loadAll(entry string) (all []*loader) {
	for names := []string{defaultEnvironment}; len(all) < len(names); {
		l := p.load(p.Snapshot, entry, names[len(all)])
		all = append(all, l)
		for _, name := range slices.Sorted(maps.Keys(l.declared)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) > maxEnvironments {
			l.report(problem.OverLimit(l.start, "this state file went unchecked in most of its environments: it has more than %d", maxEnvironments))
			break
		}
	}
	return all
}

func (p *project) unit(entry string, first *loader) source.Unit {
	current := manifest.Memo(first, first.Inputs.ChangedIn, func(snapshot *workspace.Snapshot) *loader {
		return p.load(snapshot, entry, first.environment)
	})
	return func(snapshot *workspace.Snapshot) source.Found {
		// The caller completes the releases that it is given.
		found := current(snapshot).found
		found.Releases = slices.Clone(found.Releases)
		for i, spec := range found.Releases {
			found.Releases[i] = new(*spec)
			found.Releases[i].Cluster = fmt.Sprintln("helmfile", entry, spec.Environment, spec.Deployer.Label)
		}
		return found
	}
}

var stateValueFlag = regexp.MustCompile(`--state-values-.*`)

func (p *project) findStateValueFlags() string {
	var lines []string
	for _, name := range p.Files {
		if file, err := p.Snapshot.Read(name); err == nil && strings.Contains(file.Content, "--state-values-") {
			lines = append(lines, stateValueFlag.FindAllString(file.Content, -1)...)
		}
	}
	return strings.Join(lines, "\n")
}

// mayBeGiven reports whether a command line in the repository may give a state value with a key.
func (p *project) mayBeGiven(key string) bool {
	flags := p.stateValueFlags()
	return strings.Contains(flags, "--state-values-file") ||
		regexp.MustCompile(`\b`+regexp.QuoteMeta(key)+`\b`).MatchString(flags)
}
