package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/output/kube"

	"helm.sh/helm/v3/pkg/releaseutil"
	"pgregory.net/rapid"
)

func joined(separator string, pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(drawn []string) string { return strings.Join(drawn, separator) })
}

func TestSplitAgreesWithHelm(t *testing.T) {
	outputs := joined("", "---", "\n---", "\n---\n", "\n", "\r\n", " ", "\t", "\v", "\u00a0", "-", "a: 1", "# c")
	for seed := range 3000 {
		output := outputs.Example(seed)
		var got, want []string
		byName := releaseutil.SplitManifests(output)
		for i := range len(byName) {
			if content := byName[fmt.Sprint("manifest-", i)]; content != "" {
				want = append(want, content)
			}
		}
		for _, document := range split("t", output) {
			got = append(got, document.Content)
			first, _, _ := strings.Cut(document.Content, "\n")
			if line := strings.Split(output, "\n")[document.FirstLine-1]; !strings.Contains(line, first) {
				t.Fatalf("in %q, %q does not start on line %d", output, document.Content, document.FirstLine)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q is split into %q, and by Helm into %q", output, got, want)
		}
	}
}

func TestReadingAgreesWithHelm(t *testing.T) {
	documents := joined("\n",
		"kind: A", "kind: 1", "Kind: [a]", "apiVersion: v1", "apiVersion: {}", "metadata:", "metadata: x", "METADATA: []",
		"metadata:\n  name: a", "metadata:\n  annotations:", "  name: true", "  name: [a]", "  annotations: x", "    a: 1", "    a: {b: c}",
		"1: a", "~: a", "a: .nan", "a: 2020-01-01", "a: !!binary /w==", "a: &x {name: []}", "metadata: *x", "- a", "word", "# c", "...")
	for seed := range 3000 {
		output := documents.Example(seed)
		_, _, want := releaseutil.SortManifests(map[string]string{"t": output}, nil, releaseutil.InstallOrder)
		refused := slices.ContainsFunc(split("t", output), func(d *Document) bool {
			_, parseError := read(d.Content, kube.Cluster{})
			return parseError != nil
		})
		if refused != (want != nil) {
			t.Fatalf("refused is %v for %q, but Helm says %v", refused, output, want)
		}
	}
}
