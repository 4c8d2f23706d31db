package chartstore

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v4"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A request names a chart in one way, however the user spelt it.
type request struct {
	// repository is a URL without a user or a final slash. If name is empty,
	// it is that of an archive.
	repository, name string
	// version is a version, a range, a tag or a digest.
	version string
	access  release.Access
	// alias is the name under which Helm knows the repository, if it does.
	alias string
}

func newRequest(chart release.Chart) (request, error) {
	if chart.Git {
		return request{}, errors.New("helmvet downloads no chart from Git or a bucket; give its path under `charts:` in .helmvet.yaml")
	}
	wanted := request{
		repository: chart.Repository, name: chart.Name, version: strings.TrimSpace(chart.Version), access: chart.Access,
	}
	switch {
	case chart.Repository == "":
		wanted = request{repository: chart.Name, access: chart.Access}
	case wanted.version == "" && chart.Devel:
		wanted.version = ">0.0.0-0"
	case wanted.version == "":
		wanted.version = "*"
	}

	known, err := helmRepositories()
	if !strings.Contains(wanted.repository, "://") {
		alias := strings.TrimPrefix(strings.TrimPrefix(wanted.repository, "@"), "alias:")
		at := slices.IndexFunc(known, func(r helmRepository) bool { return r.Name == alias })
		if at < 0 {
			return request{}, cmp.Or(err, fmt.Errorf("no folder or Helm repository is named %s; run `helm repo add %[1]s URL`, %s", alias, orMapIt))
		}
		wanted.repository, known = known[at].URL, known[at:at+1]
	}

	address, err := url.Parse(wanted.repository)
	switch {
	case err != nil, address.Scheme == "oci" && address.RawQuery != "":
		return request{}, errors.New("its repository is not a valid URL")
	case !slices.Contains([]string{"http", "https", "oci"}, address.Scheme):
		return request{}, fmt.Errorf("%s:// needs a Helm plugin, and helmvet runs none; give the chart's path under `charts:` in .helmvet.yaml", address.Scheme)
	case address.User != nil && wanted.access.Username == "":
		wanted.access.Username = address.User.Username()
		wanted.access.Password, _ = address.User.Password()
	}
	wanted.repository = canonical(wanted.repository)
	for _, repository := range known {
		own := canonical(repository.URL)
		if own == wanted.repository || wanted.name == "" && strings.HasPrefix(wanted.repository, own+"/") {
			wanted.alias, wanted.access = repository.Name, repository.complete(wanted.access)
			break
		}
	}
	return wanted, nil
}

// canonical returns the spelling of a URL that the cache is keyed by.
func canonical(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	parsed.User, parsed.Host = nil, strings.ToLower(parsed.Host)
	parsed.Path, parsed.RawPath = strings.TrimRight(parsed.Path, "/"), strings.TrimRight(parsed.RawPath, "/")
	return parsed.String()
}

// isPinned reports whether the answer to a request is the same for good.
func (r request) isPinned() bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(r.version, "v"))
	return err == nil || strings.Contains(r.version, "sha256:")
}

// isRange reports whether a registry's tags have to be listed. As in Helm, 1.2
// is a tag there, though a range in an HTTP repository.
func (r request) isRange() bool {
	_, versionErr := semver.NewVersion(r.version)
	_, rangeErr := semver.NewConstraint(r.version)
	return versionErr != nil && rangeErr == nil
}

// choose picks a version as Helm does: the one that is spelt like the request,
// or else the highest that meets it.
func (r request) choose(versions []string) (string, error) {
	if slices.Contains(versions, r.version) {
		return r.version, nil
	}
	constraint, err := semver.NewConstraint(r.version)
	if err != nil {
		return "", fmt.Errorf("%q is neither a version nor a range", r.version)
	}
	var valid []*semver.Version
	for _, spelt := range versions {
		if version, err := semver.NewVersion(spelt); err == nil {
			valid = append(valid, version)
		}
	}
	if len(valid) == 0 {
		return "", fmt.Errorf("%s has no chart named %s", r.repository, r.name)
	}
	slices.SortStableFunc(valid, func(a, b *semver.Version) int { return b.Compare(a) })
	if at := slices.IndexFunc(valid, constraint.Check); at >= 0 {
		return valid[at].Original(), nil
	}
	return "", fmt.Errorf("no version matches %s; the newest is %s", r.version, valid[0].Original())
}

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
