package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/worker"
)

// addLimitFlags returns a worker whose limits are set by flags.
func addLimitFlags(cmd *cobra.Command, timeout time.Duration) *worker.Worker {
	w := &worker.Worker{MaxMemory: worker.DefaultMaxMemory}
	cmd.Flags().DurationVar(&w.Timeout, "timeout", timeout, "how long one step of a check may take")
	cmd.Flags().Var(&w.MaxMemory, "max-memory", "how much memory the check may take")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if w.Timeout <= 0 {
			return errors.New("--timeout must be above zero")
		}
		return nil
	}
	return w
}
