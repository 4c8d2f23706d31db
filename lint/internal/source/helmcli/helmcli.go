// Package helmcli reads a release from Helm's command line, whether it was
// given to helmvet or found in a script.
package helmcli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// A Line is a command line, as the program receives it.
type Line struct {
	Words []text.Text
	// Snapshot holds the files that the line names, and Dir is the folder that
	// their paths are relative to.
	Snapshot *workspace.Snapshot
	Dir      string
	// Rewrite spells other words in place of those from first to last, inclusive.
	Rewrite func(first, last int, with []string) ([]text.Edit, bool)
	// Provide gives the content of a file that will not be, when the command
	// runs, what is on disk now.
	Provide func(name string) (content text.Text, provided bool)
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
		case f.name != name || f.lacksValue:
		case name == "--values" || name == "--api-versions":
			given = append(given, commaSeparated(f.value)...)
		default:
			given = append(given, f.value)
		}
	}
	return given
}

// Last returns the value in force for a flag, or "".
func (l Line) Last(name string) string { return l.last(name).String() }

func (l Line) last(name string) text.Text {
	given := l.Flag(name)
	if len(given) == 0 {
		return text.Text{}
	}
	return given[len(given)-1]
}

func (l Line) isSet(name string) bool {
	on, _ := strconv.ParseBool(l.Last(name)) // Without the flag, it is false.
	return on
}

// SetSyntaxes are the --set flags in Helm's order of precedence, which
// ignores their order on the line.
var SetSyntaxes = []lint.Syntax{lint.SetJSON, lint.Set, lint.SetString, lint.SetFile, lint.SetLiteral}

// Release returns the release of a chart that the line's flags describe.
func (l Line) Release(chart text.Text) *release.Spec {
	spec := &release.Spec{
		Namespace:  l.Last("--namespace"),
		At:         chart.Place(),
		Chart:      source.ChartNamed(l.Snapshot, chart, l.Last("--repo"), l.Dir),
		SkipSchema: l.isSet("--skip-schema-validation"),
		ShowOnly:   l.Flag("--show-only"),
		IsUpgrade:  l.isSet("--is-upgrade"),
		SkipTests:  l.isSet("--skip-tests"),
		SkipHooks:  l.isSet("--no-hooks"),
		IsPatched:  l.Last("--post-renderer") != "",
		Patches:    slices.Concat(l.Flag("--post-renderer"), l.Flag("--post-renderer-args")),
		Deployer:   release.Deployer{TakesOwnership: l.isSet("--take-ownership")},
	}
	for _, word := range spec.Patches {
		source.AddPatchFile(l.Snapshot, spec, l.Dir, word.String())
	}
	if context := l.last("--kube-context"); !context.IsUnknown() {
		spec.Environment = context.String()
	}
	if l.isSet("--skip-crds") {
		spec.Deployer.CRDs = release.SkipCRDs
	}
	spec.Chart.Devel, spec.Chart.Access = l.isSet("--devel"), l.access()
	if version := l.Last("--kube-version"); !strings.Contains(version, text.StandIn) {
		spec.KubeVersion = version
	}
	if l.Last("--server-side") == "false" {
		spec.Apply = release.ClientSide
	}
	spec.Problems = l.scriptBlocks()
	spec.Unchecked = len(spec.Problems) > 0
	source.SetVersion(spec, l.last("--version"))
	for _, version := range l.Flag("--api-versions") {
		spec.APIVersions = append(spec.APIVersions, version.String())
	}
	for _, name := range l.Flag("--values") {
		content, provided := l.Provide(name.String())
		if !provided {
			source.AddValuesFile(l.Snapshot, spec, l.Dir, name)
			continue
		}
		if content.String() == text.StandIn {
			content = text.Unknown(name.Place())
		}
		spec.Layers = append(spec.Layers, values.Layer{Syntax: lint.YAML, Text: content})
	}
	flags, _ := split(l.Words)
	for _, syntax := range SetSyntaxes {
		for _, f := range flags {
			if f.name != string(syntax) {
				continue
			}
			layer := values.Layer{Syntax: syntax, Text: f.value, ReadFile: l.readFile, Respell: l.respeller(f)}
			spec.Layers = append(spec.Layers, layer)
			for _, name := range layer.Files() {
				if _, provided := l.Provide(name); !provided && name != "-" && !strings.Contains(name, "://") {
					spec.Files = append(spec.Files, workspace.Join(l.Dir, name))
				}
			}
		}
	}
	return spec
}

// access returns the flags for reaching a repository. In place of one that is
// unknown, Helm's stored settings apply.
func (l Line) access() release.Access {
	file := func(flag string) string {
		if name := l.Last(flag); name != "" && !strings.Contains(name+l.Dir, text.StandIn) {
			return workspace.Join(l.Dir, name)
		}
		return ""
	}
	access := release.Access{
		CAFile: file("--ca-file"), CertFile: file("--cert-file"), KeyFile: file("--key-file"),
		PlainHTTP: l.isSet("--plain-http"), InsecureTLS: l.isSet("--insecure-skip-tls-verify"),
		PassCredentials: l.isSet("--pass-credentials"),
	}
	if user, password := l.Last("--username"), l.Last("--password"); !strings.Contains(user+password, text.StandIn) {
		access.Username, access.Password = user, password
	}
	return access
}

func (l Line) readFile(name string) (string, error) {
	if content, provided := l.Provide(name); provided {
		return content.String(), nil
	}
	return source.FileReader(l.Snapshot, l.Dir)(name)
}

// Paths returns every word, and every part of one, that may name a file.
func (l Line) Paths() (paths []string) {
	for _, word := range slices.Concat(l.Operands(), l.Flag(string(lint.YAML))) {
		paths = append(paths, word.String())
	}
	for _, pairs := range l.Flag(string(lint.SetFile)) {
		paths = append(paths, (&values.Layer{Syntax: lint.SetFile, Text: pairs}).Files()...)
	}
	return paths
}

// HasOverrides reports whether the line has a flag that gives values.
func (l Line) HasOverrides() bool {
	flags, _ := split(l.Words)
	return slices.ContainsFunc(flags, func(f flag) bool { return f.name == string(lint.YAML) || IsSetFlag(f.name) })
}

// IsSetFlag reports whether a flag is --set or one of its kin.
func IsSetFlag(name string) bool { return slices.Contains(SetSyntaxes, lint.Syntax(name)) }

// respeller returns the Respell of a --set flag. It cuts the flag in two
// around the pair, and gives each new assignment a flag of its own.
func (l Line) respeller(f flag) func(text.Range, []values.Assignment) ([]text.Edit, bool) {
	return func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
		// --set-literal has no way to escape a dot in its key.
		if slices.ContainsFunc(with, func(a values.Assignment) bool {
			return a.Syntax == lint.SetLiteral && strings.Contains(a.Key, `\`)
		}) {
			return nil, false
		}
		s := f.value.String()
		if len(with) == 1 && pair == f.value.All() && f.first != f.last {
			edits, ok := l.Rewrite(f.first, f.first, []string{string(with[0].Syntax)})
			if with[0].String() == s {
				return edits, ok
			}
			if more, isSpelt := f.value.Edit(pair, with[0].String()); ok && isSpelt {
				return append(edits, more...), true
			}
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

// JoinArguments returns helmvet's own arguments as the file [workspace.CommandLine].
func JoinArguments(arguments []string) *text.File {
	var content strings.Builder
	for _, argument := range arguments {
		content.WriteString(argument + workspace.ArgumentEnd)
	}
	return &text.File{Path: workspace.CommandLine, Content: content.String()}
}

// ArgumentSpans returns the span of each argument in a file that
// JoinArguments made.
func ArgumentSpans(file *text.File) []text.Span {
	var spans []text.Span
	for start := 0; start < len(file.Content); {
		end := start + strings.Index(file.Content[start:], workspace.ArgumentEnd)
		spans = append(spans, file.Span(start, end))
		start = end + len(workspace.ArgumentEnd)
	}
	return spans
}

// OwnLine returns helmvet's own command line.
func OwnLine(snapshot *workspace.Snapshot) Line {
	file := snapshot.Overlay()[workspace.CommandLine]
	spans := ArgumentSpans(file)
	line := Line{Snapshot: snapshot, Dir: ".", Rewrite: func(first, last int, with []string) ([]text.Edit, bool) {
		edit := text.Edit{
			Span: file.Span(spans[first].Start, spans[last].End), With: strings.Join(with, workspace.ArgumentEnd),
		}
		if len(with) == 0 {
			edit.End += len(workspace.ArgumentEnd) // Or an empty argument would remain.
		}
		return []text.Edit{edit}, true
	}}
	line.Provide = func(string) (text.Text, bool) { return text.Text{}, false }
	for _, span := range spans {
		line.Words = append(line.Words, span.Text())
	}
	return line
}

// FlagOf returns the long name of the flag that the word at an index belongs to.
func (l Line) FlagOf(index int) string {
	flags, _ := split(l.Words)
	for _, f := range flags {
		if f.first <= index && index <= f.last {
			return f.name
		}
	}
	return ""
}
