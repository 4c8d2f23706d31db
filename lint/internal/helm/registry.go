package helm

import (
	"net/http"
	"strings"

	"helm.sh/helm/v3/pkg/registry"
)

// IsOCI reports whether an address is that of a registry.
func IsOCI(address string) bool { return registry.IsOCI(address) }

// A Registry is Helm's client for OCI registries.
type Registry struct{ client *registry.Client }

// RegistryOptions say how to reach a registry.
type RegistryOptions struct {
	Client *http.Client
	// CredentialsFile is empty for that of `helm registry login`.
	CredentialsFile    string
	Username, Password string
	PlainHTTP          bool
}

// NewRegistry reads the credentials, and does not yet connect.
func NewRegistry(o RegistryOptions) (*Registry, error) {
	options := []registry.ClientOption{
		registry.ClientOptHTTPClient(o.Client),
		registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(o.CredentialsFile),
		registry.ClientOptBasicAuth(o.Username, o.Password),
	}
	if o.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	return &Registry{client}, err
}

// Tags returns the versions of the chart at an oci:// address.
func (r *Registry) Tags(address string) ([]string, error) {
	return r.client.Tags(strings.TrimPrefix(address, "oci://"))
}

// Digest returns that of the chart at an address with a tag.
func (r *Registry) Digest(address string) (string, error) {
	descriptor, err := r.client.Resolve(strings.TrimPrefix(address, "oci://"))
	return descriptor.Digest.String(), err
}

// Pull returns the archive at an address with a tag or a digest.
func (r *Registry) Pull(address string) ([]byte, error) {
	pulled, err := r.client.Pull(address)
	if err != nil {
		return nil, err
	}
	return pulled.Chart.Data, nil
}
