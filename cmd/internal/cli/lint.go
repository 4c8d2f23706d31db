package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
)

type lintCommand struct {
	input                       *input
	fixes                       *fixFlags
	format, color               *choice
	strict, verbose, statistics bool
}

func newLint(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [CHART | PATH... | -- helm COMMAND...]",
		Short: "Check releases",
		Long: `Check one release of a chart, every release under a folder, every release that
reads a file, or the release that a helm command would deploy.

The exit code is 0 without errors, 1 with errors, and 2 if helmvet could not
do the job.`,
		Example: `  helmvet lint ./chart -f prod.yaml --set image.tag=1.10
  helmvet lint
  helmvet lint env/prod.yaml --fix
  helmvet lint --since origin/main
  helmvet lint -- helm upgrade --install web ./chart -f prod.yaml`,
	}
	var formats []string
	for _, format := range report.Formats() {
		formats = append(formats, format.Name)
	}
	c := &lintCommand{input: addInputFlags(cmd), fixes: addFixFlags(cmd)}
	addPastFlags(cmd, &c.input.options)
	flags := cmd.Flags()
	flags.BoolVar(&c.input.options.Staged, "staged", false, "take the paths for those of the coming commit, and add what it deletes")
	c.format, c.color = addChoiceFlag(cmd, "format", "how to print findings", formats...), addColorFlag(cmd)
	flags.StringSliceVar(&c.input.options.Only, "rule", nil, "report and fix only the rule of this `name`, infos too")
	flags.BoolVar(&c.verbose, "verbose", false, "also show findings of severity info")
	flags.BoolVar(&c.statistics, "statistics", false, "count the findings by rule, and the unchecked releases by reason")
	flags.BoolVar(&c.strict, "strict", false, "exit with 1 on warnings too, and if nothing was rendered")
	groupFlags(cmd, map[string]string{
		"values": "Values, as in Helm", "namespace": "The release and its chart", "helm-version": "All releases",
		"timeout": "Limits", "fix": "Fixes", "from": "Changes", "format": "Output",
	})
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return c.run(cmd, args) }
	return cmd
}

func (c *lintCommand) run(cmd *cobra.Command, args []string) error {
	if c.fixes.writes() && c.input.stdinFilename != "" {
		return errors.New("fixes cannot be written to standard input; use --diff")
	}
	options, err := c.input.read(cmd, args, 0)
	if err != nil {
		return err
	}
	options.Fix, options.Strict = c.fixes.level(), c.strict

	defer c.input.worker.Close()
	eraseProgress := showProgress(&options)
	result, err := c.input.worker.Run(cmd.Context(), options)
	eraseProgress()
	if err != nil {
		return err
	}
	if result.Unread {
		fmt.Fprintln(os.Stderr, "helmvet: no release reads the given files")
	}
	// Every format but text is for a program, which must get nothing else.
	notes := os.Stderr
	if c.format.String() == "text" {
		notes = os.Stdout
	}
	if err := c.fixes.carryOut(cmd.Context(), result, notes, colorFor(c.color, notes)); err != nil {
		return err
	}
	version, _ := versions()
	r := &report.Report{
		Result: *result, OnlyNew: options.Since != "", FixesPending: c.fixes.diff && len(result.Rewrites) > 0,
		Strict: c.strict, Verbose: c.verbose || options.Only != nil, Color: colorFor(c.color, os.Stdout),
		Version: version, Repository: findRepository(options.Arguments),
	}
	if err := r.Print(os.Stdout, c.format.String()); err != nil {
		return err
	}
	if result.Arguments != nil {
		fmt.Fprintf(notes, "Corrected arguments, with any secret masked:\n  %s\n", display.Line(display.Command(result.Arguments)))
	}
	if c.statistics {
		report.Statistics(notes, r)
	}
	if r.Fails() || r.FixesPending || c.fixes.diff && result.Arguments != nil {
		return errFailed
	}
	return nil
}
