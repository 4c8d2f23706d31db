package kube_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/util/cert"
)

// A server is a real kube-apiserver on loopback, with an etcd of its own.
type server struct {
	url    string
	client *http.Client
}

const token = "test"

func startServer(t *testing.T) *server {
	t.Helper()
	for _, program := range []string{"etcd", "kube-apiserver"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("HELMVET_REQUIRE_CLIENTS") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	folder := t.TempDir()
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{"tls.crt": certificate, "tls.key": key, "tokens.csv": []byte(token + ",admin,admin,system:masters\n")} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	s := &server{url: "https://127.0.0.1:" + ports[2]}
	start(t, folder, "etcd", "--data-dir=data", "--unsafe-no-fsync", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	start(t, folder, "kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
		"--service-account-issuer="+s.url, "--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=10.96.0.0/12,fd00:10:96::/112", "--allow-privileged",
		// These call webhooks, or look for objects that only a live cluster has.
		"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ServiceAccount,ResourceQuota,Priority,RuntimeClass")

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}, Timeout: time.Minute}
	s.await(t, "/readyz")
	s.await(t, "/api/v1/namespaces/default")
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

func (s *server) await(t *testing.T, path string) {
	t.Helper()
	for range 1200 {
		if status, _, _ := s.call(http.MethodGet, path, "", nil); status == http.StatusOK {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%s is not served", path)
}

func (s *server) call(method, path, contentType string, manifest map[string]any) (status int, reply []byte, err error) {
	body, err := json.Marshal(manifest)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {contentType}}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// get decodes what the server has at a path, if anything.
func (s *server) get(t *testing.T, path string, into any) {
	t.Helper()
	status, reply, err := s.call(http.MethodGet, path, "", nil)
	if err == nil && status == http.StatusOK {
		err = json.Unmarshal(reply, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}
