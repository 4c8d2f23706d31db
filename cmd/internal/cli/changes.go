package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func newChanges(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes (--since REF | --from OLD | --between A B)" + showArgumentsUsage,
		Short: "Show what a change does to the cluster, and why",
		Long: `Print the objects that are added, removed and changed, field by field, each with
its cause: an override, a default of the chart, or a template. Checksums and
version labels are folded away, and secrets are masked.

The exit code is 1 if a release could not be compared. Use lint to gate a merge.`,
		Example: `  helmvet changes --since origin/main --format markdown
  helmvet changes ./chart --from ./chart-1.2.0.tgz -f prod.yaml
  helmvet changes --between shop@staging shop@prod`,
	}
	var verbose bool
	c := newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		changes, err := c.input.worker.Changes(cmd.Context(), options)
		if err != nil {
			return nil, err
		}
		switch c.format.String() {
		case "json":
			report.ChangesJSON(&c.out, changes)
		case "markdown":
			report.ChangesMarkdown(&c.out, changes, verbose)
		default:
			report.ChangesText(&c.out, changes, verbose)
		}
		if slices.ContainsFunc(changes.Releases, func(r check.ChangedRelease) bool { return r.Status == lint.Uncompared }) ||
			slices.ContainsFunc(changes.Findings, func(f lint.Finding) bool {
				return f.Severity == lint.Error && len(f.Releases) == 0
			}) {
			return nil, errFailed
		}
		return nil, nil
	}, "markdown")
	addPastFlags(cmd, &c.input.options)
	cmd.Flags().StringArrayVar(&c.input.options.Between, "between", nil, "compare the releases or places `A B` as they are now")
	cmd.Flags().BoolVar(&verbose, "verbose", false, "show every field, and each value whole")
	return cmd
}
