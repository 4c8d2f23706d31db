package reading

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Release is one whose failures have been traced.
type Release struct {
	Merged   *values.Merged
	Chart    *chart.Chart
	Analysis *blame.Analysis
	Usage    func(lint.Path) lint.Usage
	// IgnoresKey reports whether a key is meant for another tool.
	IgnoresKey func(lint.Path) bool
}

// A Mistake is text of which Helm does not make what was meant.
type Mistake struct {
	// Phrases are several if their keys have one slip in common, as tolerations.key and tolerations.value have.
	Phrases []Phrase
	// Override is the outermost one that is wrong. It is nil if Helm refuses the text.
	Override *lint.Override
	Verdicts []*blame.Verdict
	// Meant holds the ways to read all phrases that the chart takes, the likeliest first.
	Meant []Meaning

	// isUnread says that nothing reads the Override, and isRaw that it is printed as map[a:b] or [a b].
	isUnread, isRaw bool
}

// A Meaning has a reading for each phrase of a mistake.
type Meaning []Reading

func (m Meaning) slips() (all Slips) {
	for _, r := range m {
		all |= r.Slips
	}
	return all
}

func (m Meaning) isRetyped() bool {
	return slices.ContainsFunc(m, func(r Reading) bool { return r.Retyped })
}

// Mistakes returns the texts that are in doubt, with what they may mean. One
// that means nothing else is among them only if Helm has cut it into pieces.
func (r *Release) Mistakes() (found []*Mistake) {
	verdicts := map[*lint.Override][]*blame.Verdict{}
	for _, v := range r.Analysis.Verdicts {
		if mayComeOfSlip(v) {
			verdicts[v.Culprit] = append(verdicts[v.Culprit], v)
		}
	}
	for _, m := range r.group(verdicts) {
		for _, o := range m.Overrides() {
			m.Verdicts = append(m.Verdicts, verdicts[o]...)
		}
		if r.isInDoubt(m) {
			m.Meant = r.choose(m)
		}
		if len(m.Meant) > 0 || m.IsCut() {
			found = append(found, m)
		}
	}
	return found
}

func mayComeOfSlip(v *blame.Verdict) bool {
	aboutObjects := []lint.Code{lint.Deprecated, lint.Discouraged, lint.Repeated, lint.NotServed}
	return v.Culprit != nil && !slices.Contains(aboutObjects, v.Code)
}

// group starts a mistake for each phrase, or for those that build one wrong map together.
func (r *Release) group(verdicts map[*lint.Override][]*blame.Verdict) (all []*Mistake) {
	byOverride := map[*lint.Override]*Mistake{}
	for _, pairs := range r.Merged.Pairs() {
		for _, p := range r.phrases(pairs) {
			// JSON that parses means just what it says.
			isOpen := p.Refusal != nil || p.Override != nil && p.Syntax != lint.SetJSON
			if !isOpen || r.IgnoresKey(p.Path) {
				continue
			}
			m := &Mistake{}
			for _, o := range madeByKey(p.Override) {
				if byOverride[o] == nil {
					byOverride[o] = &Mistake{Override: o, isUnread: !r.isRead(o.Path), isRaw: r.isRaw(o)}
				}
				if m = byOverride[o]; m.isUnread || m.isRaw || verdicts[o] != nil {
					break
				}
			}
			if m.Phrases = append(m.Phrases, p); len(m.Phrases) == 1 {
				all = append(all, m)
			}
		}
	}
	return all
}

// madeByKey returns the maps and lists that only the key of an override leads through, and last the override.
func madeByKey(o *lint.Override) []*lint.Override {
	if o == nil {
		return nil
	}
	if o.Parent.Parent == nil || o.Parent.Text != "" {
		return []*lint.Override{o}
	}
	return append(madeByKey(o.Parent), o)
}

func (r *Release) isRead(path lint.Path) bool {
	if _, isDeclared := path.In(r.Chart.Defaults); isDeclared {
		return true
	}
	usage := r.Usage(path)
	return usage.Read || usage.Computed || usage.InSchema || r.IgnoresKey(path)
}

func (r *Release) isRaw(o *lint.Override) bool {
	return len(o.Children) > 0 && r.Usage(o.Path).Direct && isPrintedRaw(r.Analysis.Output, o.Value)
}

// Overrides returns all that Helm has made of the text.
func (m *Mistake) Overrides() (all []*lint.Override) {
	if m.isAboutKeys() {
		all = append(all, m.Override)
	}
	for _, pair := range pairsOf(m.Phrases...) {
		if o := pair.Override; o != nil {
			all = slices.AppendSeq(append(all, o), o.All())
		}
	}
	return all
}

// isAboutKeys reports whether it is a map above the values that is wrong.
func (m *Mistake) isAboutKeys() bool { return m.Override != m.Phrases[0].Override }

// IsCut reports whether a comma has made a key of a part of the text.
func (m *Mistake) IsCut() bool {
	return slices.ContainsFunc(m.Phrases, func(p Phrase) bool { return len(p.Tail) > 0 })
}

// Refused returns the pairs that Helm's parser refuses.
func (m *Mistake) Refused() []values.Pair {
	return slices.DeleteFunc(pairsOf(m.Phrases...), func(pair values.Pair) bool { return pair.Refusal == nil })
}

// IsLeftToRules reports whether the text has no other meaning, and its key is wrong as well as its comma.
func (m *Mistake) IsLeftToRules() bool {
	return len(m.Meant) == 0 && len(m.Refused()) == 0 && (m.isUnread || m.isAboutKeys())
}

// StopsDeploy reports whether the release cannot deploy with the text as it stands.
func (m *Mistake) StopsDeploy() bool {
	return len(m.Refused()) > 0 || slices.ContainsFunc(m.Verdicts, func(v *blame.Verdict) bool { return !v.Deploys })
}

// isInDoubt reports whether anything speaks against what Helm has made of a text.
func (r *Release) isInDoubt(m *Mistake) bool {
	if m.StopsDeploy() || len(m.Verdicts) > 0 || m.IsCut() || m.isUnread || m.isRaw {
		return true
	}
	p, output := m.Phrases[0], r.Analysis.Output
	written := p.Value().String()
	usual, _ := p.Path.In(r.Chart.Defaults)
	_, isBracketed := unbracketed(written)
	lacksShape := isCollection(usual) && lint.ShapeOf(usual) != p.Override.Shape()
	switch {
	case !hasEscapes(p.Syntax), helm.Equal(usual, p.Override.Value):
		return false
	case written == "{}", strings.ContainsAny(p.Key().String(), `"'`):
		return true
	case len(lostEscapes(written)) > 0 && slices.ContainsFunc(helm.StringsIn(p.Override.Value), output.Prints):
		return true
	case isBracketed && lacksShape:
		// Some charts take either shape, and then they use the value.
		return p.Override.Shape() == lint.String || json.Valid([]byte(written)) || !isUsed(output, p.Override.Value)
	}
	return LeavesSyntax(output, p.Override.Value)
}
