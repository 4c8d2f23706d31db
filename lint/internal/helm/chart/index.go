package chart

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Metadata is what a Chart.yaml says, as far as it takes to find charts without loading them.
type Metadata struct {
	Name, Version, Type, Icon string
	Maintainers               []struct{}
	Dependencies              []helm.Dependency
}

// IsTeamsOwn tells a chart that may hold a team's real settings from a library, and from a published one.
func (m Metadata) IsTeamsOwn() bool {
	isPublished := m.Icon != "" && len(m.Maintainers) > 0
	return m.Name != "" && !strings.EqualFold(m.Type, "library") && !isPublished
}

// metadataByText spares a parse for each of the many questions about a chart.
var metadataByText = once.Recent[[2]string, Metadata]{Size: 4096}

// ReadMetadata returns that of the chart in a folder. What does not parse is
// left empty, since the loader reports it.
func ReadMetadata(snapshot *workspace.Snapshot, folder string) Metadata {
	var texts [2]string
	// Charts of apiVersion v1 list their dependencies apart.
	for i, name := range []string{"Chart.yaml", "requirements.yaml"} {
		if file, err := snapshot.Read(path.Join(folder, name)); err == nil {
			texts[i] = file.Content
		}
	}
	metadata, _ := metadataByText.Get(texts, func() (metadata Metadata, _ error) {
		for _, content := range texts {
			_ = yaml.Unmarshal([]byte(content), &metadata)
		}
		return metadata, nil
	})
	return metadata
}

// An Index holds the charts of a repository that can stand for a dependency, by name.
type Index struct{ byName map[string][]indexed }

type indexed struct {
	folder  string
	version *semver.Version
}

// NewIndex reads the charts among a repository's files.
func NewIndex(snapshot *workspace.Snapshot, files []string) *Index {
	index := &Index{byName: map[string][]indexed{}}
	for _, file := range files {
		if path.Base(file) != "Chart.yaml" {
			continue
		}
		metadata := ReadMetadata(snapshot, path.Dir(file))
		// A wrapper often has the name and the version of the chart that it wraps.
		isWrapper := slices.ContainsFunc(metadata.Dependencies, func(d helm.Dependency) bool {
			return d.Name == metadata.Name
		})
		if version, err := semver.NewVersion(metadata.Version); err == nil && !isWrapper {
			index.byName[metadata.Name] = append(index.byName[metadata.Name], indexed{path.Dir(file), version})
		}
	}
	return index
}

// Find returns the folder of a chart that a file or a folder asks for, or "". Like
// Helm it takes the newest that fits, and of two copies the nearer.
func (index *Index) Find(of string, wanted helm.Dependency) string {
	fitting := slices.DeleteFunc(slices.Clone(index.byName[wanted.Name]), func(c indexed) bool {
		return !helm.InRange(wanted.Version, c.version.Original())
	})
	if len(fitting) == 0 {
		return ""
	}
	return slices.MaxFunc(fitting, func(a, b indexed) int {
		return cmp.Or(a.version.Compare(b.version), Nearness(a.folder, of)-Nearness(b.folder, of),
			len(b.folder)-len(a.folder))
	}).folder
}

// Nearness counts the folders that two paths start with alike.
func Nearness(a, b string) (shared int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	return shared
}
