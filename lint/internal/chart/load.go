package chart

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Loader reads charts from folders and archives.
type Loader struct {
	Snapshot *workspace.Snapshot
	// Find returns the path of a remote chart.
	Find func(release.Chart) (string, error)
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

// maxLinkedDepth bounds chains of file:// dependencies, which may be circles.
const maxLinkedDepth = 10

// Load reads a chart that has a Path.
func (l Loader) Load(wanted release.Chart) (*Chart, error) {
	chartPath, valuesFiles := wanted.Path, wanted.ValuesFiles
	loaded, err := helm.Load(l.Snapshot, chartPath)
	if err != nil {
		return nil, err
	}
	if len(valuesFiles) > 0 || wanted.WithoutDefaults {
		if err := loaded.UseValuesFiles(valuesFiles); err != nil {
			return nil, err
		}
	}
	borrowed, err := l.complete(loaded, chartPath, 0)
	if err != nil {
		return nil, err
	}
	c := newChart(chartPath, loaded)
	c.Borrowed = borrowed
	return c, nil
}

// complete adds the dependencies that `helm dependency build` would, and
// returns their names.
func (l Loader) complete(loaded helm.Chart, chartPath string, depth int) ([]string, error) {
	var borrowed []string
	for _, declared := range loaded.Dependencies() {
		if loaded.HasSubchart(declared.Name) {
			continue
		}
		found, err := l.dependency(declared, chartPath, depth)
		if err != nil {
			return nil, &MissingDependencyError{declared.Name, err}
		}
		loaded.AddSubchart(found)
		borrowed = append(borrowed, declared.Name)
	}
	return borrowed, nil
}

func (l Loader) dependency(declared helm.Dependency, parentPath string, depth int) (helm.Chart, error) {
	if folder, ok := strings.CutPrefix(declared.Repository, "file://"); ok {
		if depth == maxLinkedDepth {
			return helm.Chart{}, errors.New("its file:// dependencies lead in a circle")
		}
		folder = workspace.Join(parentPath, folder)
		if !l.Snapshot.Exists(folder) {
			return helm.Chart{}, fmt.Errorf("its folder %s does not exist", folder)
		}
		found, err := helm.Load(l.Snapshot, folder)
		if err == nil {
			_, err = l.complete(found, folder, depth+1)
		}
		return found, err
	}

	wanted := release.Chart{Repository: declared.Repository, Name: declared.Name, Version: cmp.Or(declared.Locked, declared.Version)}
	found, err := l.Find(wanted)
	switch {
	case err == nil:
		return helm.Load(l.Snapshot, found)
	case declared.Repository == "":
		return helm.Chart{}, errors.New("it names no repository to get it from")
	}
	return helm.Chart{}, err
}
