package report

import (
	"bytes"
	"fmt"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

func printCompact(out *bytes.Buffer, r *Report) {
	for _, f := range r.shown() {
		fmt.Fprintln(out, headline(f, r.Color))
	}
}

// headline returns the line that editors parse: file:line:column: severity: message [rule].
func headline(f lint.Finding, color display.Color) string {
	return fmt.Sprintf("%s %s %s %s",
		color.Paint(display.Bold, placeOf(f)+":"),
		color.Paint(styleOf(f.Severity), string(f.Severity)+":"),
		color.Paint(display.Bold, display.Line(f.Message)),
		color.Paint(display.Faint, "["+f.Rule+"]"))
}

func styleOf(severity lint.Severity) display.Style {
	switch severity {
	case lint.Error:
		return display.Red
	case lint.Warning:
		return display.Yellow
	default:
		return display.Blue
	}
}
