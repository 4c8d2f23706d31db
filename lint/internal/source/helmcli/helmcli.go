// Package helmcli reads a release from Helm's command line, whether it was
// given to helmvet or found in a script.
package helmcli

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Line is a command line, as the program receives it.
type Line struct {
	Words []text.Text
	// Dir is the folder that paths are relative to.
	Dir string
	// Rewrite spells other words in place of those from first to last,
	// inclusive. It is nil if the line cannot be rewritten.
	Rewrite func(first, last int, with []string) ([]text.Edit, bool)
}

// Operands returns the words that are neither flags nor their values.
func (l Line) Operands() []text.Text {
	_, positional := split(l.Words)
	operands := make([]text.Text, len(positional))
	for i, index := range positional {
		operands[i] = l.Words[index]
	}
	return operands
}

// Flag returns every value given for a flag, which is named in its long form.
func (l Line) Flag(name string) []text.Text {
	flags, _ := split(l.Words)
	var given []text.Text
	for _, f := range flags {
		switch {
		case f.name != name:
		case name == "--values" || name == "--api-versions":
			given = append(given, commaSeparated(f.value)...)
		default:
			given = append(given, f.value)
		}
	}
	return given
}

// Last returns the value in force for a flag, or "".
func (l Line) Last(name string) string {
	given := l.Flag(name)
	if len(given) == 0 {
		return ""
	}
	return given[len(given)-1].String()
}

func (l Line) isSet(name string) bool {
	on, err := strconv.ParseBool(l.Last(name))
	return on && err == nil
}

// Secrets returns the credentials on the line.
func (l Line) Secrets() []text.Text {
	return slices.Concat(l.Flag("--password"), l.Flag("--kube-token"))
}

// Command reads a whole command: helm install, upgrade or template, with its
// arguments. It returns nil for any other command.
func (l Line) Command(fs *workspace.FS) *source.Release {
	operands := l.Operands()
	if len(operands) < 3 || !IsHelm(operands[0].String()) {
		return nil
	}
	verb, operands := operands[1].String(), operands[2:]
	if verb != "install" && verb != "upgrade" && verb != "template" {
		return nil
	}
	var name string
	if len(operands) > 1 {
		name, operands = operands[0].String(), operands[1:]
	}
	release := l.Release(fs, operands[0])
	release.Name, release.At = name, l.Words[0].Place()
	if verb == "upgrade" && !l.isSet("--install") && !l.isSet("-i") {
		release.IsUpgrade = true
	}
	if l.isSet("--reuse-values") || l.isSet("--reset-then-reuse-values") {
		// The values of the running release lie beneath these.
		earlier := values.Layer{Syntax: lint.YAML, Text: text.Unknown(release.At)}
		release.Layers = slices.Insert(release.Layers, 0, earlier)
	}
	if len(operands) > 1 {
		release.Unchecked = true
		release.Problems = append(release.Problems, problem.Problem{
			Rule: "stray-argument", At: operands[1].Place(),
			Message: "helm " + verb + " takes a name and a chart, and this is a third argument",
			Help:    "if it is part of a value, put the whole value in quotes",
		})
	}
	return release
}

// IsHelm reports whether a word names the Helm program.
func IsHelm(word string) bool {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
	return name == "helm" || name == "helm3" || name == "helm4"
}

// setSyntaxes are the --set flags in Helm's order of precedence, which
// ignores their order on the line.
var setSyntaxes = []lint.Syntax{lint.SetJSON, lint.Set, lint.SetString, lint.SetFile, lint.SetLiteral}

// Release returns the release of a chart that the line's flags describe.
func (l Line) Release(fs *workspace.FS, chart text.Text) *source.Release {
	release := &source.Release{
		Namespace:   l.Last("--namespace"),
		At:          chart.Place(),
		Chart:       source.ChartNamed(chart, l.Last("--repo"), l.Dir),
		KubeVersion: l.Last("--kube-version"),
		SkipSchema:  l.isSet("--skip-schema-validation"),
		IsUpgrade:   l.isSet("--is-upgrade"),
	}
	release.Chart.Version = cmp.Or(release.Chart.Version, l.Last("--version"))
	release.Chart.Devel = l.isSet("--devel")
	for _, version := range l.Flag("--api-versions") {
		release.APIVersions = append(release.APIVersions, version.String())
	}
	for _, name := range l.Flag("--values") {
		release.AddValuesFile(fs, l.Dir, name)
	}
	flags, _ := split(l.Words)
	for _, syntax := range setSyntaxes {
		for _, f := range flags {
			if f.name == string(syntax) {
				release.Layers = append(release.Layers, values.Layer{
					Syntax: syntax, Text: f.value, ReadFile: source.FileReader(fs, l.Dir), Respell: l.respeller(f),
				})
			}
		}
	}
	return release
}

// HasOverrides reports whether the line has a flag that gives values.
func (l Line) HasOverrides() bool {
	flags, _ := split(l.Words)
	return slices.ContainsFunc(flags, func(f flag) bool {
		return f.name == string(lint.YAML) || slices.Contains(setSyntaxes, lint.Syntax(f.name))
	})
}

// respeller returns the Respell of a --set flag. It cuts the flag in two
// around the pair, and gives each new assignment a flag of its own.
func (l Line) respeller(f flag) func(text.Range, []values.Assignment) ([]text.Edit, bool) {
	if l.Rewrite == nil {
		return nil
	}
	return func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
		s := f.value.String()
		if len(with) == 1 && with[0].String() == s && f.first != f.last {
			return l.Rewrite(f.first, f.first, []string{string(with[0].Syntax)})
		}
		var words []string
		if before := strings.TrimSuffix(s[:pair.Start], ","); before != "" {
			words = append(words, f.name, before)
		}
		for _, assignment := range with {
			words = append(words, string(assignment.Syntax), assignment.String())
		}
		if after := strings.TrimPrefix(s[pair.End:], ","); after != "" {
			words = append(words, f.name, after)
		}
		if f.value.IsUnknown() {
			return nil, false
		}
		return l.Rewrite(f.first, f.last, words)
	}
}
