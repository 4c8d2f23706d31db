package config

import (
	"errors"
	"path"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// In returns the configuration files in a folder.
func In(snapshot *workspace.Snapshot, dir string) (files []string) {
	for _, name := range names {
		if file := workspace.Join(dir, name); snapshot.Exists(file) {
			files = append(files, file)
		}
	}
	return files
}

// Around reads the configuration of a folder from the files at and above it, within its Git repository.
func Around(snapshot *workspace.Snapshot, dir string, rules []string) (c *Config, err error) {
	var files []string
	_, isInGit := snapshot.GitRoot(dir)
	for folder := range workspace.Upward(dir) {
		if files = append(In(snapshot, folder), files...); snapshot.IsGitRoot(folder) || !isInGit && files != nil {
			break
		}
	}
	c = &Config{}
	for _, file := range files {
		if c, err = Read(snapshot, file, rules, c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// AddInner reads the other configurations among a repository's files. Each declares releases. Unless
// the user has named this one, each also has its say in the files beneath it.
func (c *Config) AddInner(snapshot *workspace.Snapshot, files, rules []string, isNamed bool) {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.Contains(names, path.Base(file)) || slices.Contains(c.Paths, file)
	})
	slices.SortStableFunc(files, func(a, b string) int { return len(workspace.Absolute(a)) - len(workspace.Absolute(b)) })
	for _, file := range files {
		outer := *c.For(file)
		if outer.units = nil; outer.Excludes(file, false) {
			continue
		}
		inner, err := Read(snapshot, file, rules, &outer)
		if err != nil {
			inner = broken(outer, file, err)
		}
		if c.units = append(c.units, inner.units...); !isNamed {
			c.inner, c.CRDs = append(c.inner, inner), append(c.CRDs, inner.CRDs[len(outer.CRDs):]...)
		}
	}
}

// broken stands for a configuration that cannot be read. It has the settings of the one around it, and reports why.
func broken(c Config, file string, err error) *Config {
	p := problem.Problem{Rule: rule.FileSyntax, Message: err.Error()}
	if placed, ok := errors.AsType[*placedError](err); ok {
		p.Message, p.At.Span = placed.message, placed.at
	}
	c.Path, c.Paths, c.inner = file, append(slices.Clip(c.Paths), file), nil
	c.units = []source.Unit{func(*workspace.Snapshot) source.Found {
		return source.Found{Files: []string{file}, Problems: []problem.Problem{p}}
	}}
	return &c
}

// Units returns one for each release that any configuration declares.
func (c *Config) Units() []source.Unit { return c.units }

// For returns the innermost configuration that has a say in a file.
func (c *Config) For(file string) *Config {
	for _, inner := range slices.Backward(c.inner) {
		if file != "" && file != workspace.CommandLine && workspace.Within(file, inner.Dir()) {
			return inner
		}
	}
	return c
}

// Of returns the configuration of a release, which is that of the file that declares it.
func (c *Config) Of(spec *release.Spec) *Config {
	if spec.At.File == nil {
		return c
	}
	return c.For(spec.At.File.Path)
}

// Excludes reports whether a file or a folder is to be passed over.
func (c *Config) Excludes(name string, isFolder bool) bool {
	return slices.ContainsFunc(c.For(name).excluded, func(patterns *scan.Patterns) bool {
		return patterns.Match(name, isFolder)
	})
}

// JudgesLike reports whether another configuration gives each finding the same severity, against the same CRDs.
func (c *Config) JudgesLike(other *Config) bool {
	return reflect.DeepEqual(c.scopes, other.scopes) && slices.EqualFunc(c.ignoredKeys, other.ignoredKeys, slices.Equal) &&
		slices.Equal(c.CRDs, other.CRDs) && slices.Equal(c.Manifests, other.Manifests)
}
