package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/helmvet/helmvet/cmd/internal/display"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	words  []string
	chosen string
}

// addChoiceFlag declares a flag whose default is the first of words.
func addChoiceFlag(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{words: words, chosen: words[0]}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(words, ", "))
	// This fails only for a flag that does not exist or has a function already.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (c *choice) String() string { return c.chosen }

func (c *choice) Type() string { return "string" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.words, ", "))
	}
	c.chosen = word
	return nil
}

func addColorFlag(cmd *cobra.Command) *choice {
	return addChoiceFlag(cmd, "color", "when to use colour", "auto", "always", "never")
}

// colorFor says whether to colour a stream, given the value of --color.
func colorFor(when *choice, stream *os.File) display.Color {
	if when.String() == "auto" {
		return display.Color(os.Getenv("NO_COLOR") == "" && isTerminal(stream))
	}
	return when.String() == "always"
}

// isTerminal reports whether a stream is a terminal that obeys escape codes.
func isTerminal(stream *os.File) bool {
	return term.IsTerminal(int(stream.Fd())) && os.Getenv("TERM") != "dumb"
}

// groupFlags puts headings into a command's help, each before the flag that it is listed under.
func groupFlags(cmd *cobra.Command, headings map[string]string) {
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		usage := cmd.Flags().FlagUsages()
		for name, heading := range headings {
			usage = regexp.MustCompile(`(?m)^ +(-\w, )?--`+name+` `).ReplaceAllString(usage, "\n"+heading+":\n$0")
		}
		_, err := fmt.Fprintf(cmd.OutOrStderr(), "Usage:\n  %s\n\nExamples:\n%s\n%s", cmd.UseLine(), cmd.Example, usage)
		return err
	})
}
