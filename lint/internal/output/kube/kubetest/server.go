// Package kubetest gives tests a real API server to compare helmvet with.
//
//nolint:forbidigo // Only tests import it.
package kubetest

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// A Server is a real kube-apiserver on loopback, with an etcd of its own.
type Server struct {
	// Version is one such as v1.34.3.
	Version string
	// HelmFlags lead Helm to the server.
	HelmFlags []string

	client *discovery.DiscoveryClient
}

// Start runs the server that is on the PATH until the test ends. It returns nil if there is none.
func Start(t *testing.T) *Server {
	t.Helper()
	const patience = 2 * time.Minute
	plane := envtest.ControlPlane{
		Etcd:      &envtest.Etcd{Path: "etcd", StartTimeout: patience, StopTimeout: patience},
		APIServer: &envtest.APIServer{Path: "kube-apiserver", StartTimeout: patience, StopTimeout: patience},
	}
	plane.APIServer.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "10.96.0.0/12,fd00:10:96::/112").
		// These call webhooks, or look for objects that only a live cluster has.
		Set("disable-admission-plugins", "MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ServiceAccount,ResourceQuota,Priority,RuntimeClass")
	for _, program := range []string{plane.Etcd.Path, plane.APIServer.Path} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("HELMVET_REQUIRE_CLIENTS") == "" {
			return nil
		}
	}
	must(t, plane.Start())
	t.Cleanup(func() { must(t, plane.Stop()) })
	admin, err := plane.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}},
		&rest.Config{QPS: -1, WarningHandler: rest.NoWarnings{}})
	must(t, err)
	flags, err := admin.Kubectl() // It only writes a kubeconfig.
	must(t, err)

	s := &Server{HelmFlags: flags.Opts, client: discovery.NewDiscoveryClientForConfigOrDie(admin.Config())}
	s.Await(t, "/readyz")
	s.Await(t, "/api/v1/namespaces/default")
	info, err := s.client.ServerVersion()
	must(t, err)
	s.Version = info.GitVersion
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Await returns once the server has something at a path.
func (s *Server) Await(t *testing.T, path string) {
	t.Helper()
	for range 1200 {
		if s.client.RESTClient().Get().RequestURI(path).Do(t.Context()).Error() == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%s is not served", path)
}

// A Reply is what the server says to a request.
type Reply struct {
	IsTaken  bool
	Body     string
	Warnings []string
}

// Send creates an object with POST, as Helm 3 does, or applies it with PATCH, as Helm 4 does.
func (s *Server) Send(t *testing.T, method, path string, manifest map[string]any) Reply {
	t.Helper()
	body, _ := json.Marshal(manifest) // It holds only what JSON does.
	request := s.client.RESTClient().Verb(method).RequestURI(path).Body(body).SetHeader("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.SetHeader("Content-Type", "application/apply-patch+yaml")
	}
	var status int
	result := request.Do(t.Context()).StatusCode(&status)
	body, err := result.Raw()
	if status == 0 {
		t.Fatal(err)
	}
	reply := Reply{IsTaken: err == nil, Body: string(body)}
	for _, warning := range result.Warnings() {
		reply.Warnings = append(reply.Warnings, warning.Text)
	}
	return reply
}

// CollectionOf returns the path at which the server takes objects of a manifest's kind, or "".
func (s *Server) CollectionOf(t *testing.T, manifest map[string]any) string {
	t.Helper()
	apiVersion, _ := manifest["apiVersion"].(string)
	base := "/apis/" + apiVersion
	if apiVersion == "v1" {
		base = "/api/v1"
	}
	var list metav1.APIResourceList
	_ = json.Unmarshal([]byte(s.Send(t, http.MethodGet, base, nil).Body), &list) // A refusal lists nothing.
	for _, resource := range list.APIResources {
		switch {
		case resource.Kind != manifest["kind"] || strings.Contains(resource.Name, "/"):
		case resource.Namespaced:
			return base + "/namespaces/default/" + resource.Name
		default:
			return base + "/" + resource.Name
		}
	}
	return ""
}
