package cli

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/lsp"
)

// editorTimeout is shorter than lint's, because every later check waits for it.
const editorTimeout = 10 * time.Second

func newLSP() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "lsp",
		Short:             "Run the language server on standard input and output",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	config := lsp.Config{Worker: addLimitFlags(cmd, editorTimeout)}
	config.Worker.LongLived = true
	config.Version, _ = versions()
	addProjectFlags(cmd, &config.Options)
	cmd.Flags().DurationVar(&config.Debounce, "debounce", 150*time.Millisecond, "how long typing has to pause before a check")
	cmd.Flags().Bool("stdio", true, "accepted because some editors always pass it")
	cmd.RunE = func(*cobra.Command, []string) error {
		err := lsp.Serve(struct {
			io.Reader
			io.WriteCloser
		}{os.Stdin, os.Stdout}, config)
		if errors.Is(err, lsp.ErrNoShutdown) {
			return errFailed // The protocol asks for exit code 1.
		}
		return err
	}
	return cmd
}
