package report

import (
	"bytes"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// A gitLabIssue is one item of a Code Quality report.
type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func printGitLab(out *bytes.Buffer, r *Report) {
	severities := map[lint.Severity]string{lint.Error: "critical", lint.Warning: "minor", lint.Info: "info"}
	findings := r.shown()
	issues := make([]gitLabIssue, len(findings))
	for i, fingerprint := range r.Repository.fingerprints(findings) {
		f := findings[i]
		issue := gitLabIssue{
			Description: display.Line(f.Message), CheckName: f.Rule, Fingerprint: fingerprint, Severity: severities[f.Severity],
		}
		if f.Location.Flag != "" {
			issue.Description = display.Line(f.Location.Flag) + ": " + issue.Description
		}
		at := r.Repository.locate(f.Location)
		issue.Location.Path, issue.Location.Lines.Begin = at.File, at.Line
		issues[i] = issue
	}
	encodeJSON(out, issues)
}
