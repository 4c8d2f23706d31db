// Package kubetest gives tests a real API server to compare helmvet with.
//
//nolint:forbidigo // Only tests import it, and its files are its own.
package kubetest

import (
	"bytes"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
)

// A Server is a real kube-apiserver on loopback, with an etcd of its own.
type Server struct {
	// Version is one such as v1.34.3.
	Version string
	// HelmFlags lead Helm to the server.
	HelmFlags []string

	client *discovery.DiscoveryClient
}

const token = "test"

// Start runs the server that is on the PATH until the test ends. It returns nil if there is none.
func Start(t *testing.T) *Server {
	t.Helper()
	for _, program := range []string{"etcd", "kube-apiserver"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("HELMVET_REQUIRE_CLIENTS") != "" {
			t.Fatal(err)
		} else if err != nil {
			return nil
		}
	}
	folder := t.TempDir()
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{
		"tls.crt": certificate, "tls.key": key, "tokens.csv": []byte(token + ",admin,admin,system:masters\n"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	url, certificateFile := "https://127.0.0.1:"+ports[2], filepath.Join(folder, "tls.crt")
	start(t, folder, "etcd", "--data-dir=data", "--unsafe-no-fsync", "--listen-client-urls="+etcd,
		"--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	start(t, folder, "kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		"--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
		"--token-auth-file=tokens.csv",
		"--service-account-issuer="+url, "--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=10.96.0.0/12,fd00:10:96::/112", "--allow-privileged",
		// These call webhooks, or look for objects that only a live cluster has.
		"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ServiceAccount,ResourceQuota,Priority,RuntimeClass")

	s := &Server{}
	s.HelmFlags = []string{"--kube-apiserver=" + url, "--kube-token=" + token, "--kube-ca-file=" + certificateFile}
	s.client = discovery.NewDiscoveryClientForConfigOrDie(&rest.Config{
		Host: url, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAFile: certificateFile},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	})
	s.Await(t, "/readyz")
	s.Await(t, "/api/v1/namespaces/default")
	info, err := s.client.ServerVersion()
	if err != nil {
		t.Fatal(err)
	}
	s.Version = info.GitVersion
	return s
}

func freePorts(t *testing.T, n int) (ports []string) {
	t.Helper()
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}

func start(t *testing.T, folder, program string, arguments ...string) {
	t.Helper()
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), program, arguments...)
	// The environment could hold a proxy, or settings for etcd.
	command.Dir, command.Env, command.Stderr = folder, []string{}, &log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = command.Wait(); command.ProcessState.Exited() {
			t.Errorf("%s ended by itself:\n%s", program, log.Bytes()[max(log.Len()-2000, 0):])
		}
	})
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
