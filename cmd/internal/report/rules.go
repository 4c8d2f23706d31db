package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// Summary returns the line that sums a rule up.
func Summary(rule lint.Rule) string {
	summary, _, _ := strings.Cut(rule.Doc, "\n")
	return summary
}

// Rules prints a table of rules.
func Rules(out io.Writer, all []lint.Rule) error {
	all = slices.SortedFunc(slices.Values(all), func(a, b lint.Rule) int { return strings.Compare(a.Name, b.Name) })
	_, err := io.WriteString(out, aligned(convert(all, func(rule lint.Rule) string {
		return fmt.Sprintf("%s\t%s\t%s", rule.Name, rule.Severity, Summary(rule))
	})))
	return err
}

// Rule prints a rule's doc, with each fenced block indented under the
// name of its file.
func Rule(out io.Writer, rule lint.Rule, color display.Color) {
	fmt.Fprintf(out, "%s (%s)\n\n", color.Paint(display.Bold, rule.Name), rule.Severity)
	fenced := false
	for line := range strings.SplitSeq(strings.TrimSpace(rule.Doc), "\n") {
		info, isFence := strings.CutPrefix(line, "```")
		switch {
		case isFence:
			fenced = !fenced
			if _, file, named := strings.Cut(info, " "); named {
				fmt.Fprintln(out, "  "+color.Paint(display.Faint, file))
			}
		case fenced:
			fmt.Fprintln(out, strings.TrimRight("    "+line, " "))
		case line == "Wrong:":
			fmt.Fprintln(out, color.Paint(display.Red, line))
		case line == "Right:":
			fmt.Fprintln(out, color.Paint(display.Green, line))
		default:
			fmt.Fprintln(out, line)
		}
	}
}
