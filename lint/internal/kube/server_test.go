package kube_test

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/helmvet/helmvet/lint/internal/kube"
)

var share = flag.Float64("share", 0.25, "the share of the changed objects to send to the API server")

// TestVerdictsAreThoseOfARealServer takes the server on the PATH, of any version.
// One that is older than the linked code may be stricter now and then, but it
// must never take what helmvet refuses.
func TestVerdictsAreThoseOfARealServer(t *testing.T) {
	s := startServer(t)
	var info version.Info
	s.get(t, "/version", &info)
	minor, err := strconv.ParseUint(strings.Split(info.GitVersion, ".")[1], 10, 8)
	if err != nil {
		t.Fatal(err)
	}
	crd := parse(t, read(t, "testdata/crd.yaml"))
	if status, reply, err := s.call(http.MethodPost, s.collectionOf(t, crd), "application/json", crd); status != http.StatusCreated {
		t.Fatalf("the CRD is refused: %s %v", reply, err)
	}
	s.await(t, "/apis/example.com/v1")
	s.await(t, "/apis/example.com/v1/backups")

	catalog, random := testCatalog(t), rand.New(rand.NewPCG(1, 2))
	refused, missed := 0, 0
	for _, original := range validObjects(t) {
		collection := s.collectionOf(t, original)
		if isServed := !refuses(kube.Cluster{Minor: uint(minor)}.Check(original, catalog)); isServed != (collection != "") {
			t.Errorf("helmvet and the server disagree on whether there is a %s", original["kind"])
		}
		for _, m := range mutantsOf(original) {
			if random.Float64() > *share || collection == "" {
				continue
			}
			for _, serverSide := range []bool{false, true} {
				verdict := kube.Cluster{Minor: uint(minor), ServerSide: serverSide}.Check(m.manifest, catalog)
				switch refusal := s.dryRun(t, collection, m.manifest, serverSide); {
				case refusal == "" && refuses(verdict):
					t.Errorf("the server takes %s (server-side: %t), but helmvet finds %+v", m, serverSide, verdict.Faults)
				case refusal != "" && !refuses(verdict):
					t.Logf("helmvet takes %s (server-side: %t), but the server says %s", m, serverSide, refusal)
					refused, missed = refused+1, missed+1
				case refusal != "":
					refused++
				}
			}
		}
	}
	t.Logf("helmvet misses %d of the %d refusals of %s", missed, refused, info.GitVersion)
	if 100*missed >= refused {
		t.Error("that is more than 1%")
	}
}

func refuses(verdict kube.Verdict) bool {
	return slices.ContainsFunc(verdict.Faults, func(f kube.Fault) bool { return !f.Deploys })
}

// collectionOf returns the path at which the server takes objects of a manifest's kind, or "".
func (s *server) collectionOf(t *testing.T, manifest map[string]any) string {
	t.Helper()
	apiVersion, _ := manifest["apiVersion"].(string)
	base := "/apis/" + apiVersion
	if apiVersion == "v1" {
		base = "/api/v1"
	}
	var list metav1.APIResourceList
	s.get(t, base, &list)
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

// dryRun sends a manifest as Helm 3 or Helm 4 does. It returns the refusal, or "".
func (s *server) dryRun(t *testing.T, collection string, manifest map[string]any, serverSide bool) string {
	t.Helper()
	method, path, contentType := http.MethodPost, collection+"?dryRun=All", "application/json"
	if serverSide {
		metadata, _ := manifest["metadata"].(map[string]any)
		name, _ := metadata["name"].(string)
		method, contentType = http.MethodPatch, "application/apply-patch+yaml"
		path = collection + "/" + url.PathEscape(name) + "?dryRun=All&fieldManager=helm&fieldValidation=Strict"
	}
	status, reply, err := s.call(method, path, contentType, manifest)
	if err != nil {
		t.Fatal(err)
	}
	if status < http.StatusMultipleChoices {
		return ""
	}
	return string(reply)
}
