package chartstore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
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
