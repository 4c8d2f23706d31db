package values

import (
	"io/fs"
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
	for pairs := layer.scanPairs(); len(pairs) > 0; {
		p, length := pairs[0], 1
		for p.hasValue && length < len(pairs) && pairs[length].isFragment() {
			length++
		}
		if length > 1 {
			m.reportCutValue(new(p.Through(*pairs[length-1])))
		} else {
			m.addPair(p, target)
		}
		pairs = pairs[length:]
	}
	if layer.Separate {
		helm.Overlay(m.Values, target)
	}
}

// isFragment reports whether a pair is really a piece of the value before it, cut off by a comma.
func (p Pair) isFragment() bool {
	mayBePairs := !p.layer.OneKey && strings.Contains(p.whole.Of(p.layer.Text.String()), text.StandIn)
	return !p.hasValue && !mayBePairs && p.parseInto(map[string]any{}) != nil
}

func (m *Merged) addPair(p *Pair, target map[string]any) {
	slots := 0
	for _, step := range p.Path {
		slots += min(step.Index, helm.MaxIndex)
	}
	if slots > maxListSlots {
		m.leaveOut(*problem.OverLimit(p.Text().Place(), "this key was not read: its indexes make more than %d list items", maxListSlots))
		return
	}
	switch alone, err := p.apply(target); {
	case err != nil:
		m.reportPair(p, err)
	case p.layer.ByHelm4 && openIndex.MatchString(p.layer.Text.String()[p.whole.Start:]):
		m.Problems = append(m.Problems, problem.Problem{
			Rule: rule.SetSyntax, Severity: lint.Warning, At: p.layer.Text.Locate(p.whole),
			Message: "Helm 4 ignores this pair and all after it, since a [ in its key is never closed", Help: `write \[ for a bracket that is part of a name`,
		})
	default:
		m.recordPair(p, alone)
		m.pairs = append(m.pairs, p)
	}
}

// apply sets a pair in target, and returns what it would set in an empty map.
// It tries the pair elsewhere first, since Helm's parser leaves half of a bad
// one behind.
func (p Pair) apply(target map[string]any) (alone map[string]any, err error) {
	alone = map[string]any{}
	if err := p.parseInto(alone); err != nil {
		// Helm lets "a.=x" pass if a has entries already.
		top := p.Path[0].Key
		if existing, ok := target[top]; !ok || p.parseInto(map[string]any{top: helm.Clone(existing)}) != nil {
			return nil, err
		}
	}
	return alone, p.parseInto(target)
}

func (p Pair) parseInto(target map[string]any) error {
	return p.layer.parseInto(p.layer.Text.String()[p.whole.Start:p.next], target)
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
			return "", &fs.PathError{Op: "read", Path: path, Err: err}
		}
		return content, nil
	})
}

// recordPair records each step of a pair's path, and what lies within its value.
func (m *Merged) recordPair(p *Pair, given map[string]any) {
	w := write{layer: p.layer, pair: p}
	for i, key := range p.steps {
		value, ok := p.Path[:i+1].In(given)
		if !ok {
			m.reportDropped(p)
			return
		}
		if w.value, w.key = value, key; i == len(p.Path)-1 {
			w.at = p.value
		}
		m.record(p.Path[:i+1], w)
	}
	list, _ := w.value.([]any)
	if len(list) != len(p.items) || len(list) == 0 {
		m.recordYAML(p.Path, w) // the inside of a JSON value
		return
	}
	for i, item := range list {
		m.record(p.Path.Index(i), write{layer: p.layer, pair: p, value: item, key: p.value, at: p.items[i]})
	}
}
