package shell

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// helm follows a call of Helm: fields, which came from some of words.
func (r *runner) helm(words []*syntax.Word, fields []field) {
	fields, mistakes := r.mendBreaks(words, fields)
	line := helmcli.Line{Words: textsOf(fields), Snapshot: r.snapshot, Dir: r.state.dir, Rewrite: r.rewriter(fields)}
	line.Words[0] = text.Computed("helm", r.place(fields[0].from))
	for _, secret := range line.Secrets() {
		r.addSecret(secret)
	}
	chart := unknown()
	if at, found := line.ChartIndex(); found {
		chart = r.withDefaults(line.Words[at])
		if chart.IsUnknown() || strings.HasPrefix(chart.String(), r.root) {
			// No literal at the far end tells which chart is meant.
			chart = text.Computed(chart.String(), r.place(fields[at].from))
		}
		line.Words[at] = chart
	}
	if line.IsRelease() {
		r.addRelease(line, chart.String(), fields, mistakes)
	} else {
		r.otherHelmCommand(line)
	}
}

func (r *runner) otherHelmCommand(line helmcli.Line) {
	operands := stringsOf(line.Operands()[1:])
	switch {
	case len(operands) == 0:
	case len(operands) >= 4 && operands[0] == "repo" && operands[1] == "add":
		r.repositories[operands[2]] = r.withDefaults(line.Operands()[4]).String()
	case len(operands) > 1 && (operands[0] == "secrets" || operands[0] == text.StandIn) && len(line.Flag("--help")) == 0:
		r.files.anyMayAppear = true
		r.report(*problem.Skipped(line.Words[0].Place(), "this command went unchecked: it runs a plugin, or a subcommand that is known only then"))
	case slices.Contains([]string{"create", "fetch", "package", "pull"}, operands[0]):
		r.files.anyMayAppear = true
	}
}

func (r *runner) addRelease(line helmcli.Line, chart string, fields []field, mistakes []problem.Problem) {
	identity := fmt.Sprintf("%q", append(stringsOf(line.Words), line.Dir, r.stdin.String()))
	if !r.spend(len(identity)+len(r.files.changed)) || !r.isNew(identity, line.Words[0].Place()) {
		return
	}
	if len(r.found.Releases) == maxReleases {
		r.exceed("it has more than %d different Helm commands", maxReleases)
		return
	}
	for _, word := range line.Words {
		if mistake, found := r.splitByBraces[word.Place().Span]; found &&
			(len(mistakes) == 0 || mistakes[len(mistakes)-1].At.Span != mistake.At.Span) {
			mistakes = append(mistakes, mistake)
		}
	}

	// A relative path that leads to a chart or a values file confirms the folder.
	dirIsSure := !r.dirIsGuess || !path.IsAbs(chart) && r.isChart(r.state.resolve(chart))
	for _, name := range stringsOf(line.Flag("--values")) {
		if resolved := r.state.resolve(name); r.snapshot.Exists(resolved) {
			dirIsSure = dirIsSure || !path.IsAbs(name)
		} else if r.inCheckout(resolved) {
			r.missing++
		}
	}
	line.Provide = r.provider(dirIsSure)
	spec := line.Command()
	if !spec.Unchecked {
		r.locateChart(spec, chart, dirIsSure)
	}
	if namespace := r.state.variables["HELM_NAMESPACE"]; spec.Namespace == "" && len(namespace) == 1 {
		spec.Namespace = namespace[0].String()
	}
	for i := range spec.Layers {
		spec.Layers[i].IsNumber = isNumber
	}
	spec.Problems, spec.MayFillIn = slices.Concat(mistakes, r.slips(fields), spec.Problems), r.files.anyMayAppear
	r.found.Releases = append(r.found.Releases, spec)
}

func (r *runner) isChart(name string) bool {
	if r.snapshot.IsFolder(name) {
		name += "/Chart.yaml"
	}
	return r.snapshot.Exists(name)
}

// provider returns the Provide of a line that runs in the current state. Files
// of --set-file are read later, when the runner has moved on.
func (r *runner) provider(dirIsSure bool) func(string) (text.Text, bool) {
	then := *r
	then.state = &state{dir: r.state.dir}
	return func(name string) (text.Text, bool) {
		resolved := then.state.resolve(name)
		switch {
		case name == "-" || name == "/dev/stdin":
			return then.stdin, true
		case strings.Contains(name, "://"):
			return text.Text{}, false
		case !then.inCheckout(resolved) || then.files.isChanged(resolved):
			return unknown(), true
		}
		return unknown(), !then.snapshot.Exists(resolved) && (!dirIsSure || then.mayAppear(resolved))
	}
}

// locateChart corrects the chart of a release by what the script has done.
func (r *runner) locateChart(spec *release.Spec, name string, dirIsSure bool) {
	chart, resolved := &spec.Chart, r.state.resolve(name)
	url, isAdded := r.repositories[chart.Repository]
	switch {
	case isAdded:
		chart.Repository = url
	case strings.Contains(chart.Repository+chart.Name, "://") || strings.Contains(chart.Repository, text.StandIn):
	case r.isChart(resolved) && r.inCheckout(resolved):
		if slices.ContainsFunc(r.files.changed, func(changed string) bool {
			return strings.HasPrefix(changed, resolved+"/")
		}) {
			spec.AddUnknown(chart.At)
		}
	case chart.Path == "" && !r.snapshot.Exists(path.Dir(resolved)) && !r.files.isChanged(path.Dir(resolved)):
		r.missing++ // It may be a path from another folder, or else a repository that Helm knows.
	case dirIsSure && !r.mayAppear(resolved):
		r.missing++
		*chart = release.Chart{Path: workspace.Clean(resolved), At: chart.At}
	default:
		r.missing++
		spec.LackChart(chart.At, "this release went unchecked: its chart is not in this checkout, and may be made or fetched when the script runs")
	}
}

// rewriter returns the Rewrite of a line. It is called later, when the runner has moved on to other code.
func (r *runner) rewriter(fields []field) func(int, int, []string) ([]text.Edit, bool) {
	code := r.code
	return func(first, last int, with []string) ([]text.Edit, bool) {
		whole := text.Range{Start: rangeIn(code, fields[first].from).Start, End: rangeIn(code, fields[last].from).End}
		isLiteral := !slices.ContainsFunc(fields[first:last+1], func(f field) bool { return !f.literal })
		joins := first < last &&
			slices.Equal(with, []string{strings.Join(stringsOf(textsOf(fields[first:last+1])), " ")})
		if written := whole.Of(code.String()); joins && !isLiteral && !strings.ContainsAny(written, `"'\`) {
			return code.Edit(whole, `"`+written+`"`)
		}
		spelt := make([]string, len(with))
		for i, word := range with {
			if spelt[i] = cmp.Or(bare.spell(word), "''"); strings.Contains(word, text.StandIn) {
				return nil, false
			}
		}
		if isLiteral {
			return code.Edit(whole, strings.Join(spelt, " "))
		}
		// A word that came through a variable can change where it was written.
		if first == last && len(with) == 1 {
			return fields[first].text.Edit(fields[first].text.All(), with[0])
		}
		return nil, false
	}
}
