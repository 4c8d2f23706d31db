package chartstore

import (
	"fmt"
	"os"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
)

const registryLogin = "`helm registry login`"

func (d downloader) registryClient() (*helm.Registry, error) {
	access := d.wanted.access
	client, err := helm.NewRegistry(helm.RegistryOptions{
		Client: d.client, CredentialsFile: os.Getenv("HELM_REGISTRY_CONFIG"),
		Username: access.Username, Password: access.Password, PlainHTTP: access.PlainHTTP,
	})
	if err != nil {
		return nil, fmt.Errorf("the credentials of `helm registry login` cannot be read: %w", err)
	}
	return client, nil
}

func (d downloader) fromRegistry() (string, []byte, error) {
	client, err := d.registryClient()
	if err != nil {
		return "", nil, err
	}
	name, version := d.wanted.repository+"/"+d.wanted.name, d.wanted.version
	if _, sum, found := strings.Cut(version, "sha256:"); found {
		// Beside a digest, a tag need not exist, but must not lead elsewhere.
		untagged, tag, isTagged := strings.Cut(d.wanted.name, ":")
		if isTagged {
			if tagged, err := client.Digest(name); err == nil && tagged != "sha256:"+sum {
				return "", nil, fmt.Errorf("Helm refuses this reference, since the tag %s has another digest: %s", tag, tagged) //nolint:staticcheck // Helm is a name.
			}
		}
		archive, err := d.pull(client, d.wanted.repository+"/"+untagged+"@sha256:"+sum)
		return version, archive, err
	}
	if d.wanted.isRange() {
		tags, err := retry(d.ctx, func() ([]string, error) { return client.Tags(name) })
		if err != nil {
			return "", nil, explain(err, name, registryLogin)
		}
		if version, err = d.wanted.choose(tags); err != nil {
			return "", nil, err
		}
	}
	archive, err := d.pull(client, name+":"+version)
	return version, archive, err
}

func (d downloader) pull(client *helm.Registry, reference string) ([]byte, error) {
	archive, err := retry(d.ctx, func() ([]byte, error) { return client.Pull(reference) })
	return archive, explain(err, reference, registryLogin)
}
