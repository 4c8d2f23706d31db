package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helmvet/helmvet/cmd/internal/worker"
	"github.com/helmvet/helmvet/lint/check"
)

// input holds the flags that say what to check, which the commands share.
type input struct {
	options       check.Options
	helmFlags     *pflag.FlagSet
	stdinFilename string
	worker        *worker.Worker
}

func addInputFlags(cmd *cobra.Command) *input {
	in := &input{helmFlags: newHelmFlags()}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.AddFlagSet(in.helmFlags)
	flags.StringVar(&in.options.Name, "name", "", "the release's `name`")
	addProjectFlags(cmd, &in.options)
	flags.StringVar(&in.stdinFilename, "stdin-filename", "", "read standard input in place of this `file`")
	in.worker = addLimitFlags(cmd, worker.DefaultTimeout)
	return in
}

// addPastFlags declares the flags that say what the releases were before.
func addPastFlags(cmd *cobra.Command, options *check.Options) {
	cmd.Flags().StringVar(&options.From, "from", "", "the `chart` that the release ran on before: a folder, an archive or a version")
	cmd.Flags().StringVar(&options.Since, "since", "", "compare with the commit where this Git `ref` and HEAD parted")
}

// addProjectFlags declares the flags that hold for all releases, which the
// language server takes too.
func addProjectFlags(cmd *cobra.Command, options *check.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.HelmVersion, "helm-version", "", "the `version` of the Helm that deploys (default the embedded one)")
	flags.BoolVar(&options.Fetch, "fetch", false, "download charts that are not in the cache")
	flags.StringArrayVar(&options.Vars, "var", nil, "a Terraform variable, as `name=value`")
	flags.StringArrayVar(&options.VarFiles, "var-file", nil, "a `file` of Terraform variables")
	flags.StringVar(&options.Config, "config", "", "the configuration `file` (default each .helmvet.yaml in its folder)")
}

// newHelmFlags declares Helm's flags for help and validation. The driver reads
// their values from the arguments.
func newHelmFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("helm", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringArrayP("values", "f", nil, "a values `file`, or - for standard input")
	flags.StringArray("set", nil, "values, as `key=value`,key=value")
	flags.StringArray("set-string", nil, "string values, as `key=value`,key=value")
	flags.StringArray("set-json", nil, "JSON values, as `key=json`,key=json")
	flags.StringArray("set-file", nil, "values from files, as `key=path`,key=path")
	flags.StringArray("set-literal", nil, "one string value with no escapes, as `key=value`")
	flags.StringP("namespace", "n", "", "the release's `namespace`")
	flags.String("kube-version", "", "the Kubernetes `version` that templates see")
	flags.StringArrayP("api-versions", "a", nil, "more API `versions` that templates see")
	flags.String("version", "", "the chart's `version`, or a constraint on it")
	flags.Bool("devel", false, "also consider pre-release versions of the chart")
	flags.String("repo", "", "the `URL` of the chart's repository")
	flags.Bool("skip-schema-validation", false, "ignore values.schema.json")
	flags.Bool("is-upgrade", false, "render an upgrade instead of an install")
	return flags
}

// read completes the options from the program's arguments, of which the first
// skip operands are not for the driver, and from standard input.
func (in *input) read(cmd *cobra.Command, args []string, skip int) (check.Options, error) {
	if args[0] != cmd.Name() {
		return check.Options{}, fmt.Errorf("put flags after %q", cmd.Name())
	}
	for _, name := range []string{"from", "since"} {
		// A variable that a CI job has left empty must not turn the comparison off.
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return check.Options{}, fmt.Errorf("--%s is empty", name)
		}
	}
	options := in.options
	options.Arguments = forDriver(args[1:], cmd.Flags(), in.helmFlags, skip)

	streams := streamsIn(options)
	switch {
	case in.stdinFilename == "":
	case slices.Contains(streams, "-") || slices.Contains(streams, "/dev/stdin"):
		return options, errors.New("standard input cannot be both the file - and the file of --stdin-filename")
	case !slices.ContainsFunc(options.Arguments, isForDriver):
		options.Arguments = []string{in.stdinFilename}
	}
	err := readStreams(&options, streams, in.stdinFilename)
	return options, err
}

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
