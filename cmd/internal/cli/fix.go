package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/cmd/internal/rewrite"
	"github.com/helmvet/helmvet/lint/check"
)

// fixFlags say which fixes to make, and whether to write them.
type fixFlags struct{ fix, unsafe, diff bool }

func addFixFlags(cmd *cobra.Command) *fixFlags {
	f := new(fixFlags)
	cmd.Flags().BoolVar(&f.fix, "fix", false, "apply the fixes that change only the fields that are wrong")
	cmd.Flags().BoolVar(&f.unsafe, "unsafe-fixes", false, "like --fix, but apply guesses too")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "show what the fixes would change, and write nothing")
	return f
}

func (f *fixFlags) level() check.FixLevel {
	switch {
	case f.unsafe:
		return check.FixUnsafe
	case f.fix || f.diff:
		return check.FixSafe
	default:
		return check.FixNothing
	}
}

func (f *fixFlags) writes() bool { return (f.fix || f.unsafe) && !f.diff }

// carryOut writes or shows the fixes to files, and says what it did.
func (f *fixFlags) carryOut(ctx context.Context, result *check.Result, out io.Writer, color display.Color) error {
	if len(result.Rewrites) == 0 {
		return nil
	}
	verb := "Applied"
	if f.diff {
		verb = "Would apply"
		for _, r := range result.Rewrites {
			fmt.Fprintln(out, report.Diff(r.Diff, color))
		}
	} else {
		if err := rewrite.Apply(ctx, result.Rewrites); err != nil {
			return err
		}
		for _, f := range result.Mended {
			fmt.Fprintln(out, report.Mended(f, color))
		}
	}
	fmt.Fprintf(out, "%s %s to %s\n", verb, display.Count(len(result.Mended), "fix"),
		display.Count(len(result.Rewrites), "file"))
	return nil
}
