package chartstore_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

const (
	offline = false
	fetch   = true
)

func newStore(ctx context.Context, mayFetch bool) *chartstore.Store {
	store := &chartstore.Store{Downloading: func(release.Chart, int64) func() { return func() {} }}
	if mayFetch {
		store.Fetcher = &chartstore.Fetcher{Context: ctx}
	}
	return store
}

func wantDoubt(t *testing.T, found chartstore.Found, want string) {
	t.Helper()
	if !strings.Contains(found.Doubt, want) || want == "" && found.Doubt != "" {
		t.Errorf("got the doubt %q, want %q", found.Doubt, want)
	}
}

// wantVersion finds a chart as a new run would.
func wantVersion(t *testing.T, mayFetch bool, chart release.Chart, want string) chartstore.Found {
	t.Helper()
	found, err := newStore(t.Context(), mayFetch).Find(t.Context(), chart)
	if err != nil {
		t.Errorf("%s: %v", chart, err)
		return found
	}
	loaded, err := loader.LoadFile(found.Path)
	if err != nil {
		t.Errorf("%s: %v", chart, err)
	} else if loaded.Metadata.Version != want {
		t.Errorf("%s: got version %s, want %s", chart, loaded.Metadata.Version, want)
	}
	return found
}

func wantError(t *testing.T, mayFetch bool, chart release.Chart, want string) {
	t.Helper()
	_, err := newStore(t.Context(), mayFetch).Find(t.Context(), chart)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("%s: got error %v, want one with %q and no password", chart, err, want)
	}
}

func cachedFiles(t *testing.T) (contents []string) {
	t.Helper()
	dir := os.DirFS(os.Getenv("HELMVET_CACHE_HOME"))
	paths, _ := fs.Glob(dir, "*/*/*/*")
	for _, path := range paths {
		content, err := fs.ReadFile(dir, path)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(content))
	}
	return contents
}

func TestOfflineMakesNoRequest(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantError(t, offline, s.chart("2.0.0"), "run once with --fetch")
		if s.requestCount() != 0 {
			t.Errorf("made %d requests", s.requestCount())
		}
	})
}

func TestAnswersAreRememberedAfterTheServerStops(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		answers := map[string]string{"1.9.0": "1.9.0", "^1": "1.10.0", "": "2.0.0", "1.0.0+build.7": "1.0.0+build.7"}
		devel := s.chart("")
		devel.Devel = true
		for _, mayFetch := range []bool{fetch, offline} {
			for requested, want := range answers {
				wantVersion(t, mayFetch, s.chart(requested), want)
			}
			wantVersion(t, mayFetch, devel, "3.0.0-rc.1")
			s.Close()
		}
		wantVersion(t, offline, s.chart("1.10.0"), "1.10.0")
		wantDoubt(t, wantVersion(t, fetch, s.chart("1.9.0"), "1.9.0"), "could not be downloaded")
		wantVersion(t, offline, s.chart("~1.9"), "1.9.0")
		wantError(t, offline, s.chart("~1.8"), "--fetch")
		wantError(t, fetch, s.chart("^1"), "without --fetch, version 1.10.0 is used")
	})
}

func TestOnlyFetchMovesARange(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantVersion(t, fetch, s.chart("^1"), "1.10.0")
		s.publish("1.11.0")
		wantVersion(t, offline, s.chart("^1"), "1.10.0")
		wantVersion(t, fetch, s.chart("^1"), "1.11.0")
		wantVersion(t, offline, s.chart("^1"), "1.11.0")
	})
}

func TestARangeTakesTheNewestInTheCache(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantVersion(t, fetch, s.chart("^1"), "1.10.0")
		s.publish("1.11.0")
		wantVersion(t, fetch, s.chart("1.11.0"), "1.11.0")
		newest := wantVersion(t, offline, s.chart("^1"), "1.11.0")
		wantDoubt(t, newest, "")
		write(t, newest.Path, "damaged")
		wantDoubt(t, wantVersion(t, offline, s.chart("^1"), "1.10.0"), "web 1.11.0 is the newest")
	})
}

func TestAVersionThatIsPublishedAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		first := wantVersion(t, fetch, s.chart("^2"), "2.0.0")
		s.publish("2.0.0")
		second := wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
		if first.Path == second.Path || wantVersion(t, offline, s.chart("^2"), "2.0.0").Path != second.Path {
			t.Error("the first archive is still used")
		}
	})
}

func TestABusyServerIsWaitedFor(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		s.set(faults{busy: 1})
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
	})
}

func TestACacheWithTheArchiveNeedsNoWriting(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
		// A file in the folder's place also stops root from writing.
		answers := os.Getenv("HELMVET_CACHE_HOME") + "/charts/v1/answers"
		os.RemoveAll(answers)
		write(t, answers, "")
		wantVersion(t, fetch, s.chart("^2"), "2.0.0")
		wantError(t, fetch, s.chart("^1"), "cannot be saved")
	})
}

func TestRepositoriesDoNotCollide(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
		other := s.chart("2.0.0")
		other.Repository += "/"
		wantVersion(t, offline, other, "2.0.0")
		other.Repository += "other"
		wantError(t, offline, other, "--fetch")
		wantError(t, fetch, other, "404")
		wantError(t, fetch, s.chart("^4"), "the newest is 3.0.0-rc.1")
	})
}

func TestCutConnection(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		s.set(faults{cuts: 3})
		wantError(t, fetch, s.chart("2.0.0"), "connection was cut")
		if left := cachedFiles(t); len(left) > 0 {
			t.Errorf("the failed download left %q", left)
		}
		s.set(faults{cuts: 1})
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
	})
}

func TestWrongDigest(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		s.set(faults{corrupt: true})
		want := "does not have the digest"
		if strings.HasPrefix(s.repository, "oci") {
			want = "mismatched digest"
		}
		wantError(t, fetch, s.chart("2.0.0"), want)
		wantError(t, offline, s.chart("2.0.0"), "--fetch")
	})
}

func TestDamagedCacheIsRefilled(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		write(t, wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0").Path, "damaged")
		wantError(t, offline, s.chart("2.0.0"), "--fetch")
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
	})
}

func TestRunsAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() { wantVersion(t, fetch, s.chart("^2"), "2.0.0") })
		}
		runs.Wait()
		if files := cachedFiles(t); len(files) != 3 {
			t.Errorf("the cache has %d files, want an archive and two answers", len(files))
		}
	})
}

func TestAFetcherDownloadsOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		wantVersion(t, fetch, s.chart("^1"), "1.10.0")
		forOne, first := s.requestCount(), newStore(t.Context(), fetch)
		s.set(faults{})
		var releases sync.WaitGroup
		for range 8 {
			releases.Go(func() {
				store := &chartstore.Store{Fetcher: first.Fetcher, Downloading: first.Downloading}
				if _, err := store.Find(t.Context(), s.chart("^2")); err != nil {
					t.Error(err)
				}
			})
		}
		releases.Wait()
		if got := s.requestCount(); got != forOne {
			t.Errorf("eight stores made %d requests, and one makes %d", got, forOne)
		}
	})
}

func TestCancellation(t *testing.T) {
	isolate(t)
	for _, scheme := range []string{"http", "oci"} {
		ctx, cancel := context.WithCancel(t.Context())
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		chart := release.Chart{Repository: scheme + "://" + silent.Listener.Addr().String(), Name: "web", Access: release.Access{PlainHTTP: true}}
		if _, err := newStore(ctx, fetch).Find(ctx, chart); err == nil || !strings.Contains(err.Error(), "canceled") {
			t.Errorf("%s: got error %v", scheme, err)
		}
		silent.Close()
	}
}

func TestCredentials(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		t.Helper()
		s.set(faults{password: "sesame"})
		wantError(t, fetch, s.chart("2.0.0"), "give Helm the credentials")

		given := s.chart("1.9.0")
		given.Access.Username, given.Access.Password = "ali", "sesame"
		wantVersion(t, fetch, given, "1.9.0")

		inURL := s.chart("1.10.0")
		inURL.Repository = strings.Replace(s.repository, "://", "://ali:sesame@", 1)
		wantVersion(t, fetch, inURL, "1.10.0")
		inURL.Name = "absent"
		wantError(t, fetch, inURL, "absent")
		inURL.Repository += "?token=sesame"
		wantError(t, fetch, inURL, " ")

		config := os.Getenv("HELM_CONFIG_HOME")
		if strings.HasPrefix(s.repository, "oci") {
			login := base64.StdEncoding.EncodeToString([]byte("ali:sesame"))
			write(t, config+"/registry/config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, s.Listener.Addr(), login))
		} else {
			write(t, config+"/repositories.yaml", "repositories: [{name: own, username: ali, password: sesame, url: '"+s.repository+"/'}]")
		}
		wantVersion(t, fetch, s.chart("2.0.0"), "2.0.0")
		if strings.Contains(strings.Join(cachedFiles(t), ""), "sesame") {
			t.Error("the cache holds the password")
		}
	})
}

func TestIndexThatPointsElsewhere(t *testing.T) {
	isolate(t)
	archives, images := startRepository(t), startRegistry(t)
	archives.publish("1.0.0")
	images.publish("2.0.0")
	front := &server{faults: faults{password: "sesame"}}
	front.Server = httptest.NewServer(front.wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"apiVersion": "v1", "entries": {"web": [
			{"name": "web", "version": "1.0.0", "urls": ["%s\/web-1.0.0.tgz"]},
			{"name": "web", "version": "2.0.0", "urls": ["%s/web:2.0.0"]},
			{"name": "web", "version": "3.0.0", "urls": ["index.yaml"]}]}}`, archives.repository, images.repository)
	})))
	defer front.Close()
	front.repository, front.access = front.URL, release.Access{Username: "ali", Password: "sesame", CAFile: images.access.CAFile}

	// The other servers refuse any password, so this shows that they get none.
	wantVersion(t, fetch, front.chart("1.0.0"), "1.0.0")
	wantVersion(t, fetch, front.chart("2.0.0"), "2.0.0")
	wantError(t, fetch, front.chart("3.0.0"), "is not a chart")
}

func TestArchiveURL(t *testing.T) {
	isolate(t)
	s := startRepository(t)
	s.publish("1.0.0")
	chart := release.Chart{Name: s.repository + "/web-1.0.0.tgz"}
	wantVersion(t, fetch, chart, "1.0.0")
	s.Close()
	wantVersion(t, offline, chart, "1.0.0")
}

func TestRegistryDigest(t *testing.T) {
	isolate(t)
	s := startRegistry(t)
	s.publish("1.0.0")
	manifest, err := s.helmClient(t).Resolve(strings.TrimPrefix(s.repository, "oci://") + "/web:1.0.0")
	if err != nil {
		t.Fatal(err)
	}
	wantVersion(t, fetch, s.chart(manifest.Digest.String()), "1.0.0")
	s.Close()
	wantVersion(t, fetch, s.chart(manifest.Digest.String()), "1.0.0")
}

func TestHelmCachesCountOnlyWithTheRightDigest(t *testing.T) {
	isolate(t)
	helmCache, one, two := os.Getenv("HELM_CACHE_HOME"), pack(t, "1.0.0"), pack(t, "2.0.0")
	write(t, os.Getenv("HELM_CONFIG_HOME")+"/repositories.yaml", "repositories: [{name: own, url: 'https://charts.invalid'}]")
	write(t, helmCache+"/repository/own-index.yaml", fmt.Sprintf(`
apiVersion: v1
entries:
  web:
  - {name: web, version: 1.0.0, digest: %s, urls: [web-1.0.0.tgz]}
  - {name: web, version: 2.0.0, digest: %s, urls: [web-2.0.0.tgz]}
  - {name: web, version: 0.1.0, digest: %[2]s0, urls: [web-0.1.0.tgz]}
`, digest(one), digest(two)))
	write(t, helmCache+"/repository/web-1.0.0.tgz", string(one))
	write(t, helmCache+"/repository/web-0.1.0.tgz", string(pack(t, "0.1.0")))
	write(t, filepath.Join(helmCache, "content", digest(two)[:2], digest(two)+".chart"), string(two))

	for _, repository := range []string{"own", "@own", "alias:own", "https://charts.invalid/"} {
		wantVersion(t, offline, release.Chart{Repository: repository, Name: "web", Version: "1.0.0"}, "1.0.0")
	}
	wantVersion(t, offline, release.Chart{Repository: "own", Name: "web"}, "2.0.0")
	os.RemoveAll(filepath.Join(helmCache, "content"))
	wantDoubt(t, wantVersion(t, offline, release.Chart{Repository: "own", Name: "web"}, "1.0.0"), "web 2.0.0 is the newest")
	wantError(t, offline, release.Chart{Repository: "own", Name: "web", Version: "0.1.0"}, "--fetch")
	wantError(t, offline, release.Chart{Repository: "https://other.invalid", Name: "web", Version: "1.0.0"}, "--fetch")
}

// The names and the record are spelt out here, since caches of this layout are on users' disks.
func TestLayoutV1StillOpens(t *testing.T) {
	isolate(t)
	dir, archive := os.Getenv("HELMVET_CACHE_HOME")+"/charts/v1", pack(t, "1.2.3")
	write(t, dir+"/archives/"+digest(archive)+".tgz", string(archive))
	write(t, dir+"/answers/"+digest([]byte("https://charts.invalid/stable\nweb\n*"))+".json",
		`{"repository":"https://charts.invalid/stable","name":"web","requested":"*","version":"1.2.3","digest":"`+digest(archive)+`"}`)
	wantVersion(t, offline, release.Chart{Repository: "https://user:word@Charts.invalid/stable/", Name: "web"}, "1.2.3")
}

func TestChartsThatCannotBeFetched(t *testing.T) {
	isolate(t)
	wantError(t, offline, release.Chart{Repository: "nobody", Name: "web"}, "helm repo add nobody")
	wantError(t, offline, release.Chart{Repository: "s3://bucket", Name: "web"}, "needs a Helm plugin")
	wantError(t, offline, release.Chart{Repository: "https://ali:sesame@%", Name: "web"}, "not a valid URL")
}
