package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/rules"
)

func newRules() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "List the rules, or explain one",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var names []cobra.Completion
			for _, rule := range rules.All() {
				names = append(names, cobra.CompletionWithDesc(rule.Name, summaryOf(rule)))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	color := addColorFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		all := rules.All()
		if len(args) == 0 {
			return listRules(os.Stdout, all)
		}
		i := slices.IndexFunc(all, func(rule lint.Rule) bool { return rule.Name == args[0] })
		if i < 0 {
			return fmt.Errorf("there is no rule %q; 'helmvet rules' lists them", args[0])
		}
		explainRule(os.Stdout, all[i], colorFor(color, os.Stdout))
		return nil
	}
	return cmd
}

func summaryOf(rule lint.Rule) string {
	summary, _, _ := strings.Cut(rule.Doc, "\n")
	return summary
}

func listRules(out io.Writer, all []lint.Rule) error {
	slices.SortFunc(all, func(a, b lint.Rule) int { return strings.Compare(a.Name, b.Name) })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, rule := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, summaryOf(rule))
	}
	return table.Flush()
}

// explainRule prints a rule's doc, with each fenced block indented under the
// name of its file.
func explainRule(out io.Writer, rule lint.Rule, color display.Color) {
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
