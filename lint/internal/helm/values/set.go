package values

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// maxListSlots limits the list items that the indexes of one pair may create.
const maxListSlots = 1 << 20

// openIndex matches pairs that start like a[0=x.
var openIndex = regexp.MustCompile(`^[^=,\\]*\[[^\]]*$`)

func (m *Merged) addSet(layer *Layer) {
	s := layer.Text.String()
	if layer.ByHelm4 && layer.Syntax == lint.SetJSON && strings.HasPrefix(strings.TrimSpace(s), "{") {
		m.addObject(layer)
		return
	}
	target := m.Values
	if layer.Separate {
		target = map[string]any{}
	}
	pairs := scanPairs(s, layer.Syntax)
	for i := 0; i < len(pairs); i++ {
		p := pairs[i]
		if last := lastFragment(layer, pairs, i); last > i {
			m.reportCutValue(layer, p, pairs[last])
			i = last
			continue
		}
		if listSlots(p.path) > maxListSlots {
			m.Partial = true
			m.Problems = append(m.Problems, problem.Problem{
				Rule: rule.LimitExceeded, At: layer.Text.Locate(p.Range),
				Message: fmt.Sprintf("this key was not read: its indexes make more than %d list items", maxListSlots),
			})
			continue
		}
		switch alone, err := layer.apply(p, target); {
		case err != nil:
			m.reportPair(layer, p, err)
		case layer.ByHelm4 && openIndex.MatchString(s[p.Start:]):
			m.Problems = append(m.Problems, problem.Problem{
				Rule: rule.SetSyntax, Severity: lint.Warning, At: layer.Text.Locate(p.Range),
				Message: "Helm 4 ignores this pair and all after it, since a [ in its key is never closed", Help: `write \[ for a bracket that is part of a name`,
			})
		default:
			m.recordPair(layer, p, alone)
			m.notePair(layer, p, p, nil)
		}
	}
	if layer.Separate {
		helm.Overlay(m.Values, target)
	}
}

// apply sets a pair in target, and returns what it would set in an empty map.
// It tries the pair elsewhere first, since Helm's parser leaves half of a bad
// one behind.
func (l *Layer) apply(p *pair, target map[string]any) (alone map[string]any, err error) {
	written := l.Text.String()[p.Start:p.next]
	alone = map[string]any{}
	if err := l.parseInto(written, alone); err != nil {
		// Helm lets "a.=x" pass if a has entries already.
		top := p.path[0].Key
		if existing, ok := target[top]; !ok || l.parseInto(written, map[string]any{top: helm.Clone(existing)}) != nil {
			return nil, err
		}
	}
	return alone, l.parseInto(written, target)
}

func listSlots(path lint.Path) int {
	slots := 0
	for _, step := range path {
		slots += min(step.Index, helm.MaxIndex)
	}
	return slots
}

// parseInto hands a --set string to the parser that Helm uses for the layer.
func (l *Layer) parseInto(s string, target map[string]any) error {
	parse := helm.ParseSet
	if l.ByHelm4 {
		parse = helm.ParseSet4
	}
	return parse(l.Syntax, s, target, func(path string) (string, error) {
		content, err := l.ReadFile(path)
		if err != nil {
			return "", unreadableError{path, err}
		}
		return content, nil
	})
}

// lastFragment returns the index of the last pair that is really a piece of
// the value of pairs[i], cut off by a comma. It is i if there is none.
func lastFragment(layer *Layer, pairs []*pair, i int) int {
	isFragment := func(p *pair) bool {
		s := p.Of(layer.Text.String())
		mayBePairs := strings.Contains(s, text.StandIn) && !layer.OneKey
		return !p.hasValue && !mayBePairs &&
			layer.parseInto(layer.Text.String()[p.Start:p.next], map[string]any{}) != nil
	}
	last := i
	for pairs[i].hasValue && last+1 < len(pairs) && isFragment(pairs[last+1]) {
		last++
	}
	return last
}

// recordPair records each step of a pair's path, and what lies within its value.
func (m *Merged) recordPair(layer *Layer, p *pair, given map[string]any) {
	h := m.history
	for i := range p.path {
		path := p.path[:i+1]
		value, ok := path.In(given)
		if !ok {
			m.reportDropped(layer, p)
			return
		}
		h = h.at(path[i:])
		w := write{layer: layer, pair: p, value: value, key: p.steps[i]}
		if len(path) < len(p.path) {
			m.record(path, h, w)
			continue
		}
		w.at = p.value
		m.record(path, h, w)
		list, _ := value.([]any)
		if len(list) != len(p.items) || len(list) == 0 {
			m.recordYAML(path, h, value, w) // the inside of a JSON value
			continue
		}
		for index, item := range list {
			itemPath := path.Index(index)
			m.record(itemPath, h.at(itemPath[len(path):]), write{
				layer: layer, pair: p, value: item, key: p.value, at: p.items[index],
			})
		}
	}
}
