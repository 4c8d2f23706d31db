package report

import (
	"bytes"
	"encoding/xml"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// awkward is text that means something to each medium.
const awkward = "100%0A\r\n::error::x ##[error] \x1b[2J \u202e <a>&]]> [link](x) {0}"

func sample() *Report {
	return &Report{
		Version:    "v1.2.3",
		Repository: Repository{Folder: "deploy", CommandFile: ".github/workflows/deploy.yml"},
		Result: check.Result{Checked: 2, Unchecked: 1, Findings: []lint.Finding{
			{
				Rule: "values-syntax", Severity: lint.Error, Message: "the number 1.10 is read as 1.1", Help: "put it in quotes",
				Releases: []string{"web", "api"}, Key: "名前.tag",
				Location: lint.Location{File: "env/prod eu,1.yaml", Line: 12, Column: 12, EndLine: 12, EndColumn: 16},
				Excerpt:  lint.Excerpt{Before: "\t名前: {tag: ", Marked: "1.10", After: "} # pinned"},
				Template: &lint.TemplateLine{File: "app/templates/pod.yaml", Line: 7, Text: "  tag: {{ .Values.tag }}", Rendered: []string{"  tag: 1.1"}},
				HelmSays: "YAML parse error:\n  line 3",
				Related:  []lint.Related{{Message: "this turns the template on", Key: "enabled", Location: lint.Location{File: "base.yaml", Line: 2, Column: 1, EndLine: 2, EndColumn: 8}}},
				Fix:      &lint.Fix{Title: "Quote it", Safe: true, Preview: "\t名前: {tag: \"1.10\"} # pinned\n", Edits: []lint.Edit{{File: "env/prod eu,1.yaml", Start: 40, End: 44, Text: `"1.10"`}}},
			},
			{
				Rule: "duplicate-key", Severity: lint.Warning, Message: awkward, Releases: []string{"web"},
				Location: lint.Location{Flag: "--set", Line: 1, Column: 201, EndLine: 1, EndColumn: 204},
				Excerpt:  lint.Excerpt{Before: strings.Repeat("a=1,", 50), Marked: "b\u200b=", After: strings.Repeat(",c=3", 50)},
				Fix:      &lint.Fix{Title: "Make it a list", Arguments: &lint.ArgumentEdit{Start: 0, End: 1, With: []string{"--set", "b={it's}"}}},
			},
			{Rule: "limit-exceeded", Severity: lint.Error, Message: "this has no place"},
			{Rule: "not-checked", Severity: lint.Info, Message: "this needs --verbose", Template: &lint.TemplateLine{File: "app/templates/pod.yaml"}},
		}},
	}
}

func printed(printer func(*bytes.Buffer, *Report), r *Report) *bytes.Buffer {
	var out bytes.Buffer
	printer(&out, r)
	return &out
}

func TestFormats(t *testing.T) {
	for _, format := range Formats() {
		t.Run(format.Name, func(t *testing.T) {
			r := sample()
			if format.Name == "sarif" {
				// Keep the rules' docs out of the expected text.
				for i := range r.Findings {
					r.Findings[i].Rule += "-sample"
				}
			}
			got := printed(format.Print, r).String()
			if i := strings.IndexFunc(got, func(r rune) bool { return r != '\n' && display.IsHidden(r) }); i >= 0 {
				t.Errorf("a hidden character is printed as it is: %q", got[i:])
			}
			path := filepath.Join("testdata", format.Name+".golden")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(path); got != string(want) {
				t.Errorf("the output differs from %s:\n%s", path, got)
			}
		})
	}
}

func TestJUnitFailsWhatFailsTheRun(t *testing.T) {
	for strict, want := range map[bool]int{false: 2, true: 3} {
		r := sample()
		r.Strict = strict
		var parsed junitReport
		if err := xml.NewDecoder(printed(printJUnit, r)).Decode(&parsed); err != nil {
			t.Fatal(err)
		}
		if parsed.Suite.Failures != want {
			t.Errorf("with strict %v there are %d failures, want %d", strict, parsed.Suite.Failures, want)
		}
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	r := sample()
	twice := []lint.Finding{r.Findings[0], r.Findings[0]}
	before := r.Repository.fingerprints(twice)
	twice[0].Location.Line++
	if after := r.Repository.fingerprints(twice); after[0] != before[0] || after[0] == after[1] {
		t.Errorf("the fingerprints %q became %q", before, after)
	}
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	path := os.Getenv("HELMVET_SARIF_SCHEMA")
	if path == "" {
		t.Skip("HELMVET_SARIF_SCHEMA is not set; .ci/run installs the schema")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	verbose := sample()
	verbose.Verbose = true
	for _, r := range []*Report{verbose, {}} {
		log, err := jsonschema.UnmarshalJSON(printed(printSARIF, r))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(log); err != nil {
			t.Error(err)
		}
	}
}
