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

	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/kube/kubetest"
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
		collection := s.CollectionOf(t, original)
		if isServed := !refuses(cluster.Check(original, catalog)); isServed != (collection != "") {
			t.Errorf("helmvet and the server disagree on whether there is a %s", original["kind"])
		}
		for _, m := range mutantsOf(original) {
			if random.Float64() > *share || collection == "" {
				continue
			}
			for _, serverSide := range []bool{false, true} {
				verdict := kube.Cluster{Minor: cluster.Minor, ServerSide: serverSide}.Check(m.manifest, catalog)
				switch refusal := dryRun(t, s, collection, m.manifest, serverSide); {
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

func startServerWithCRD(t *testing.T) (*kubetest.Server, kube.Cluster) {
	t.Helper()
	s := kubetest.Start(t)
	if s == nil {
		t.Skip("etcd or kube-apiserver is not on the PATH")
	}
	minor, err := strconv.ParseUint(strings.Split(s.Version, ".")[1], 10, 8)
	if err != nil {
		t.Fatal(err)
	}
	crd := parse(t, read(t, "testdata/crd.yaml"))
	if reply := s.Send(t, http.MethodPost, s.CollectionOf(t, crd), crd); !reply.IsTaken {
		t.Fatalf("the CRD is refused: %s", reply.Body)
	}
	s.Await(t, "/apis/example.com/v1")
	s.Await(t, "/apis/example.com/v1/backups")
	return s, kube.Cluster{Minor: uint(minor)}
}

func refuses(verdict kube.Verdict) bool {
	return slices.ContainsFunc(verdict.Faults, func(f kube.Fault) bool { return !f.Deploys })
}

// dryRun sends a manifest as Helm 3 or Helm 4 does. It returns the refusal, or "".
func dryRun(t *testing.T, s *kubetest.Server, collection string, manifest map[string]any, serverSide bool) string {
	t.Helper()
	method, path := http.MethodPost, collection+"?dryRun=All"
	if serverSide {
		metadata, _ := manifest["metadata"].(map[string]any)
		name, _ := metadata["name"].(string)
		method = http.MethodPatch
		path = collection + "/" + url.PathEscape(name) + "?dryRun=All&fieldManager=helm&fieldValidation=Strict"
	}
	if reply := s.Send(t, method, path, manifest); !reply.IsTaken {
		return reply.Body
	}
	return ""
}

// aboutChange matches the refusal of a field that must not change. Most others are about a null or an empty
// map, of which server-side apply makes something else in an update.
var aboutChange = regexp.MustCompile(`immutable|[Ff]orbidden|change`)

// TestUpdatesAreJudgedAsByARealServer creates each object, and then tries each change of it.
func TestUpdatesAreJudgedAsByARealServer(t *testing.T) {
	s, cluster := startServerWithCRD(t)
	catalog, random := testCatalog(t), rand.New(rand.NewPCG(3, 4))
	refused, missed := map[bool]int{}, map[bool]int{} // by whether aboutChange matches
	for _, original := range validObjects(t) {
		collection := s.CollectionOf(t, original)
		metadata, _ := original["metadata"].(map[string]any)
		name, _ := metadata["name"].(string)
		// No controller binds a claim here, and one that is pending is stricter.
		if collection == "" || name == "" || original["kind"] == "PersistentVolumeClaim" {
			continue
		}
		address := collection + "/" + url.PathEscape(name) + "?fieldManager=helm"
		if reply := s.Send(t, http.MethodPatch, address, original); !reply.IsTaken {
			t.Fatalf("the %s is refused: %s", original["kind"], reply.Body)
		}
		cluster.ServerSide = true
		for _, m := range mutantsOf(original) {
			own, _ := m.manifest["metadata"].(map[string]any)
			if random.Float64() > 2**share || own["name"] != name || refuses(cluster.Check(m.manifest, catalog)) {
				continue
			}
			refusals := cluster.CheckUpdate(original, m.manifest, catalog)
			switch refusal := dryRun(t, s, collection, m.manifest, true); {
			case refusal == "" && len(refusals) > 0:
				t.Errorf("the server takes the update %s, but helmvet finds %+v", m, refusals)
			case refusal == "":
			case len(refusals) == 0:
				t.Logf("helmvet takes the update %s, but the server says %s", m, refusal)
				missed[aboutChange.MatchString(refusal)]++
				fallthrough
			default:
				refused[aboutChange.MatchString(refusal)]++
			}
		}
	}
	t.Logf("helmvet misses %d of the %d refused changes, and %d of the %d other refused updates",
		missed[true], refused[true], missed[false], refused[false])
	if 20*missed[true] >= refused[true] {
		t.Error("it misses more than 5% of the refused changes")
	}
	if 4*(missed[true]+missed[false]) >= refused[true]+refused[false] {
		t.Error("it misses more than 25% of all refused updates")
	}
}
