package chartstore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
)

// download returns the archive that meets a request, and the version under
// which its repository lists it.
func (s *Store) download(ctx context.Context, wanted request, own cache) (version string, archive []byte, err error) {
	client, err := newClient(ctx, wanted.access)
	if err != nil {
		return "", nil, err
	}
	defer client.CloseIdleConnections()
	d := downloader{ctx: ctx, client: client, wanted: wanted}
	switch {
	case helm.IsOCI(wanted.repository):
		version, archive, err = d.fromRegistry()
	case wanted.name == "":
		archive, err = d.get(wanted.repository)
	default:
		version, archive, err = d.fromRepository(&s.indexes, own)
	}
	if err != nil {
		return "", nil, err
	}
	loaded, err := helm.Helm3.LoadArchive(archive)
	if err != nil {
		return "", nil, fmt.Errorf("what %s sent is not a chart: %w", wanted.repository, err)
	}
	return cmp.Or(version, loaded.Version()), archive, nil
}

// A downloader serves one request.
type downloader struct {
	ctx    context.Context
	client *http.Client
	wanted request
}

func (d downloader) fromRepository(indexes *indexCache, own cache) (string, []byte, error) {
	listed, err := indexes.Get(indexKey{d.wanted.repository, d.wanted.access}, d.index)
	if err != nil {
		return "", nil, err
	}
	entry, err := listed.find(d.wanted)
	if err != nil {
		return "", nil, err
	}
	if archive, isCached := readVerified(own.archivePath(entry.digest()), entry.digest()); isCached {
		return entry.Version, archive, nil
	}
	address, err := d.resolve(entry.URLs[0])
	if err != nil {
		return "", nil, err
	}
	if helm.IsOCI(address) {
		// The registry's own digests are checked, and the repository's password is not for it.
		if !d.wanted.access.PassCredentials {
			d.wanted.access.Username, d.wanted.access.Password = "", ""
		}
		if !strings.ContainsAny(path.Base(address), ":@") {
			address += ":" + entry.Version
		}
		client, err := d.registryClient()
		if err != nil {
			return "", nil, err
		}
		archive, err := d.pull(client, address)
		return entry.Version, archive, err
	}
	archive, err := d.get(address)
	if err == nil && entry.Digest != "" && digestOf(archive) != entry.digest() {
		err = fmt.Errorf("%s does not have the digest that the repository's index gives, so it was not kept; try again, or tell the repository's owner", address)
	}
	return entry.Version, archive, err
}

func (d downloader) index() (*index, error) {
	address, err := d.resolve("index.yaml")
	if err != nil {
		return nil, err
	}
	stored, err := d.get(address)
	if err != nil {
		return nil, err
	}
	listed, err := parseIndex(stored)
	if err != nil {
		return nil, fmt.Errorf("%s was downloaded, but %w", address, err)
	}
	return listed, nil
}

// resolve returns the URL of a file of the repository. As in Helm, a relative
// one inherits the repository's query, which may be a token.
func (d downloader) resolve(reference string) (string, error) {
	base, err := url.Parse(d.wanted.repository)
	if err != nil {
		return "", err
	}
	relative, err := url.Parse(reference)
	if err != nil || relative.IsAbs() {
		return reference, err
	}
	resolved := base.JoinPath("/").ResolveReference(relative)
	resolved.RawQuery = cmp.Or(base.RawQuery, resolved.RawQuery)
	return resolved.String(), nil
}

func (d downloader) get(address string) ([]byte, error) {
	content, err := retry(d.ctx, func() ([]byte, error) {
		get, err := http.NewRequestWithContext(d.ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		// Some repositories answer only to clients that say they are Helm.
		get.Header.Set("User-Agent", "Helm/3 helmvet")
		access := d.wanted.access
		if access.Username != "" && (access.PassCredentials || sameOrigin(get.URL, d.wanted.repository)) {
			get.SetBasicAuth(access.Username, access.Password)
		}
		response, err := d.client.Do(get)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, statusError(response.StatusCode)
		}
		return io.ReadAll(response.Body)
	})
	return content, explain(err, address, "`helm repo add --username`")
}

func sameOrigin(address *url.URL, repository string) bool {
	origin, err := url.Parse(repository)
	return err == nil && origin.Scheme == address.Scheme && strings.EqualFold(origin.Host, address.Host)
}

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
