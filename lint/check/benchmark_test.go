package check_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

var benchmarkChart = flag.String("chart", "../../testdata/app", "the chart for BenchmarkClean and BenchmarkReleases")

// benchmark checks again and again in a folder with some files, and makes
// sure that each run has a number of findings.
func benchmark(b *testing.B, files map[string]string, findings int, arguments ...string) {
	b.Helper()
	b.Chdir(b.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		result, err := check.Run(b.Context(), check.Options{Arguments: arguments})
		if err != nil {
			b.Fatal(err)
		}
		serious := slices.DeleteFunc(result.Findings, func(f lint.Finding) bool { return f.Severity == lint.Info })
		if len(serious) != findings || result.Unchecked > 0 {
			b.Fatalf("%d findings and %d releases unchecked, want %d and 0", len(serious), result.Unchecked, findings)
		}
	}
}

func absolute(b *testing.B, path string) string {
	b.Helper()
	resolved, err := filepath.Abs(path)
	if err != nil {
		b.Fatal(err)
	}
	return resolved
}

// lines returns a format once for each number below n.
func lines(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format+"\n", i)
	}
	return all.String()
}

// grow runs a benchmark at a usual size, and at ten times that.
func grow(b *testing.B, usual int, run func(b *testing.B, n int)) {
	b.Helper()
	for _, n := range []int{usual, 10 * usual} {
		b.Run(strconv.Itoa(n), func(b *testing.B) { run(b, n) })
	}
}

func BenchmarkClean(b *testing.B) { benchmark(b, nil, 0, absolute(b, *benchmarkChart)) }

func BenchmarkFailing(b *testing.B) {
	benchmark(b, nil, 1, absolute(b, "../../testdata/app"), "--set", `extraArgs="{--token-ttl=0}"`)
}

func BenchmarkReleases(b *testing.B) {
	chart := absolute(b, *benchmarkChart)
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{".helmvet.yaml": "releases:\n" + lines(n, "- {name: team%d, chart: '"+chart+"'}")}, 0)
	})
}

func BenchmarkOverrides(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		given := "podAnnotations:\n" + lines(n, "  example.com/key%d: text") + "  example.com/scrape: true\n"
		benchmark(b, map[string]string{"prod.yaml": given}, 1, chart, "-f", "prod.yaml")
	})
}

func BenchmarkMistakes(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 30, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{"prod.yaml": "podAnnotations:\n" + lines(n, "  example.com/key%d: true")}, n, chart, "-f", "prod.yaml")
	})
}

func BenchmarkReleasesWithAMistakeEach(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 30, func(b *testing.B, n int) {
		b.Helper()
		resource := "resource \"helm_release\" \"a%d\" {\nname = \"a%[1]d\"\nchart = \"" + filepath.ToSlash(chart) + "\"\nset = [{ name = \"replicaCont\", value = 2 }]\n}"
		benchmark(b, map[string]string{"main.tf": lines(n, resource)}, n)
	})
}

func BenchmarkUnrelatedFiles(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 5000, func(b *testing.B, n int) {
		b.Helper()
		files := map[string]string{".helmvet.yaml": "releases: [{chart: '" + chart + "'}]"}
		for i := range n {
			files[fmt.Sprintf("src/%d/%d.%s", i/100, i, []string{"go", "js", "md", "json", "yaml"}[i%5])] = "{}\n"
		}
		benchmark(b, files, 0)
	})
}
