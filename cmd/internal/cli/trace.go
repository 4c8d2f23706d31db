package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func newTrace(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace" + keyOperand + showArgumentsUsage,
		Short: "Show where a value comes from, and what it changes",
		Long: `Show each layer that sets a key, the winner and its type, the template lines
that read it, and the manifest fields that it changes.

KEY is written as for --set. The other arguments are those of lint.`,
		Example: `  helmvet trace image.tag ./chart -f base.yaml -f prod.yaml`,
		Args:    cobra.MinimumNArgs(1),
	}
	return newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		traces, err := c.input.worker.Trace(cmd.Context(), options, cmd.Flags().Arg(0))
		if err != nil {
			return nil, err
		}
		for _, trace := range traces {
			for i := range trace.Layers {
				c.arguments.renumberLocation(&trace.Layers[i].Location)
			}
		}
		if c.isJSON() {
			report.TraceJSON(&c.out, traces)
		} else {
			report.TraceText(&c.out, traces, colorFor(c.color, os.Stdout))
		}
		return nil, nil
	})
}
