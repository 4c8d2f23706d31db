package values

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

const jsonHelp = "keys and strings need double quotes, which a shell removes unless the whole argument is in single quotes"

// reportCutValue reports a pair whose value runs on, in the user's mind, past the comma at which Helm ends it.
func (m *Merged) reportCutValue(p *Pair) {
	found := m.setProblem(p, p.parseInto(map[string]any{}))
	found.At = p.Place()
	switch {
	case p.Syntax == lint.SetJSON:
		found.Message = fmt.Sprintf("the value of %s is not one piece of JSON", p.Path)
	case p.items != nil:
		found.Message = fmt.Sprintf("the value of %s starts with {, so Helm reads a list that ends at the first }", p.Path)
		found.Help = `to pass it as text, write \{ and \, or use a values file`
	default:
		found.Message = fmt.Sprintf("a comma ends the value of %s, and Helm reads what follows as a key with no value", p.Path)
		found.Help = `write \, for a comma in a value, or {a,b} for a list`
	}
	p.Refusal, m.pairs = &found, append(m.pairs, p)
	m.leaveOut(found)
}

// reportPair reports a pair that Helm's parser refuses.
func (m *Merged) reportPair(p *Pair, err error) {
	written := p.Text().String()
	if strings.Contains(written, text.StandIn) && !p.hasValue {
		m.leaveOut(unknownLayer(p.layer))
		return
	}
	found := m.setProblem(p, err)
	unreadable, isUnreadable := errors.AsType[*fs.PathError](err)
	switch obstacle := m.obstacle(p.Path); {
	case isUnreadable:
		own := problem.Unreadable(found.At, "the file "+unreadable.Path, unreadable.Err)
		found.Rule, found.Message, found.HelmSays = own.Rule, own.Message, ""
	case !p.hasValue && p.Syntax == lint.SetJSON && strings.HasPrefix(written, "{"):
		found.Key, found.Message = nil, "Helm 3 takes only key=JSON here; a whole JSON object needs Helm 4"
	case !p.hasValue && !strings.Contains(written, "["):
		found.Message, found.Help = fmt.Sprintf("%s has no value", p.Path), "write key=value"
		if strings.ContainsAny(written, " :") {
			found.Key, found.Message = nil, "there is no = in this pair"
		}
	case obstacle != nil:
		m.leaveOut(m.explainObstacle(found, p, obstacle))
		return
	case helm.HasTooManyDots(err):
		found.At, found.Message = p.Key().Place(), fmt.Sprintf("this key has more than %d dots, which is Helm's limit", helm.MaxDots)
	case helm.IsBadIndex(err):
		found.At, found.Message = p.Key().Place(), fmt.Sprintf("an index in the key %s is not a number from 0 to %d", p.Path, helm.MaxIndex)
		found.Help = `write \[ for a bracket that is part of a name`
	case p.Syntax == lint.SetJSON:
		found.Message = fmt.Sprintf("the value of %s is not valid JSON", p.Path)
		found.Help = jsonHelp
	case p.items != nil:
		found.Message = fmt.Sprintf("the value of %s starts a list with { and never closes it", p.Path)
	default:
		found.Message = fmt.Sprintf("Helm cannot parse the pair that sets %s", p.Path)
	}
	p.Refusal, m.pairs = &found, append(m.pairs, p)
	m.leaveOut(found)
}

// obstacle returns the part of path at which an earlier layer has a value
// that the next step cannot enter.
func (m *Merged) obstacle(path lint.Path) lint.Path {
	for i := 1; i < len(path); i++ {
		value, ok := path[:i].In(m.Values)
		shape := lint.ShapeOf(value)
		if ok && (path[i].IsIndex && shape != lint.List || !path[i].IsIndex && shape != lint.Map) {
			return path[:i]
		}
	}
	return nil
}

func (m *Merged) explainObstacle(found problem.Problem, p *Pair, obstacle lint.Path) problem.Problem {
	value, _ := obstacle.In(m.Values)
	if s, ok := value.(string); ok && strings.Contains(s, text.StandIn) {
		return problem.Problem{
			Rule: rule.NotChecked, Severity: lint.Info, Key: p.Path, At: found.At,
			Message: fmt.Sprintf("%s went unchecked, since %s is known only at deploy time", p.Path, obstacle),
		}
	}
	found.At = p.Key().Place()
	found.Message = fmt.Sprintf("%s cannot be set, since an earlier override made %s %s", p.Path, obstacle, lint.ShapeOf(value))
	if writes := m.history[obstacle.String()]; len(writes) > 0 {
		w := writes[len(writes)-1]
		found.Related = []problem.Related{{Message: "it is set here", Key: obstacle, At: w.locate(w.key, w.at).Span}}
	}
	if lint.ShapeOf(value) == lint.List {
		found.Help = fmt.Sprintf("name an item by its index, as in %s", obstacle.Index(0))
		end := p.steps[len(obstacle)-1].End
		found.Fixes = problem.FixIn(p.layer.Text, text.Range{Start: end, End: end}, "[0]", "Set it on the first item", false)
	}
	return found
}

// setProblem starts the problem for a pair that is left out of the merge.
func (m *Merged) setProblem(p *Pair, err error) problem.Problem {
	m.unparsed = append(m.unparsed, p)
	found := problem.Problem{Rule: rule.SetSyntax, Key: p.Path, At: p.layer.Text.Locate(p.whole)}
	if p.hasValue {
		found.At = p.layer.Text.Locate(p.value)
	}
	if err != nil {
		found.HelmSays = fmt.Sprintf("failed parsing %s data: %v", p.Syntax, err)
	}
	return found
}

// reportDropped reports a pair that Helm drops without a word, such as ".a=x".
func (m *Merged) reportDropped(p *Pair) {
	if !p.hasValue || !slices.Contains(p.Path, lint.Step{}) {
		return
	}
	key := p.Key()
	found := problem.Problem{
		Rule: rule.SetSyntax, Severity: lint.Warning, Key: p.Path, At: key.Place(),
		Message: "Helm ignores this pair, since a part of its key is empty", Help: "a key has no dot at either end",
	}
	if meant := strings.Trim(strings.TrimPrefix(key.String(), ".Values."), "."); meant != "" {
		found.Fixes = problem.FixIn(key, key.All(), meant, "Write the key as "+meant, true)
	}
	m.Problems = append(m.Problems, found)
}
