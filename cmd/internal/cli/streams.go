package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/helmvet/helmvet/lint/check"
)

// maxStream matches the driver's limit for a file.
const maxStream = 16 << 20

// stream matches a name that only this process can read, and only once: the
// child has another standard input, and may have to start again.
var stream = regexp.MustCompile(`^(-|/dev/stdin|(/dev|/proc/self)/fd/\d+)$`)

// streamsIn returns the streams among the files that options name. The
// arguments may be a whole helm command, with flags that cobra has not seen.
func streamsIn(options check.Options) []string {
	names := append([]string{options.Config}, options.VarFiles...)
	flags := newHelmFlags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.Usage = func() {}
	// Whatever is wrong with a helm command is for the driver to report.
	_ = flags.ParseAll(options.Arguments, func(flag *pflag.Flag, value string) error {
		if flag.Name == "values" || flag.Name == "set-file" {
			names = append(names, strings.FieldsFunc(value, func(char rune) bool {
				return strings.ContainsRune("=,{} ", char)
			})...)
		}
		return nil
	})
	names = slices.DeleteFunc(names, func(name string) bool { return !stream.MatchString(name) })
	slices.Sort(names)
	return slices.Compact(names)
}

// readStreams puts the content of streams into options, and standard input in
// place of a file, unless its name is empty.
func readStreams(options *check.Options, streams []string, stdinFilename string) (err error) {
	options.Unsaved = map[string][]byte{}
	if stdinFilename != "" {
		options.Unsaved[stdinFilename], err = readStream("-")
	}
	for _, name := range streams {
		content, readErr := readStream(name)
		if err = errors.Join(err, readErr); name == "-" {
			options.Stdin = content
		} else {
			options.Unsaved[name] = content
		}
	}
	return err
}

func readStream(name string) ([]byte, error) {
	file := os.Stdin
	if name == "-" || name == "/dev/stdin" {
		name = "standard input"
	} else {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	content, err := io.ReadAll(io.LimitReader(file, maxStream+1))
	if len(content) > maxStream {
		return nil, fmt.Errorf("%s is larger than helmvet's limit of %d MiB", name, maxStream>>20)
	}
	return content, err
}
