package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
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
				names = append(names, cobra.CompletionWithDesc(rule.Name, report.Summary(rule)))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	color := addColorFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		all := rules.All()
		if len(args) == 0 {
			return report.Rules(os.Stdout, all)
		}
		i := slices.IndexFunc(all, func(rule lint.Rule) bool { return rule.Name == args[0] })
		if i < 0 {
			return fmt.Errorf("there is no rule %q; 'helmvet rules' lists them", args[0])
		}
		report.Rule(os.Stdout, all[i], colorFor(color, os.Stdout))
		return nil
	}
	return cmd
}
