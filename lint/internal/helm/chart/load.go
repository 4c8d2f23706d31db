package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A Loader reads charts from folders and archives.
type Loader struct {
	Snapshot *workspace.Snapshot
	// Find returns the path of a remote chart.
	Find func(release.Chart) (string, error)
	// Nearby returns the folder in the repository of a dependency of the chart
	// in another folder, or "". It may be nil.
	Nearby func(snapshot *workspace.Snapshot, of string, wanted helm.Dependency) string

	by helm.Generation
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
	l.by = by
	chartPath, valuesFiles := wanted.Path, wanted.ValuesFiles
	loaded, err := l.by.Load(l.Snapshot, chartPath)
	if err != nil {
		return nil, err
	}
	if len(valuesFiles) > 0 || wanted.WithoutDefaults {
		if err := loaded.UseValuesFiles(valuesFiles); err != nil {
			return nil, err
		}
	}
	if wanted.Build != "" {
		loaded.SetBuild(wanted.Build)
	}
	borrowed, mismatches, err := l.complete(loaded, chartPath, 0)
	if err != nil {
		return nil, err
	}
	c := newChart(chartPath, loaded)
	c.Borrowed, c.Mismatches = borrowed, mismatches
	return c, nil
}

// A Mismatch is a chart that was found in another version than is wanted.
type Mismatch struct{ Name, Wanted, Found string }

// IsOutside reports whether a version is known to miss a range. A digest, or a
// tag such as latest, tells nothing.
func IsOutside(wanted, version string) bool {
	_, err := semver.NewConstraint(wanted)
	return wanted != "" && err == nil && !helm.InRange(wanted, version)
}

// complete adds the dependencies that `helm dependency build` would, and returns their names.
func (l Loader) complete(
	loaded helm.Chart, chartPath string, depth int,
) (borrowed []string, mismatches []Mismatch, err error) {
	for _, declared := range loaded.Dependencies() {
		// One chart may be wanted in two versions, under two aliases.
		fits := func(c helm.Chart) bool { return c.Name() == declared.Name && !IsOutside(declared.Version, c.Version()) }
		if loaded.HasSubchart(declared.Name) &&
			(!slices.Contains(borrowed, declared.Name) || slices.ContainsFunc(loaded.Subcharts(), fits)) {
			continue
		}
		found, err := l.dependency(declared, chartPath, depth)
		if err != nil {
			return nil, nil, &MissingDependencyError{declared.Name, err}
		}
		isCopy := func(c helm.Chart) bool { return c.Name() == found.Name() && c.Version() == found.Version() }
		if !slices.ContainsFunc(loaded.Subcharts(), isCopy) {
			loaded.AddSubchart(found)
		}
		if !slices.Contains(borrowed, declared.Name) {
			borrowed = append(borrowed, declared.Name)
		}
		wanted := cmp.Or(declared.Locked, declared.Version)
		if !strings.HasPrefix(declared.Repository, "file://") && IsOutside(wanted, found.Version()) {
			mismatches = append(mismatches, Mismatch{declared.Name, wanted, found.Version()})
		}
	}
	return borrowed, mismatches, nil
}

func (l Loader) dependency(declared helm.Dependency, parentPath string, depth int) (helm.Chart, error) {
	if folder, ok := strings.CutPrefix(declared.Repository, "file://"); ok {
		return l.fromFolder(workspace.Join(parentPath, folder), depth)
	}
	// What is published comes first, since that is what Helm would get.
	wanted := release.Chart{
		Repository: declared.Repository, Name: declared.Name, Version: cmp.Or(declared.Locked, declared.Version),
	}
	found, err := l.Find(wanted)
	if err == nil {
		return l.by.Load(l.Snapshot, found)
	}
	if folder := l.nearby(parentPath, declared); folder != "" {
		return l.fromFolder(folder, depth)
	}
	if declared.Repository == "" {
		err = errors.New("it names no repository to get it from")
	}
	return helm.Chart{}, err
}

func (l Loader) nearby(of string, declared helm.Dependency) string {
	if l.Nearby == nil {
		return ""
	}
	return l.Nearby(l.Snapshot, of, declared)
}

func (l Loader) fromFolder(folder string, depth int) (helm.Chart, error) {
	if depth == maxLinkedDepth {
		return helm.Chart{}, errors.New("its dependencies lead in a circle")
	}
	if !l.Snapshot.Exists(folder) {
		return helm.Chart{}, fmt.Errorf("its folder %s does not exist", folder)
	}
	found, err := l.by.Load(l.Snapshot, folder)
	if err == nil {
		_, _, err = l.complete(found, folder, depth+1)
	}
	return found, err
}
