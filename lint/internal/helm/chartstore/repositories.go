package chartstore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A helmRepository is an entry of the file that helm repo add writes.
type helmRepository struct {
	Name, URL, Username, Password string
	CertFile, KeyFile, CAFile     string
	InsecureTLS                   bool `json:"insecure_skip_tls_verify"`
	PassCredentials               bool `json:"pass_credentials_all"`
}

func helmRepositories() ([]helmRepository, error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helm.ConfigPath("repositories.yaml"))
	stored, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct{ Repositories []helmRepository }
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
