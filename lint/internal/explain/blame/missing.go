package blame

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

const (
	// maxAbsences bounds the paths that are tried for one failure.
	maxAbsences = 12
	// evident is the likelihood of a path that the failure all but names.
	evident = 8
	// suppliedWord stands in for a missing string. It is easy to recognise in
	// the failures that it causes itself.
	suppliedWord = "helmvet-x"
)

// lacksValue finds a value whose absence causes the failure. The parse trees
// suggest paths, and supplying one confirms it.
func (t *trial) lacksValue(v *Verdict) bool {
	if t.failure.Violation != nil {
		return t.lacksForSchema(v)
	}
	candidates := t.namedByExpression()
	if t.failure.Absent && t.failure.Document == nil {
		candidates = append(t.absences(), candidates...)
	}
	for _, candidate := range candidates {
		if t.cure = t.fills(candidate); t.cure == nil {
			continue
		}
		owner := values.Nearest(t.merged.Root, candidate.path)
		if len(owner.Path) < len(candidate.path) && owner.Shape().IsScalar() {
			v.Culprit, v.Need, t.cure = owner, lint.Map, values.WithInside(nil, candidate.path[len(owner.Path):], t.cure)
		} else {
			v.Missing = candidate.path
		}
		return true
	}
	// A chart that wants one of a few words refuses every sample too.
	for _, candidate := range candidates {
		if t.failure.Refused && candidate.use&usage.GuardsFail != 0 && names(t.failure.Cause, candidate.path.Last().Key) &&
			len(t.accused()) == 0 {
			v.Missing = candidate.path
			return true
		}
	}
	return false
}

// fieldChain matches an expression such as .url, $item.tls.name or .Values.db.host.
var fieldChain = regexp.MustCompile(`^(?:\$\w*)?(?:\.\w+)*?(\.Values)?((?:\.[a-z]\w*)+)$`)

// namedByExpression takes the failing expression for a path, from the top or from each suspect list item.
// The parse trees lose track of an item that goes through fromYaml, and know nothing of a file for tpl.
func (t *trial) namedByExpression() (candidates []absence) {
	match := fieldChain.FindStringSubmatch(t.failure.Engine.Expression)
	if match == nil {
		return nil
	}
	field, _ := values.ParsePath(match[2][1:])
	isUsersText := func(o *lint.Override) bool { return strings.Contains(fmt.Sprint(o.Value), match[0]) }
	if _, isSet := field.In(t.merged.Values); match[1] != "" && !isSet && !slices.ContainsFunc(t.suspects, isUsersText) {
		return []absence{{path: field, likelihood: evident}}
	}
	for _, o := range t.suspects {
		if t.failure.Absent && o.Path.Last().IsIndex {
			candidates = append(candidates, absence{path: slices.Concat(o.Path, field)})
		}
	}
	return candidates
}

// lacksForSchema takes the path from the schema, which may also refuse an
// empty default in order to have it replaced.
func (t *trial) lacksForSchema(v *Verdict) bool {
	seen := t.probe(t.Base).Find(t.failure)
	if seen == nil {
		return false
	}
	_, path := t.Base.Find(seen.Violation.Path)
	usual, declared := path.In(t.Renderer.Chart.Defaults)
	isBlank := usual == nil || usual == ""
	if isLeftBlank := declared && isBlank; !t.failure.Absent && !isLeftBlank {
		v.Cause = fmt.Sprintf("%s: %s", path, v.Cause)
		return false
	}
	v.Missing, t.cure = path, suppliedWord
	if len(seen.Violation.Want) > 0 {
		t.cure = samples(seen.Violation.Want[0])[0]
	}
	return true
}

// fills returns a value that ends the failure when it is supplied, or nil.
func (t *trial) fills(candidate absence) (cure any) {
	tried := slices.Concat([]any{suppliedWord}, samples(lint.Map), samples(lint.List))
	if usual := t.defaultShape(candidate.path); usual != lint.String {
		tried = append(samples(usual), tried...)
	}
	for _, sample := range tried {
		result := t.probe(t.least.Supplying(candidate.path, sample))
		switch {
		case result.Find(t.failure) != nil:
			return cure
		case !result.FailsBy(lint.Rendering):
			return sample
		case !t.comesAfter(result.Failures[0], candidate):
		case result.Failures[0].Absent:
			return sample
		case cure == nil:
			cure = sample // The path is right, and another shape may suit it better.
		}
	}
	return cure
}

// comesAfter reports whether a render with a supplied value got past the
// failure before it met another. An earlier one would only hide it.
func (t *trial) comesAfter(next *render.Failure, candidate absence) bool {
	if len(next.Engine.Frames) == 0 || next.Template != t.failure.Template {
		return candidate.likelihood >= evident && !next.Refused
	}
	for i, frame := range t.framesOf(next) {
		if i == len(t.frames) || frame.File != t.frames[i].File {
			break
		}
		if frame.Line != t.frames[i].Line {
			return frame.Line > t.frames[i].Line
		}
	}
	// Both are on one line, so it takes other evidence.
	isEvident := candidate.likelihood >= evident
	if candidate.use&usage.Required != 0 {
		return isEvident || !strings.Contains(next.Cause, suppliedWord)
	}
	return isEvident && !t.failure.Refused
}

// An absence is an empty value that may be behind a failure.
type absence struct {
	path       lint.Path
	use        usage.Use
	likelihood int
}

// absences returns the empty values that may be behind the failure, likeliest first.
func (t *trial) absences() []absence {
	var candidates []absence
	for _, empty := range t.reads(t.Given) {
		if !empty.IsEmpty() {
			continue
		}
		// Of a list that the user gave, only the items among the suspects count.
		owner := values.Nearest(t.merged.Root, empty.Path)
		if owner.Path.HasIndex() &&
			!slices.ContainsFunc(t.suspects, func(o *lint.Override) bool { return owner.Path.Within(o.Path) }) {
			continue
		}
		if n := t.likelihood(empty); n > 0 {
			candidates = append(candidates, absence{empty.Path, empty.Use, n})
		}
	}
	slices.SortStableFunc(candidates, func(a, b absence) int { return b.likelihood - a.likelihood })
	return candidates[:min(len(candidates), maxAbsences)]
}

// reads returns what the templates use of the values of a setting.
func (t *trial) reads(s experiment.Setting) []usage.Read {
	final, err := t.Renderer.Final(s.Values())
	if err != nil {
		final = helm.CloneMap(t.Renderer.Chart.Defaults)
		helm.Overlay(final, t.merged.Values)
	}
	return t.Renderer.Chart.Usage().Exact().Reads(final)
}

func (t *trial) likelihood(empty usage.Read) int {
	f, key := t.failure, empty.Path.Last().Key
	score := 0
	add := func(points int, applies bool) {
		if applies {
			score += points
		}
	}
	for _, frame := range t.frames {
		here := slices.Contains(empty.Sites, t.siteOf(frame))
		add(4, here)
		add(8, here && strings.HasSuffix(frame.Expression, "."+key))
	}
	if f.Refused {
		add(5, empty.Use&usage.Required != 0)
		// Any other empty switch might only lead around the refusal.
		isTested := t.testedByRefusal(empty.Path) && !t.asksCluster()
		add(1, empty.Use&usage.GuardsFail != 0 && (names(f.Cause, key) || isTested))
		add(3, score > 0 && strings.Contains(f.Cause, key))
		add(3, len(empty.Path) > 1 && strings.Contains(f.Cause, empty.Path[len(empty.Path)-2:].String()))
	}
	add(2, score > 0 && len(empty.Path) > 1 &&
		slices.ContainsFunc(t.suspects, func(o *lint.Override) bool { return o.Path.Within(empty.Path.Parent()) }))
	return score
}
