package chartstore_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	ociregistry "github.com/google/go-containerregistry/pkg/registry"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// isolate gives the test empty homes for helmvet, Helm and Docker.
func isolate(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HELMVET_CACHE_HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, filepath.Join(home, name))
	}
	for _, name := range []string{"HELM_REPOSITORY_CONFIG", "HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE", "HELM_REGISTRY_CONFIG"} {
		t.Setenv(name, "")
	}
	// With no credentials at all, Helm's client would look for this machine's keychain.
	write(t, filepath.Join(home, "HELM_CONFIG_HOME/registry/config.json"), `{"auths": {"unused.invalid": {}}}`)
	write(t, filepath.Join(home, "DOCKER_CONFIG/config.json"), `{"auths": {"unused.invalid": {}}}`)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func pack(t *testing.T, version string) []byte {
	t.Helper()
	path, err := chartutil.Save(&chart.Chart{Metadata: &chart.Metadata{APIVersion: "v2", Name: "web", Version: version, Description: rand.Text()}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// A server serves the chart "web" on loopback, and can be made to misbehave.
type server struct {
	*httptest.Server
	repository string
	access     release.Access
	publish    func(version string)

	mutex    sync.Mutex
	requests int
	faults
}

type faults struct {
	// cuts is the number of archives still to be cut off half way.
	cuts int
	// busy is the number of requests still to be answered with 429.
	busy     int
	corrupt  bool
	password string
}

func (s *server) chart(version string) release.Chart {
	return release.Chart{Repository: s.repository, Name: "web", Version: version, Access: s.access}
}

func (s *server) set(f faults) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults, s.requests = f, 0
}

func (s *server) requestCount() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func (s *server) wrap(honest http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.requests++
		if s.busy > 0 {
			s.busy--
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		if _, password, _ := r.BasicAuth(); password != s.password {
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		answer := httptest.NewRecorder()
		honest.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		body := answer.Body.Bytes()
		if isArchive := strings.HasPrefix(string(body), "\x1f\x8b"); isArchive {
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			if s.corrupt {
				body[4]++ // the time in the gzip header, so that it still unpacks
			}
			if s.cuts > 0 {
				s.cuts, body = s.cuts-1, body[:len(body)/2]
			}
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body)
	})
}

func startRepository(t *testing.T) *server {
	t.Helper()
	dir, s := t.TempDir(), &server{}
	s.Server = httptest.NewServer(s.wrap(http.FileServer(http.Dir(dir))))
	t.Cleanup(s.Close)
	s.repository = s.URL + "/stable"
	entries := map[string]string{}
	s.publish = func(version string) {
		archive := pack(t, version)
		entries[version] = fmt.Sprintf("  - {name: web, version: %s, digest: %s, urls: [web-%[1]s.tgz]}\n", version, digest(archive))
		index := "apiVersion: v1\nentries:\n  web:\n" + strings.Join(slices.Collect(maps.Values(entries)), "")
		write(t, filepath.Join(dir, "stable", "web-"+version+".tgz"), string(archive))
		write(t, filepath.Join(dir, "stable", "index.yaml"), index)
	}
	return s
}

func startRegistry(t *testing.T) *server {
	t.Helper()
	s := &server{access: release.Access{CAFile: filepath.Join(t.TempDir(), "ca.pem")}}
	s.Server = httptest.NewUnstartedServer(s.wrap(ociregistry.New(ociregistry.Logger(log.New(io.Discard, "", 0)))))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	write(t, s.access.CAFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	s.repository = "oci://" + s.Listener.Addr().String() + "/stable"
	s.publish = func(version string) {
		if _, err := s.helmClient(t).Push(pack(t, version), s.repository+"/web:"+version); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s *server) helmClient(t *testing.T) *registry.Client {
	t.Helper()
	client, err := registry.NewClient(registry.ClientOptHTTPClient(s.Client()))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// onBoth runs a test against an HTTP repository and an OCI registry, each
// with a few versions.
func onBoth(t *testing.T, test func(*testing.T, *server)) {
	t.Helper()
	for name, start := range map[string]func(*testing.T) *server{"http": startRepository, "oci": startRegistry} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			s := start(t)
			for _, version := range []string{"1.9.0", "1.10.0", "1.0.0+build.7", "2.0.0", "3.0.0-rc.1"} {
				s.publish(version)
			}
			s.set(faults{})
			test(t, s)
		})
	}
}
