package chartstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A Fetcher downloads each index and each chart once, for any number of stores. It is safe for concurrent use.
type Fetcher struct {
	// Context ends all its downloads.
	Context context.Context

	archives once.Map[request, string, error]
	// indexes has requests without a name and a version.
	indexes  once.Map[request, helm.Index, error]
	received atomic.Int64
}

// A downloader serves one request.
type downloader struct {
	*Fetcher
	request
	client *http.Client
	own    cache
}

// download returns the path in the cache of the archive that meets a request.
func (f *Fetcher) download(wanted request, own cache) (string, error) {
	client, err := f.newClient(wanted.access)
	if err != nil {
		return "", err
	}
	d := downloader{f, wanted, client, own}
	var version string
	var archive []byte
	switch {
	case helm.IsOCI(d.repository):
		version, archive, err = d.fromRegistry(d.repository + "/" + d.name)
	case d.name == "":
		archive, err = d.get(d.repository)
	default:
		version, archive, err = d.fromRepository()
	}
	if err != nil {
		return "", err
	}
	loaded, err := helm.Helm3.LoadArchive(archive)
	if err != nil {
		return "", fmt.Errorf("what %s sent is not a chart: %w", d.repository, err)
	}
	return own.add(wanted, cmp.Or(version, loaded.Version()), archive)
}

// fromRepository also returns the version under which the index lists the archive.
func (d downloader) fromRepository() (version string, archive []byte, err error) {
	index, err := d.indexes.Get(request{repository: d.repository, access: d.access}, d.index)
	if err == nil {
		version, err = d.choose(slices.Collect(maps.Keys(index[d.name])))
	}
	if err != nil {
		return "", nil, err
	}
	listed := index[d.name][version]
	if archive, isCached := readVerified(d.own.archivePath(listed.Digest), listed.Digest); isCached {
		return version, archive, nil
	}
	address, err := d.resolve(listed.URL)
	switch {
	case err != nil || listed.URL == "":
		return "", nil, errors.New("the repository's index gives no valid URL for version " + version)
	case helm.IsOCI(address):
		// The registry's own digests are checked, and the repository's password is not for it.
		if !d.access.PassCredentials {
			d.access.Username, d.access.Password = "", ""
		}
		if d.version = version; strings.ContainsAny(path.Base(address), ":@") {
			d.version = ""
		}
		_, archive, err = d.fromRegistry(address)
		return version, archive, err
	}
	archive, err = d.get(address)
	if err == nil && listed.Digest != "" && digestOf(archive) != listed.Digest {
		err = fmt.Errorf("%s does not have the digest that the repository's index gives, so it was not kept; try again, or tell the repository's owner", address)
	}
	return version, archive, err
}

func (d downloader) index() (helm.Index, error) {
	address, _ := d.resolve("index.yaml") // That parses.
	stored, err := d.get(address)
	if err != nil {
		return nil, err
	}
	index, err := helm.ReadIndex(stored, "")
	if err != nil {
		return nil, fmt.Errorf("%s is no index that Helm takes, so check the repository's URL: %w", address, err)
	}
	return index, nil
}

// resolve returns the URL of a file of the repository. As in Helm, a relative
// one inherits the repository's query, which may be a token.
func (d downloader) resolve(reference string) (string, error) {
	relative, err := url.Parse(reference)
	if err != nil || relative.IsAbs() {
		return reference, err
	}
	resolved := d.url().JoinPath("/").ResolveReference(relative)
	resolved.RawQuery = cmp.Or(d.url().RawQuery, resolved.RawQuery)
	return resolved.String(), nil
}

func (d downloader) get(address string) ([]byte, error) {
	return attempt(address, "`helm repo add --username`", func() ([]byte, error) {
		get, err := http.NewRequestWithContext(d.Context, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		// Some repositories answer only to clients that say they are Helm.
		get.Header.Set("User-Agent", "Helm/3 helmvet")
		isOwn := get.URL.Scheme == d.url().Scheme && strings.EqualFold(get.URL.Host, d.url().Host)
		if d.access.Username != "" && (d.access.PassCredentials || isOwn) {
			get.SetBasicAuth(d.access.Username, d.access.Password)
		}
		response, err := d.client.Do(get)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, &errcode.ErrorResponse{Method: get.Method, URL: get.URL, StatusCode: response.StatusCode}
		}
		return io.ReadAll(response.Body)
	})
}

// fromRegistry pulls the wanted version from an address, or with none the address itself.
func (d downloader) fromRegistry(address string) (version string, archive []byte, err error) {
	const login = "`helm registry login`"
	client, err := helm.NewRegistry(d.client, os.Getenv("HELM_REGISTRY_CONFIG"),
		d.access.Username, d.access.Password, d.access.PlainHTTP)
	if err != nil {
		return "", nil, fmt.Errorf("the credentials of %s cannot be read: %w", login, err)
	}
	version, reference := d.version, strings.TrimPrefix(address, "oci://")
	switch _, sum, isDigest := strings.Cut(version, "sha256:"); {
	case isDigest:
		// Beside a digest, a tag need not exist, but must not lead elsewhere.
		untagged, tag, isTagged := strings.Cut(d.name, ":")
		if isTagged {
			if tagged, err := client.Resolve(reference); err == nil && tagged.Digest.Encoded() != sum {
				return "", nil, fmt.Errorf("Helm refuses this reference, since the tag %s has another digest: %s", tag, tagged.Digest) //nolint:staticcheck // Helm is a name.
			}
		}
		address = d.repository + "/" + untagged + "@sha256:" + sum
	case d.isRange():
		tags, err := attempt(address, login, func() ([]string, error) { return client.Tags(reference) })
		if err == nil {
			version, err = d.choose(tags)
		}
		if err != nil {
			return "", nil, err
		}
		fallthrough
	case version != "":
		address += ":" + version
	}
	archive, err = attempt(address, login, func() ([]byte, error) {
		pulled, err := client.Pull(address)
		if err != nil {
			return nil, err
		}
		return pulled.Chart.Data, nil
	})
	return version, archive, err
}
