package report

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// printGitHub prints workflow commands, and then the text report, because
// GitHub shows only the first few annotations.
func printGitHub(out *bytes.Buffer, r *Report) {
	escapeMessage := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
	levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Info: "notice"}

	findings := r.shown()
	for _, f := range findings {
		at := r.Repository.locate(f.Location)
		fmt.Fprintf(out, "::%s file=%s,line=%d", levels[f.Severity], escapeProperty(display.Line(at.File)), at.Line)
		switch {
		case at.EndLine > at.Line: // GitHub takes no columns with a range of lines.
			fmt.Fprintf(out, ",endLine=%d", at.EndLine)
		case at.Column > 0:
			fmt.Fprintf(out, ",col=%d,endColumn=%d", at.Column, max(at.EndColumn, at.Column))
		}
		fmt.Fprintf(out, ",title=%s::%s\n", escapeProperty("helmvet "+f.Rule),
			escapeMessage(Explain(f, r.hasSeveralReleases())))
	}
	if len(findings) == 0 {
		printText(out, r)
		return
	}

	// The runner would obey commands in the text that the report quotes. It
	// pauses until it meets the token, and no text can contain its own hash.
	var text bytes.Buffer
	printText(&text, r)
	fmt.Fprintf(out, "::stop-commands::%x\n%s::%[1]x::\n", sha256.Sum256(text.Bytes()), &text)
}
