package present

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)

// Diff shows a change to a file in unified format.
func (p Presenter) Diff(before, after *text.File) string {
	unified := diff.Diff("a/"+before.Path, []byte(before.Content), "b/"+after.Path, []byte(after.Content))
	_, withoutCommand, _ := strings.Cut(string(unified), "\n")
	var masked strings.Builder
	// Each line is masked in its place in the file, which the line numbers give.
	var oldLine, newLine int
	for line := range strings.Lines(withoutCommand) {
		content := strings.TrimRight(line, "\r\n")
		shown := content
		switch header := hunkHeader.FindStringSubmatch(line); {
		case header != nil:
			// The pattern admits only digits.
			oldLine, _ = strconv.Atoi(header[1])
			newLine, _ = strconv.Atoi(header[2])
		case oldLine+newLine == 0:
		case line[0] == '-':
			shown, oldLine = "-"+p.Secrets.HideSpan(before.Line(oldLine)), oldLine+1
		case line[0] == '+':
			shown, newLine = "+"+p.Secrets.HideSpan(after.Line(newLine)), newLine+1
		case line[0] == ' ':
			// Such a line may belong to no release, and then nothing is known of it.
			p.Secrets.AddRandom(before.Line(oldLine))
			shown, oldLine, newLine = " "+p.Secrets.HideSpan(before.Line(oldLine)), oldLine+1, newLine+1
		}
		masked.WriteString(shown + line[len(content):])
	}
	return masked.String()
}
