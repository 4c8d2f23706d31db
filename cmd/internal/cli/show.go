package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A showCommand prints something about releases other than their mistakes.
type showCommand struct {
	input         *input
	format, color *choice
	out           bytes.Buffer
	// isMasked says that the output looks like something to deploy, but has masks in it.
	isMasked bool
}

// newShowCommand gives a command lint's arguments. Ask fills the output, and
// returns findings to print beside it. It may know more formats than text and JSON.
func newShowCommand(
	cmd *cobra.Command, args []string, ask func(*showCommand, check.Options) ([]lint.Finding, error), formats ...string,
) *showCommand {
	c := &showCommand{input: addInputFlags(cmd)}
	cmd.Flags().StringVar(&c.input.options.Release, "release", "", "the `name` of the release, among several")
	c.format = addChoiceFlag(cmd, "format", "how to print", append([]string{"text", "json"}, formats...)...)
	c.color = addColorFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := c.input.read(cmd, args, strings.Count(cmd.Use, keyOperand))
		if err != nil {
			return err
		}
		defer c.input.worker.Close()
		eraseProgress := showProgress(&options)
		notes, err := ask(c, options)
		eraseProgress()
		return errors.Join(c.print(notes), err)
	}
	return c
}

func (c *showCommand) isJSON() bool { return c.format.String() == "json" }

// print writes the output as it is, unless a terminal would obey it.
func (c *showCommand) print(notes []lint.Finding) error {
	var aside bytes.Buffer
	report.Notes(&aside, notes)
	if c.isMasked {
		fmt.Fprintln(&aside, "helmvet: secrets are masked as ***, so this output is not fit to deploy")
	}
	fmt.Fprint(os.Stderr, aside.String())
	output := c.out.String()
	if isTerminal(os.Stdout) {
		output = report.Inert(output)
	}
	_, err := fmt.Print(output)
	return err
}

// fail prints what lint would, in place of what was asked for.
func (c *showCommand) fail(result *check.Result) error {
	r := &report.Report{Result: *result, Color: colorFor(c.color, os.Stdout)}
	r.Verbose = !r.Fails() // The reason may be a mere info, such as a value that a guessed release lacks.
	return cmp.Or(r.Print(os.Stdout, c.format.String()), errFailed)
}

const (
	showArgumentsUsage = " [CHART | PATH... | -- helm COMMAND...]"
	// keyOperand stands in the usage of a command whose first operand is its own.
	keyOperand = " KEY"
)

func newList(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list" + showArgumentsUsage,
		Short: "List the releases, and whether each can be checked",
		Long: `List each release that lint would check: where it is declared, its chart, its
values files, and why it cannot be checked, if so.`,
		Example: `  helmvet list
  helmvet list env/prod.yaml`,
	}
	newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		listing, err := c.input.worker.List(cmd.Context(), options)
		switch {
		case err != nil:
			return nil, err
		case c.isJSON():
			report.JSON(&c.out, listing)
		default:
			report.ListText(&c.out, listing.Releases)
		}
		return listing.Findings, nil
	})
	return cmd
}

func newValues(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "values" + showArgumentsUsage,
		Short: "Show what a release's values add up to",
		Long: `Print the merged overrides of one release as YAML that Helm can read, each with
its origin in a comment. Secrets are masked, and then Helm refuses the output.`,
		Example: `  helmvet values ./chart -f base.yaml -f prod.yaml
  helmvet values --release web --all`,
	}
	var all bool
	newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		values, err := c.input.worker.Values(cmd.Context(), options, all)
		switch {
		case err != nil:
			return nil, err
		case values.Failure != nil:
			return nil, c.fail(values.Failure)
		case c.isJSON():
			report.JSON(&c.out, values)
		default:
			c.out.WriteString(values.YAML)
		}
		c.isMasked = values.Masked
		return values.Notes, nil
	})
	cmd.Flags().BoolVar(&all, "all", false, "add the chart's defaults")
	return cmd
}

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
	newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		traces, err := c.input.worker.Trace(cmd.Context(), options, cmd.Flags().Arg(0))
		if err != nil {
			return nil, err
		}
		if c.isJSON() {
			report.JSON(&c.out, struct {
				Traces []check.KeyTrace `json:"traces"`
			}{traces})
		} else {
			report.TraceText(&c.out, traces, colorFor(c.color, os.Stdout))
		}
		return nil, nil
	})
	return cmd
}
