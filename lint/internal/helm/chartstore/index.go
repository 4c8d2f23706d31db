package chartstore

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// An index is the index.yaml of an HTTP repository, cut down to what finds an archive.
type index struct {
	APIVersion string                  `json:"apiVersion" yaml:"apiVersion"`
	Entries    map[string][]indexEntry `json:"entries"    yaml:"entries"`
}

type indexEntry struct {
	Version string   `json:"version" yaml:"version"`
	URLs    []string `json:"urls"    yaml:"urls"`
	Digest  string   `json:"digest"  yaml:"digest"`
}

type indexKey struct {
	location string
	access   release.Access
}

type indexCache = once.Map[indexKey, *index, error]

func parseIndex(stored []byte) (*index, error) {
	var parsed index
	unmarshal := yaml.Unmarshal
	if json.Valid(stored) {
		unmarshal = json.Unmarshal // as helm repo index --json writes it
	}
	if unmarshal(stored, &parsed) != nil || parsed.APIVersion == "" {
		return nil, errors.New("it is not the index of a chart repository; check the repository's URL")
	}
	return &parsed, nil
}

// find returns the entry that meets a request. It has a URL.
func (i *index) find(wanted request) (indexEntry, error) {
	entries := i.Entries[wanted.name]
	versions := make([]string, len(entries))
	for at, entry := range entries {
		versions[at] = entry.Version
	}
	version, err := wanted.choose(versions)
	if err != nil {
		return indexEntry{}, err
	}
	entry := entries[slices.Index(versions, version)]
	if len(entry.URLs) == 0 {
		return indexEntry{}, errors.New("the repository's index gives no URL for version " + version)
	}
	return entry, nil
}

func (e indexEntry) digest() string { return strings.ToLower(strings.TrimPrefix(e.Digest, "sha256:")) }
