package report

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// ListText prints a row for each release.
func ListText(out *bytes.Buffer, releases []check.ListedRelease) {
	rows := []string{"NAME\tDECLARED\tCHART\tVALUES\tCHECKED"}
	for _, r := range releases {
		declared := fmt.Sprintf("%s:%d", r.Location.File, r.Location.Line)
		switch {
		case r.Guessed:
			declared = "guessed"
		case r.Location.File == "":
			declared = "command line"
		}
		checked := "yes"
		if !r.Checked {
			checked = "no: " + r.Reason
		}
		cells := []string{
			strings.TrimSuffix(r.Name+"@"+r.Environment, "@"), declared, strings.TrimSpace(r.Chart + " " + r.Version),
			strings.Join(r.Files, ", "), checked,
		}
		cells = convert(cells, func(cell string) string { return cmp.Or(display.Line(cell), "-") })
		rows = append(rows, strings.Join(cells, "\t"))
	}
	out.WriteString(aligned(rows))
}

// aligned makes a table of rows whose cells are parted by tabs.
func aligned(rows []string) string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(rows, "\n"))
	_ = table.Flush() // A builder takes every write.
	return b.String()
}

// Notes prints a line for each finding.
func Notes(out *bytes.Buffer, findings []lint.Finding) {
	printCompact(out, &Report{Result: check.Result{Findings: findings}, Verbose: true})
}

// Inert makes lines of users' text safe for a terminal. Tabs and line ends stay.
func Inert(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		b.WriteString(strings.Join(convert(strings.Split(content, "\t"), display.Line), "\t") + line[len(content):])
	}
	return b.String()
}
