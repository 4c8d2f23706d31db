// Package cli is helmvet's command line.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/spawn"
	"github.com/helmvet/helmvet/cmd/internal/worker"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFailed ends a command that has said all there is to say, with exit code 1.
var errFailed = errors.New("the check failed")

// Main runs helmvet with the arguments after the program's name, and returns
// the exit code.
func Main(args []string) int {
	if spawn.IsChild(args) {
		worker.Serve()
		return exitClean
	}
	if isPlugin() {
		args = withDefaultCommand(args)
	}
	switch err := execute(withPairedBetween(args)); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFailed):
		return exitFindings
	default:
		fmt.Fprint(os.Stderr, "helmvet: ")
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(os.Stderr, display.Code(strings.TrimSuffix(line, "\n")))
		}
		return exitTrouble
	}
}

func execute(args []string) error {
	root := newRoot(args)
	err := root.Execute()
	if _, _, unknown := root.Find(args); err != nil && unknown != nil && len(root.SuggestionsFor(args[0])) == 0 {
		return fmt.Errorf("%w\nTo check a chart or a folder, put lint first, as in: helmvet lint ./chart -f prod.yaml", err)
	}
	return err
}

func newRoot(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "helmvet",
		Short: "Check Helm values before they are deployed",
		Long: `helmvet renders a chart offline with Helm's engine, and points at the value
that breaks it, where you wrote it.`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if isPlugin() {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "helm " + pluginName}
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if slices.Contains(cmd.Flags().Args(), "helm") {
			return fmt.Errorf("%w\nPut -- before a whole helm command", err)
		}
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(newLint(args), newTrace(args), newList(args), newValues(args), newRender(args), newChanges(args),
		newRules(), newLSP(), newVersion())
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		// Cobra rejects an unknown shell only if the command can run.
		completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	root.SetArgs(withoutScriptBlocks(args))
	return root
}
