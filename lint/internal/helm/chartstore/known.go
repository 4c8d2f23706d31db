package chartstore

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
)

// atHand looks in helmvet's cache and in Helm's. For a range, it takes the newest version that either has.
func (s *Store) atHand(wanted request, own cache) (Found, error) {
	last, isCached := own.lookUp(wanted)
	if isCached && !wanted.isRange() {
		return Found{Path: own.archivePath(last.Digest), version: last.Version}, nil
	}
	listed := helmIndex(wanted)
	known := slices.Collect(maps.Keys(listed))
	if wanted.isRange() {
		answers, _ := s.answers.Get(own, own.answers)
		for _, a := range answers {
			if a.Name == wanted.name && a.Repository == withoutCredentials(wanted.repository) {
				known = append(known, a.Version)
			}
		}
	}
	fitting := wanted.fitting(known)
	for _, version := range fitting {
		found := Found{version: version}
		if exact, ok := own.lookUp(wanted.exactly(version)); ok {
			found.Path = own.archivePath(exact.Digest)
		} else if isCached && last.Version == version {
			found.Path = own.archivePath(last.Digest)
		} else if found.Path = inHelmCache(listed[version]); found.Path == "" {
			continue
		}
		if version != fitting[0] {
			found.Doubt = fmt.Sprintf("%s %s is the newest that fits, but it is not on this machine, so %s was checked; run once with --fetch", wanted.name, fitting[0], version)
		}
		return found, nil
	}
	return Found{}, ErrNotFetched
}

func helm3Cache() string {
	return cmp.Or(os.Getenv("HELM_REPOSITORY_CACHE"), helm.CachePath("repository"))
}

// helmIndex returns the versions of a chart in Helm's copy of its repository's index, if there is one that can be read.
func helmIndex(wanted request) map[string]helm.Archive {
	if wanted.alias == "" || wanted.name == "" {
		return nil
	}
	stored, _ := os.ReadFile(filepath.Join(helm3Cache(), wanted.alias+"-index.yaml"))
	index, _ := helm.ReadIndex(stored, wanted.name)
	return index[wanted.name]
}

// inHelmCache returns the path of an archive that Helm has downloaded, or "". Its
// name does not tell where it came from, so it counts only with the listed digest.
func inHelmCache(listed helm.Archive) string {
	address, _, _ := strings.Cut(listed.URL, "?")
	helm4Cache := cmp.Or(os.Getenv("HELM_CONTENT_CACHE"), helm.CachePath("content"))
	for _, candidate := range []string{
		filepath.Join(helm4Cache, fmt.Sprintf("%.2s", listed.Digest), listed.Digest+".chart"),
		filepath.Join(helm3Cache(), path.Base(address)),
	} {
		if _, verified := readVerified(candidate, listed.Digest); verified {
			return candidate
		}
	}
	return ""
}
