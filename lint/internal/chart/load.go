package chart

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Loader reads charts from folders and archives.
type Loader struct {
	// Unsaved holds files, by clean path, that replace the stored ones.
	Unsaved map[string]*text.File
	// Find returns the path of a remote chart.
	Find func(source.Chart) (string, error)
}

// A MissingDependencyError says that charts/ lacks a declared dependency.
type MissingDependencyError struct {
	Name  string
	Cause error
}

func (e *MissingDependencyError) Error() string {
	return fmt.Sprintf("the dependency %s is not in charts/: %v", e.Name, e.Cause)
}

// maxLinkedDepth bounds chains of file:// dependencies, which may be circles.
const maxLinkedDepth = 10

// Load reads a chart that has a Path.
func (l Loader) Load(wanted source.Chart) (*Chart, error) {
	chartPath, valuesFiles := wanted.Path, wanted.ValuesFiles
	loaded, err := l.read(chartPath)
	if err != nil {
		return nil, err
	}
	if len(valuesFiles) > 0 || wanted.WithoutDefaults {
		if loaded.Values, err = mergeOwnFiles(loaded, valuesFiles); err != nil {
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

func (l Loader) read(chartPath string) (*helmchart.Chart, error) {
	// Helm opens these two without a look, and would wait for ever on a named pipe.
	for _, file := range []string{chartPath, path.Join(chartPath, ".helmignore")} {
		if info, err := os.Stat(file); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", file)
		}
	}
	loaded, err := loader.Load(chartPath)
	if loaded == nil || len(loaded.Raw) == 0 {
		return loaded, err
	}
	files := make([]*loader.BufferedFile, len(loaded.Raw))
	edited := false
	for i, file := range loaded.Raw {
		files[i] = &loader.BufferedFile{Name: file.Name, Data: file.Data}
		if unsaved, ok := l.Unsaved[path.Join(chartPath, file.Name)]; ok {
			files[i].Data, edited = []byte(unsaved.Content), true
		}
	}
	if edited && err == nil {
		return loader.LoadFiles(files)
	}
	return loaded, err
}

// complete adds the dependencies that `helm dependency build` would, and
// returns their names. Like Helm, it compares only names.
func (l Loader) complete(loaded *helmchart.Chart, chartPath string, depth int) ([]string, error) {
	var borrowed []string
	for _, declared := range loaded.Metadata.Dependencies {
		if slices.ContainsFunc(loaded.Dependencies(), func(c *helmchart.Chart) bool { return c.Name() == declared.Name }) {
			continue
		}
		found, err := l.dependency(loaded, declared, chartPath, depth)
		if err != nil {
			return nil, &MissingDependencyError{declared.Name, err}
		}
		loaded.AddDependency(found)
		borrowed = append(borrowed, declared.Name)
	}
	return borrowed, nil
}

func (l Loader) dependency(parent *helmchart.Chart, declared *helmchart.Dependency, parentPath string, depth int) (*helmchart.Chart, error) {
	if folder, ok := strings.CutPrefix(declared.Repository, "file://"); ok {
		if depth == maxLinkedDepth {
			return nil, errors.New("its file:// dependencies lead in a circle")
		}
		folder = workspace.Join(parentPath, folder)
		if _, err := os.Stat(folder); err != nil {
			return nil, fmt.Errorf("its folder %s does not exist", folder)
		}
		found, err := l.read(folder)
		if err == nil {
			_, err = l.complete(found, folder, depth+1)
		}
		return found, err
	}

	wanted := source.Chart{Repository: declared.Repository, Name: declared.Name, Version: declared.Version}
	for _, locked := range cmp.Or(parent.Lock, &helmchart.Lock{}).Dependencies {
		if locked != nil && locked.Name == declared.Name && chartutil.IsCompatibleRange(declared.Version, locked.Version) {
			wanted.Version = locked.Version
		}
	}
	found, err := l.Find(wanted)
	switch {
	case err == nil:
		return l.read(found)
	case declared.Repository == "":
		return nil, errors.New("it names no repository to get it from")
	}
	return nil, err
}

func mergeOwnFiles(loaded *helmchart.Chart, names []string) (map[string]any, error) {
	merged := map[string]any{}
	for _, name := range names {
		i := slices.IndexFunc(loaded.Raw, func(file *helmchart.File) bool { return file.Name == path.Clean(name) })
		if i < 0 {
			return nil, fmt.Errorf("it has no values file %s", name)
		}
		own, err := chartutil.ReadValues(loaded.Raw[i].Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		values.Overlay(merged, own)
	}
	return merged, nil
}

// Folders returns a local chart's path, and those of the folders that it takes
// file:// dependencies from.
func Folders(chartPath string) []string {
	folders := []string{chartPath}
	for i := 0; i < len(folders); i++ {
		var metadata helmchart.Metadata
		content, err := workspace.ReadBytes(path.Join(folders[i], "Chart.yaml"))
		if err != nil || !bytes.Contains(content, []byte("file://")) || yaml.Unmarshal(content, &metadata) != nil {
			continue
		}
		for _, declared := range metadata.Dependencies {
			folder, linked := strings.CutPrefix(cmp.Or(declared, &helmchart.Dependency{}).Repository, "file://")
			if folder = workspace.Join(folders[i], folder); linked && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
