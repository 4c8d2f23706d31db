package config

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A localCopy is an entry under charts.
type localCopy struct {
	path string
	// version is nil for a copy that stands for any.
	version *semver.Version
}

// addCopy takes a key such as redis or redis@23.1.1.
func (c *Config) addCopy(key, path string) {
	entry := localCopy{path: path}
	if at := strings.LastIndex(key, "@"); at > 0 {
		if version, err := semver.NewVersion(key[at+1:]); err == nil {
			key, entry.version = key[:at], version
		}
	}
	c.copies[key] = append(c.copies[key], entry)
}

// LocalCopy returns the path that the configuration gives for a remote chart, or
// "". The newest copy of a version that fits wins over one that stands for any,
// unless the release takes whatever is newest.
func (c *Config) LocalCopy(remote release.Chart) string {
	inRepository := strings.TrimSuffix(remote.Repository, "/") + "/" + remote.Name
	copies := slices.Concat(c.copies[inRepository], c.copies[strings.TrimPrefix(inRepository, "oci://")],
		c.copies[remote.Name])
	fitting := slices.DeleteFunc(slices.Clone(copies), func(entry localCopy) bool {
		return entry.version == nil || remote.Version != "" && !helm.InRange(remote.Version, entry.version.Original())
	})
	general := slices.IndexFunc(copies, func(entry localCopy) bool { return entry.version == nil })
	switch takesNewest := remote.Version == "" || remote.Version == "*"; {
	case general >= 0 && (takesNewest || len(fitting) == 0):
		return copies[general].path
	case len(fitting) > 0:
		return slices.MaxFunc(fitting, func(a, b localCopy) int { return a.version.Compare(b.version) }).path
	}
	return ""
}
