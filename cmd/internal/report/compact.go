package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

func printCompact(out *bytes.Buffer, r *Report) {
	for _, f := range r.shown() {
		fmt.Fprintln(out, headline(withHelp(f), r.Color))
	}
}

// withHelp moves the help of a finding into its message, unless that spells a fix or a guess.
func withHelp(f lint.Finding) lint.Finding {
	if f.Fix == nil && f.Help != "" && !strings.HasSuffix(f.Message, "?") {
		f.Message, f.Help = strings.TrimSuffix(f.Message, ".")+"; "+f.Help, ""
	}
	return f
}

// headline returns the line that editors parse: file:line:column: severity: message [rule].
func headline(f lint.Finding, color display.Color) string {
	return fmt.Sprintf("%s %s %s %s",
		color.Paint(display.Bold, placeOf(f)+":"),
		color.Paint(styleOf(f.Severity), string(f.Severity)+":"),
		color.Paint(display.Bold, display.Line(f.Message)),
		color.Paint(display.Faint, "["+f.Rule+"]"))
}

// Mended returns the line for a finding whose fix was applied: file:line:column: fixed key: title [rule].
func Mended(f lint.Finding, color display.Color) string {
	what := cmp.Or(f.Help, f.Message)
	if f.Fix != nil {
		what = f.Fix.Title
		i := slices.IndexFunc(f.Fix.Edits, func(edit lint.Edit) bool { return edit.File != f.Location.File })
		if i >= 0 {
			what += ", in " + f.Fix.Edits[i].File
		}
	}
	return fmt.Sprintf("%s %s %s %s",
		color.Paint(display.Bold, placeOf(f)+":"),
		color.Paint(display.Green, display.Line(strings.TrimSpace("fixed "+f.Key))+":"),
		display.Line(what),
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
