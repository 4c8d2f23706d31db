package helm

import (
	"net/http"

	"helm.sh/helm/v3/pkg/registry"
)

// IsOCI reports whether an address is that of a registry.
func IsOCI(address string) bool { return registry.IsOCI(address) }

// A Registry is Helm's client for OCI registries.
type Registry = registry.Client

// NewRegistry reads the credentials, and does not yet connect. Without a file it takes those of `helm registry login`.
func NewRegistry(client *http.Client, credentialsFile, username, password string, plainHTTP bool) (*Registry, error) {
	options := []registry.ClientOption{
		registry.ClientOptHTTPClient(client),
		registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(credentialsFile),
		registry.ClientOptBasicAuth(username, password),
	}
	if plainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	return registry.NewClient(options...)
}
