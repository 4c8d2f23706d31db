package helm

import (
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"helm.sh/helm/v3/pkg/chart/loader"
	loader4 "helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

const folderToLoad = `
-- chart/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0}
-- chart/values.yaml --
` + "\ufeff" + `a: 1
-- chart/templates/a.yaml --
-- chart/templates/.hidden --
-- chart/templates/deep/b.yaml --
-- chart/files/a.txt --
-- chart/files/a.bak --
-- chart/files-too.txt --
-- chart/docs/guide.md --
-- chart/charts/sub/Chart.yaml --
{apiVersion: v2, name: sub, version: 1.0.0}
-- chart/charts/sub/docs/guide.md --
-- shared/c.txt --
shared
`

func TestLoadReadsWhatHelmDoes(t *testing.T) {
	MuteLog()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(folderToLoad)), "."); err != nil {
		t.Fatal(err)
	}
	// Where links need a privilege, the rest is still compared.
	_ = os.Symlink("../shared", "chart/linked")
	_ = os.Symlink("../../shared/c.txt", "chart/files/c.txt")

	patterns := []string{"*.bak", "docs/", "/docs", "files/*.txt", "linked/", "c.txt", "!*.yaml", ".*", "# comment", "templates/deep", "**/x", "charts/sub/docs"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var lines []string
		for range random.IntN(4) {
			lines = append(lines, patterns[random.IntN(len(patterns))])
		}
		ignored := strings.Join(lines, "\n")
		if err := os.WriteFile("chart/.helmignore", []byte(ignored), 0o600); err != nil {
			t.Fatal(err)
		}
		want, wantErr := loader.Load("chart")
		got, err := Helm3.Load(workspace.New(nil), "chart")
		if (err != nil) != (wantErr != nil) || err == nil && !reflect.DeepEqual(got.loaded.Raw, want.Raw) {
			t.Errorf("with the .helmignore %q: %v, and Helm 3: %v", ignored, err, wantErr)
		}
		want4, wantErr := loader4.Load("chart")
		got, err = Helm4.Load(workspace.New(nil), "chart")
		if (err != nil) != (wantErr != nil) || err == nil && !reflect.DeepEqual(got.loaded.Raw, from4(want4).Raw) {
			t.Errorf("with the .helmignore %q: %v, and Helm 4: %v", ignored, err, wantErr)
		}
	}
}

func TestLinksInACircleEndTheLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(folderToLoad)), "."); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("..", "chart/files/up"); err != nil {
		t.Skip(err)
	}
	if _, err := Helm3.Load(workspace.New(nil), "chart"); err == nil || !strings.Contains(err.Error(), "files/up/files/up") {
		t.Errorf("got the error %v", err)
	}
}
