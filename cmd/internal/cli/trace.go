package cli

import (
	"bytes"
	"os"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
)

type traceCommand struct {
	input         *input
	format, color *choice
}

func newTrace(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace KEY [CHART | PATH... | -- helm COMMAND...]",
		Short: "Show where a value comes from, and what it changes",
		Long: `Show each layer that sets a key, the winner and its type, the template lines
that read it, and the manifest fields that it changes.

KEY is written as for --set. The other arguments are those of lint.`,
		Example: `  helmvet trace image.tag ./chart -f base.yaml -f prod.yaml`,
		Args:    cobra.MinimumNArgs(1),
	}
	c := &traceCommand{
		input:  addInputFlags(cmd),
		format: addChoiceFlag(cmd, "format", "how to print the trace", "text", "json"),
		color:  addColorFlag(cmd),
	}
	cmd.RunE = func(cmd *cobra.Command, operands []string) error { return c.run(cmd, args, operands[0]) }
	return cmd
}

func (c *traceCommand) run(cmd *cobra.Command, args []string, key string) error {
	options, arguments, err := c.input.read(cmd, args, 1)
	if err != nil {
		return err
	}
	defer c.input.worker.Close()
	eraseProgress := showProgress(&options)
	traces, err := c.input.worker.Trace(cmd.Context(), options, key)
	eraseProgress()
	if err != nil {
		return err
	}
	for _, trace := range traces {
		for i := range trace.Layers {
			arguments.renumberLocation(&trace.Layers[i].Location)
		}
	}
	var out bytes.Buffer
	if c.format.String() == "json" {
		report.TraceJSON(&out, traces)
	} else {
		report.TraceText(&out, traces, colorFor(c.color, os.Stdout))
	}
	_, err = out.WriteTo(os.Stdout)
	return err
}
