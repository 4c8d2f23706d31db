package chartstore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A helmRepository is an entry of the file that helm repo add writes.
type helmRepository struct {
	Name            string `json:"name"`
	URL             string `json:"url"`
	Username        string `json:"username"`
	Password        string `json:"password"`
	CertFile        string `json:"certFile"`
	KeyFile         string `json:"keyFile"`
	CAFile          string `json:"caFile"`
	InsecureTLS     bool   `json:"insecure_skip_tls_verify"`
	PassCredentials bool   `json:"pass_credentials_all"`
}

func helmRepositories() ([]helmRepository, error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helm.ConfigPath("repositories.yaml"))
	stored, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct {
		Repositories []helmRepository `json:"repositories"`
	}
	if yaml.Unmarshal(stored, &file) != nil {
		// The parser's message could quote a password.
		return nil, fmt.Errorf("the list of Helm's repositories, %s, does not parse", name)
	}
	return file.Repositories, nil
}

// complete fills in what the command line leaves out.
func (r helmRepository) complete(given release.Access) release.Access {
	if given.Username == "" {
		given.Username, given.Password = r.Username, r.Password
	}
	given.CAFile = cmp.Or(given.CAFile, r.CAFile)
	given.CertFile, given.KeyFile = cmp.Or(given.CertFile, r.CertFile), cmp.Or(given.KeyFile, r.KeyFile)
	given.InsecureTLS = given.InsecureTLS || r.InsecureTLS
	given.PassCredentials = given.PassCredentials || r.PassCredentials
	return given
}

// inHelmCache looks for an archive that Helm has downloaded. Its name does not
// tell where it came from, so it counts only with the digest that Helm's copy
// of the repository's index gives.
func (s *Store) inHelmCache(wanted request) (string, bool) {
	helm3 := cmp.Or(os.Getenv("HELM_REPOSITORY_CACHE"), helm.CachePath("repository"))
	helm4 := cmp.Or(os.Getenv("HELM_CONTENT_CACHE"), helm.CachePath("content"))
	if wanted.alias == "" || wanted.name == "" || !hasEntry(helm3, wanted.name+"-", ".tgz") && !hasEntry(helm4, "", "") {
		return "", false // A large index takes seconds to parse.
	}
	indexFile := filepath.Join(helm3, helm.IndexFile(wanted.alias))
	listed, err := s.indexes.Get(indexKey{location: indexFile}, func() (*index, error) {
		stored, err := os.ReadFile(indexFile)
		if err != nil {
			return nil, err
		}
		return parseIndex(stored)
	})
	if err != nil {
		return "", false
	}
	entry, err := listed.find(wanted)
	if err != nil || len(entry.digest()) < 2 {
		return "", false
	}
	candidates := []string{filepath.Join(helm4, entry.digest()[:2], entry.digest()+".chart")}
	if address, err := url.Parse(entry.URLs[0]); err == nil {
		candidates = append(candidates, filepath.Join(helm3, path.Base(address.Path)))
	}
	for _, candidate := range candidates {
		if _, verified := readVerified(candidate, entry.digest()); verified {
			return candidate, true
		}
	}
	return "", false
}

func hasEntry(dir, prefix, suffix string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read holds nothing of use.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix)
	})
}
