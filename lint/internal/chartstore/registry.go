package chartstore

import (
	"fmt"
	"os"
	"strings"

	"helm.sh/helm/v3/pkg/registry"
)

const registryLogin = "`helm registry login`"

func (d downloader) registryClient() (*registry.Client, error) {
	options := []registry.ClientOption{
		registry.ClientOptHTTPClient(d.client),
		registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(os.Getenv("HELM_REGISTRY_CONFIG")),
		registry.ClientOptBasicAuth(d.wanted.access.Username, d.wanted.access.Password),
	}
	if d.wanted.access.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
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
		// With both a tag and a digest, the digest decides.
		untagged, _, _ := strings.Cut(d.wanted.name, ":")
		archive, err := d.pull(client, d.wanted.repository+"/"+untagged+"@sha256:"+sum)
		return version, archive, err
	}
	if d.wanted.isRange() {
		tags, err := retry(d.ctx, func() ([]string, error) { return client.Tags(strings.TrimPrefix(name, "oci://")) })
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

func (d downloader) pull(client *registry.Client, reference string) ([]byte, error) {
	pulled, err := retry(d.ctx, func() (*registry.PullResult, error) { return client.Pull(reference) })
	if err != nil {
		return nil, explain(err, reference, registryLogin)
	}
	return pulled.Chart.Data, nil
}
