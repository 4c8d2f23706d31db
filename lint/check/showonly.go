package check

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

const showOnly = "--show-only"

func includesCRDs(line helmcli.Line) bool {
	isAsked, _ := strconv.ParseBool(line.Last("--include-crds")) // Without the flag, it is false.
	return isAsked
}

// crdManifests returns the files in crds/, if they are asked for.
func crdManifests(e *evaluate.Evaluation, isAsked bool) (manifests []Manifest) {
	instance, err := e.Chart.Instance(e.Overrides)
	if !isAsked || err != nil {
		return nil
	}
	for _, file := range instance.CRDFiles() {
		manifests = append(manifests, Manifest{Template: file.Name, Content: string(file.Data)})
	}
	return manifests
}

// only returns the manifests that each pattern of --show-only matches, and the patterns that match none.
func only(manifests []Manifest, patterns []text.Text) (shown []Manifest, unmatched []text.Text) {
	for _, pattern := range patterns {
		own := slices.DeleteFunc(slices.Clone(manifests), func(m Manifest) bool {
			_, inChart, _ := strings.Cut(m.Template, "/")
			isMatch, _ := path.Match(pattern.String(), inChart) // Helm too takes a bad pattern for no match.
			return !isMatch
		})
		if shown = append(shown, own...); len(own) == 0 && !pattern.IsUnknown() {
			unmatched = append(unmatched, pattern)
		}
	}
	return shown, unmatched
}

// unshown reports each --show-only at which Helm stops.
func (r *run) unshown(e *evaluate.Evaluation) (problems []problem.Problem) {
	line, patterns := helmcli.OwnLine(r.snapshot), e.Spec.ShowOnly
	if r.search.CommandLine == nil || r.Release != "" {
		patterns = slices.Concat(patterns, line.Flag(showOnly))
	}
	isInScript := line.Flag(showOnly) == nil
	if len(patterns) == 0 || !e.Renderable || e.Output.FailsBy(lint.Parsing) || isInScript && e.Merged.Partial {
		return nil
	}
	manifests, _ := e.Chart.Manifests(e.Output.Files) // They have parsed.
	// A script that names a file in crds/ is taken to include those.
	_, unmatched := only(append(manifests, crdManifests(e, isInScript || includesCRDs(line))...), patterns)
	for _, pattern := range unmatched {
		problems = append(problems, problem.Problem{
			Rule: rule.InvalidRelease, At: pattern.Place(),
			Message:  fmt.Sprintf("--show-only names %s, and no such template prints anything with these values", pattern),
			HelmSays: fmt.Sprintf("could not find template %s in chart", pattern),
		})
	}
	return problems
}
