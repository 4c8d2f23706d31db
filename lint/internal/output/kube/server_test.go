package kube_test

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

var share = flag.Float64("share", 0.25, "the share of the changed objects to send to the API server")

// TestVerdictsAreThoseOfARealServer takes the server on the PATH, of any version.
// One that is older than the linked code may be stricter now and then, but it
// must never take what helmvet refuses.
func TestVerdictsAreThoseOfARealServer(t *testing.T) {
	s, cluster := startServerWithCRD(t)
	catalog, random := testCatalog(t), rand.New(rand.NewPCG(1, 2))
	refused, missed := 0, 0
	for _, original := range validObjects(t) {
		collection := s.collectionOf(t, original)
		if isServed := !refuses(cluster.Check(original, catalog)); isServed != (collection != "") {
			t.Errorf("helmvet and the server disagree on whether there is a %s", original["kind"])
		}
		for _, m := range mutantsOf(original) {
			if random.Float64() > *share || collection == "" {
				continue
			}
			for _, serverSide := range []bool{false, true} {
				verdict := kube.Cluster{Minor: cluster.Minor, ServerSide: serverSide}.Check(m.manifest, catalog)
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
	t.Logf("helmvet misses %d of the %d refusals of 1.%d", missed, refused, cluster.Minor)
	if 100*missed >= refused {
		t.Error("that is more than 1%")
	}
}

func startServerWithCRD(t *testing.T) (*server, kube.Cluster) {
	t.Helper()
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
	return s, kube.Cluster{Minor: uint(minor)}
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

// aboutUpdate leaves out what server-side apply makes of a null.
var aboutUpdate = regexp.MustCompile(`immutable|[Ff]orbidden|change`)

// TestUpdatesAreJudgedAsByARealServer creates each object, and then tries each change of it.
func TestUpdatesAreJudgedAsByARealServer(t *testing.T) {
	s, cluster := startServerWithCRD(t)
	catalog, random := testCatalog(t), rand.New(rand.NewPCG(3, 4))
	refused, missed := 0, 0
	for _, original := range validObjects(t) {
		collection := s.collectionOf(t, original)
		metadata, _ := original["metadata"].(map[string]any)
		name, _ := metadata["name"].(string)
		// No controller binds a claim here, and one that is pending is stricter.
		if collection == "" || name == "" || original["kind"] == "PersistentVolumeClaim" {
			continue
		}
		if status, reply, err := s.call(http.MethodPatch, collection+"/"+url.PathEscape(name)+"?fieldManager=helm", "application/apply-patch+yaml", original); status >= http.StatusMultipleChoices {
			t.Fatalf("the %s is refused: %s %v", original["kind"], reply, err)
		}
		cluster.ServerSide = true
		for _, m := range mutantsOf(original) {
			own, _ := m.manifest["metadata"].(map[string]any)
			if random.Float64() > 2**share || own["name"] != name || refuses(cluster.Check(m.manifest, catalog)) {
				continue
			}
			refusals := cluster.CheckUpdate(original, m.manifest, catalog)
			switch refusal := s.dryRun(t, collection, m.manifest, true); {
			case refusal == "" && len(refusals) > 0:
				t.Errorf("the server takes the update %s, but helmvet finds %+v", m, refusals)
			case !aboutUpdate.MatchString(refusal):
			case len(refusals) == 0:
				t.Logf("helmvet takes the update %s, but the server says %s", m, refusal)
				refused, missed = refused+1, missed+1
			default:
				refused++
			}
		}
	}
	t.Logf("helmvet misses %d of the %d refused updates", missed, refused)
	if 20*missed >= refused {
		t.Error("that is more than 5%")
	}
}
