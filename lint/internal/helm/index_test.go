package helm

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/repo"
	"sigs.k8s.io/yaml"
)

// generateIndex returns an index of several pieces, in one of the layouts that servers have.
func generateIndex(random *rand.Rand) []byte {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	margin, filler := pick("  ", "    "), "description: |\n  - not: a version\n  "+strings.Repeat("x", pieceSize/4)
	index := pick("", "---\n", "# a comment\n") + "apiVersion: v1\nentries:\n"
	for _, name := range []string{"db", "web", "web-db"} {
		index += "  " + pick(name, `"`+name+`"`) + ":\n" + pick("", "\n", "# a comment\n")
		for minor := range random.IntN(6) {
			odd := pick("type: app", "type: library", "removed: true", "maintainers: [null]", "appVersion: 1.10",
				"dependencies: [{name: a}, {name: a}]", "dependencies: [{name: a, alias: 'b c'}]", "keywords:\n- a\n- b")
			switch rare := random.IntN(40); {
			case rare == 0:
				odd = pick("extra: 1", "created: yesterday", "sources: 1", "home: [")
			case rare < 4 && strings.Contains(index, "&home"):
				odd = "home: *home"
			case rare < 4:
				odd = "home: &home here"
			}
			entry := fmt.Sprintf("version: %s\nname: %s\nurls:\n- %[2]s-%d.tgz\n%s\n%s",
				pick(fmt.Sprint("1.", minor, ".0"), fmt.Sprint("v2.", minor), "latest"), name, minor, filler, odd)
			index += margin + "- " + strings.ReplaceAll(entry, "\n", "\n  "+margin) + "\n"
		}
	}
	index += pick("", "generated: \"2024-01-01T00:00:00Z\"\n", "publicKeys:\n"+margin+"- one\n"+margin+"- two\n")
	if asJSON, err := yaml.YAMLToJSON([]byte(index)); random.IntN(8) == 0 && err == nil && json.Valid(asJSON) {
		return asJSON
	}
	return []byte(strings.ReplaceAll(index, "\n", pick("\n", "\r\n")))
}

func TestReadIndexAgreesWithHelm(t *testing.T) {
	MuteLog()
	file := filepath.Join(t.TempDir(), "index.yaml")
	for seed := range uint64(60) {
		stored := generateIndex(rand.New(rand.NewPCG(seed, 0)))
		if err := os.WriteFile(file, stored, 0o600); err != nil {
			t.Fatal(err)
		}
		helms, helmErr := repo.LoadIndexFile(file)
		own, err := ReadIndex(stored, "")
		if (err == nil) != (helmErr == nil) {
			t.Errorf("seed %d: got the error %v, and Helm %v", seed, err, helmErr)
		}
		if helmErr != nil {
			continue
		}
		for name, entries := range helms.Entries {
			want := map[string]Archive{}
			for _, entry := range entries {
				want[entry.Version] = Archive{URL: entry.URLs[0]}
			}
			alone, _ := ReadIndex(stored, name)
			if !maps.Equal(own[name], want) || !maps.Equal(alone[name], want) {
				t.Errorf("seed %d: %s has %v, or alone %v, and in Helm %v", seed, name, own[name], alone[name], want)
			}
		}
	}
}
