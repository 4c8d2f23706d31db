package chart

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A Loader reads charts from folders and archives.
type Loader struct {
	Snapshot *workspace.Snapshot
	// Find returns a remote chart.
	Find func(release.Chart) (chartstore.Found, error)
	// Nearby returns the folder in the repository of a dependency of the chart in another folder, or "".
	Nearby func(snapshot *workspace.Snapshot, of string, wanted helm.Dependency) string
	// Built returns the archives in a chart's charts/ that a fresh clone lacks. It may be nil.
	Built func(chartPath string) []string
}

// A loading is the work on one chart and its dependencies.
type loading struct {
	Loader
	by     helm.Generation
	doubts []problem.Problem
}

// A MissingDependencyError says that charts/ lacks a declared dependency.
type MissingDependencyError struct {
	Name  string
	Cause error
}

func (e *MissingDependencyError) Error() string {
	return fmt.Sprintf("the dependency %s is not in charts/: %v", e.Name, e.Cause)
}

func (e *MissingDependencyError) Unwrap() error { return e.Cause }

// Innermost returns the error for the dependency of a dependency that is the one missing.
func (e *MissingDependencyError) Innermost() *MissingDependencyError {
	if inner, ok := errors.AsType[*MissingDependencyError](e.Cause); ok {
		return inner.Innermost()
	}
	return e
}

// maxLinkedDepth bounds chains of dependencies in folders, which may be circles.
const maxLinkedDepth = 10

// Load reads a chart that has a Path, as one generation of Helm does.
func (l Loader) Load(wanted release.Chart, by helm.Generation) (*Chart, error) {
	loaded, err := by.Load(l.Snapshot, wanted.Path)
	if err == nil && (len(wanted.ValuesFiles) > 0 || wanted.WithoutDefaults) {
		err = loaded.UseValuesFiles(wanted.ValuesFiles)
	}
	if err != nil {
		return nil, err
	}
	if wanted.Build != "" {
		loaded.SetBuild(wanted.Build)
	}
	var borrowed []string
	for _, declared := range loaded.Dependencies() {
		if !loaded.HasSubchart(declared.Name) && !slices.Contains(borrowed, declared.Name) {
			borrowed = append(borrowed, declared.Name)
		}
	}
	work := &loading{Loader: l, by: by}
	needsBuild, err := work.complete(loaded, wanted.Path, 0)
	if err != nil {
		return nil, err
	}
	c := newChart(wanted.Path, loaded)
	c.Borrowed, c.NeedsBuild, c.Doubts = borrowed, needsBuild, work.doubts
	return c, nil
}

// complete does what `helm dependency build` would in a fresh clone, and reports whether that is anything.
func (l *loading) complete(loaded helm.Chart, chartPath string, depth int) (needsBuild bool, err error) {
	var built []string
	if l.Built != nil {
		built = l.Built(chartPath)
	}
	stored := slices.DeleteFunc(loaded.Subcharts(), func(c helm.Chart) bool {
		return slices.Contains(built, archiveOf(c, chartPath))
	})
	all := stored
	for _, declared := range loaded.Dependencies() {
		wanted := release.Chart{Repository: declared.Repository, Name: declared.Name, Version: loaded.Wants(declared)}
		if slices.ContainsFunc(stored, func(c helm.Chart) bool { return c.Name() == declared.Name }) {
			l.checkStored(stored, declared, wanted.Version, chartPath)
			continue
		}
		found, err := l.dependency(declared, wanted, chartPath, built, depth)
		if err != nil {
			return false, &MissingDependencyError{declared.Name, err}
		}
		// One chart may be wanted in two versions, under two aliases.
		if !slices.ContainsFunc(all, func(c helm.Chart) bool { return archiveOf(c, "") == archiveOf(found, "") }) {
			all = append(all, found)
		}
	}
	loaded.SetSubcharts(all)
	return len(all) > len(stored), nil
}

// archiveOf returns where `helm dependency build` puts a dependency.
func archiveOf(c helm.Chart, parentPath string) string {
	return path.Join(parentPath, "charts", c.Name()+"-"+c.Version()+".tgz")
}

func (l *loading) dependency(
	declared helm.Dependency, wanted release.Chart, parentPath string, built []string, depth int,
) (helm.Chart, error) {
	var archive, version string
	for _, name := range built {
		own := strings.TrimSuffix(strings.TrimPrefix(path.Base(name), wanted.Name+"-"), ".tgz")
		if helm.InRange(cmp.Or(wanted.Version, "*"), own) {
			archive, version = name, own
		}
	}
	if folder := linkedFolder(declared, parentPath); folder != "" && (archive == "" || l.Snapshot.Exists(folder)) {
		return l.fromFolder(folder, depth)
	}
	var nearby string
	foundPath, doubts, err := l.Locate(wanted, func() string {
		if archive == "" {
			locked := helm.Dependency{Name: wanted.Name, Version: wanted.Version}
			nearby = cmp.Or(l.Nearby(l.Snapshot, parentPath, locked), l.Nearby(l.Snapshot, parentPath, declared))
		}
		return cmp.Or(archive, nearby)
	})
	if version != wanted.Version || len(doubts) > 0 && doubts[0].Severity != lint.Info {
		l.doubts = append(l.doubts, doubts...) // The download of the very version is no mere copy.
	}
	switch {
	case err != nil && declared.Repository == "":
		return helm.Chart{}, errors.New("it names no repository to get it from")
	case err != nil:
		return helm.Chart{}, err
	}
	var found helm.Chart
	if nearby != "" {
		found, err = l.fromFolder(nearby, depth)
	} else {
		found, err = l.by.Load(l.Snapshot, foundPath)
	}
	if err != nil {
		return found, err
	}
	if archive != "" && (isOutside(wanted.Version, found.Version()) || isOutside(">="+version, found.Version())) {
		return l.by.Load(l.Snapshot, archive)
	}
	l.doubts = append(l.doubts, OtherVersion(wanted, found)...)
	return found, nil
}

// linkedFolder returns that of a file:// dependency, or "".
func linkedFolder(declared helm.Dependency, parentPath string) string {
	if folder, isLinked := strings.CutPrefix(declared.Repository, "file://"); isLinked {
		return workspace.Join(parentPath, folder)
	}
	return ""
}

func (l *loading) fromFolder(folder string, depth int) (helm.Chart, error) {
	if depth == maxLinkedDepth {
		return helm.Chart{}, errors.New("its dependencies lead in a circle")
	}
	if !l.Snapshot.Exists(folder) {
		return helm.Chart{}, fmt.Errorf("its folder %s does not exist", folder)
	}
	found, err := l.by.Load(l.Snapshot, folder)
	if err == nil {
		_, err = l.complete(found, folder, depth+1)
	}
	return found, err
}
