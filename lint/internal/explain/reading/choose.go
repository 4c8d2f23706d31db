package reading

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// maxTried is the number of meanings that are rendered for one mistake.
const maxTried = 32

// A trial is a meaning that renders.
type trial struct {
	Meaning
	output *render.Result
	isUsed bool
}

// choose returns the meanings that the chart takes. One that needs all the slips
// of another, and more, is left out.
func (r *Release) choose(m *Mistake) (meant []Meaning) {
	var taken []trial
	candidates := r.candidates(m)
	for _, candidate := range candidates[:min(len(candidates), maxTried)] {
		if slices.ContainsFunc(taken, func(t trial) bool { return t.isUsed && r.beats(t.Meaning, candidate) }) {
			continue
		}
		t, renders := r.try(m, candidate)
		// Where Helm refuses the text, the chart may well have no use for it at the moment.
		mayBeUnused := len(m.Refused()) > 0 && !candidate.slips().has(Unnamed)
		if !renders || !t.isUsed && !mayBeUnused {
			continue
		}
		if !slices.ContainsFunc(taken, func(other trial) bool { return r.isSameChange(t.output, other.output) }) {
			taken = append(taken, t)
		}
	}
	for _, t := range taken {
		isBeaten := slices.ContainsFunc(taken, func(other trial) bool {
			return other.isUsed && !t.isUsed || other.isUsed == t.isUsed && r.beats(other.Meaning, t.Meaning)
		})
		if !isBeaten {
			meant = append(meant, t.Meaning)
		}
	}
	return meant
}

// beats reports whether one meaning leaves no room for another.
func (r *Release) beats(one, other Meaning) bool {
	switch fits, otherFits := r.fitsDefaults(one), r.fitsDefaults(other); {
	case fits != otherFits:
		return fits
	case one.slips() == other.slips():
		return other.isRetyped() && !one.isRetyped()
	}
	return other.slips().isBeyond(one.slips())
}

// fitsDefaults reports whether the chart has a default of the same shape for each reading.
func (r *Release) fitsDefaults(meaning Meaning) bool {
	return !slices.ContainsFunc(meaning, func(reading Reading) bool {
		usual, _ := reading.Path.In(r.Chart.Defaults)
		return usual == nil || lint.ShapeOf(usual) != lint.ShapeOf(reading.Value)
	})
}

// isSameChange reports whether two outputs differ from the release's own in the same way.
func (r *Release) isSameChange(one, other *render.Result) bool {
	return len(r.Analysis.Compare(one, other)) == 0 && len(r.Analysis.Compare(r.Analysis.Output, one)) > 0
}

// try renders a meaning. It reports false if anything speaks against the result.
func (r *Release) try(m *Mistake, meaning Meaning) (t trial, renders bool) {
	before, after := r.Analysis.Output, r.Analysis.RenderInstead(m.Verdicts, m.Changes(meaning))
	if after == nil {
		return trial{}, false
	}
	defects := r.Analysis.View(before).SureDefects()
	for _, v := range m.Verdicts {
		if v.Code == lint.Unusable || v.Code == lint.Dangling {
			defects--
		}
	}
	isSilent := !m.StopsDeploy() && len(m.Verdicts) == 0 && !m.IsCut() && !m.isUnread
	if r.Analysis.View(after).SureDefects() > defects || isSilent && len(r.Analysis.Compare(before, after)) == 0 {
		return trial{}, false
	}
	t = trial{Meaning: meaning, output: after, isUsed: true}
	for _, reading := range meaning {
		lacksDashes := reading.Slips.has(Dashes) && !addsDashes(after, reading.Value)
		if lacksDashes || LeavesSyntax(after, reading.Value) || isNestedRaw(after, reading.Path, reading.Value) {
			return trial{}, false
		}
		t.isUsed = t.isUsed && isUsed(after, reading.Value)
	}
	return t, true
}

// Changes returns what a meaning does to the overrides.
func (m *Mistake) Changes(meaning Meaning) (changes []lint.Change) {
	for i, p := range m.Phrases {
		change := lint.Change{Override: p.Override, Value: meaning[i].Value}
		pairs := p.Tail
		if p.Override == nil || !slices.Equal(p.Path, meaning[i].Path) {
			change.Override, change.MoveTo, pairs = nil, meaning[i].Path, pairsOf(p)
		}
		for _, pair := range pairs {
			if pair.Override != nil {
				change.Absorbs = append(change.Absorbs, pair.Override)
			}
		}
		changes = append(changes, change)
	}
	return changes
}

// candidates returns the meanings that are worth a render, the likeliest first.
func (r *Release) candidates(m *Mistake) (all []Meaning) {
	keys, texts := make([]Reading, len(m.Phrases)), make([][]Reading, len(m.Phrases))
	for i, p := range m.Phrases {
		key, value, pairSlips, isPair := cutPair(p.Text().String())
		written, keySlips, isKey := readKey(key, p.Syntax)
		if !isPair || !isKey {
			return nil
		}
		path, slips := asDeclared(r.Chart, written)
		keys[i] = Reading{Path: path, Slips: pairSlips | keySlips | slips}
		texts[i] = alsoNamed(readValue(value, p.Syntax))
	}
	ways := []rekeying{func(path lint.Path) (lint.Path, Slips) { return path, 0 }}
	if m.isAboutKeys() || m.Override == nil {
		ways = append(ways, rekeyings(r.Chart, keys[0].Path)...)
	}
	for _, rekey := range ways {
		meanings := []Meaning{nil}
		for i, key := range keys {
			path, slips := rekey(key.Path)
			key = Reading{Path: path, Slips: key.Slips | slips}
			meanings = extend(meanings, r.readingsAt(m, m.Phrases[i], key, texts[i]))
		}
		all = append(all, meanings...)
	}
	all = slices.DeleteFunc(all, func(meaning Meaning) bool { return !m.isSlip(meaning) })
	slices.SortStableFunc(all, func(a, b Meaning) int { return cmp.Compare(r.rank(m, a), r.rank(m, b)) })
	return all
}

// extend returns the nearest of the meanings that go on with one of some readings.
func extend(meanings []Meaning, readings []Reading) (longer []Meaning) {
	for _, meaning := range meanings {
		for _, reading := range readings {
			longer = append(longer, append(slices.Clip(meaning), reading))
		}
	}
	slices.SortStableFunc(longer, func(a, b Meaning) int { return a.distance() - b.distance() })
	return longer[:min(len(longer), maxTried)]
}

func (m Meaning) distance() (sum int) {
	for _, r := range m {
		sum += r.distance()
	}
	return sum
}

// rank puts first what has the shape of the chart's default, or the one that a failure asks for.
func (r *Release) rank(m *Mistake, meaning Meaning) int {
	const unfit = 100
	isNeeded := len(m.Verdicts) > 0 && !m.isAboutKeys() && m.Verdicts[0].Need == lint.ShapeOf(meaning[0].Value)
	switch {
	case r.fitsDefaults(meaning):
		return meaning.distance()
	case isNeeded:
		return unfit + meaning.distance()
	}
	return 2*unfit + meaning.distance()
}

// isSlip reports whether a meaning mends the part of the text that is in doubt.
// A wrong type alone is for the rules to explain.
func (m *Mistake) isSlip(meaning Meaning) bool {
	if m.isAboutKeys() || m.isUnread {
		return !slices.Equal(meaning[0].Path, m.Phrases[0].Path)
	}
	return meaning.slips()&^Unnamed != 0 || m.Phrases[0].Syntax == lint.SetJSON
}

// readingsAt returns the readings of a value that can stand under a key.
func (r *Release) readingsAt(m *Mistake, p Phrase, key Reading, texts []Reading) (found []Reading) {
	usual, _ := key.Path.In(r.Chart.Defaults)
	_, isBracketed := unbracketed(p.Value().String())
	for _, reading := range texts {
		// Its braces are escaped, or the flag takes them for text.
		o := p.Override
		if o != nil && o.Shape() == lint.String && isCollection(reading.Value) && reading.Slips&^Dashes == 0 {
			reading.Slips |= Bare
		}
		reading.Path, reading.Slips = key.Path, reading.Slips|key.Slips
		switch {
		case !r.readsAll(reading.Path, reading.Value):
		case p.Syntax == lint.SetJSON && isBracketed && !isCollection(reading.Value):
		case p.Override != nil && key.Slips == 0 && len(p.Tail) == 0 && !m.mayReplace(p.Override, usual, reading):
		default:
			found = append(found, reading)
		}
	}
	return found
}

// mayReplace reports whether a reading is worth a render in place of a value that
// Helm has read whole. Where nothing speaks against that one's shape, it stays.
func (m *Mistake) mayReplace(o *lint.Override, usual any, reading Reading) bool {
	switch {
	case helm.Equal(reading.Value, o.Value):
		return m.isAboutKeys() // Another of the keys is wrong.
	case lint.ShapeOf(reading.Value) == o.Shape(), o.Shape().IsScalar() && !isCollection(reading.Value):
		return true
	case usual != nil:
		return lint.ShapeOf(usual) != o.Shape() && (isCollection(usual) || !reading.Slips.has(Bare))
	case len(m.Verdicts) > 0 && len(m.Verdicts[0].Culprit.Path) > len(o.Path):
		return isCollection(reading.Value) // The chart has got as far as an item.
	}
	return !reading.Slips.has(Bare) || !o.Shape().IsScalar() || m.needsCollection()
}

func (m *Mistake) needsCollection() bool {
	return len(m.Verdicts) > 0 && (m.Verdicts[0].Need == lint.List || m.Verdicts[0].Need == lint.Map)
}

// readsAll reports whether the chart can read each key of a value.
func (r *Release) readsAll(path lint.Path, value any) bool {
	entries, _ := value.(map[string]any)
	for key, entry := range entries {
		if !r.readsAll(path.Key(key), entry) {
			return false
		}
	}
	return r.isRead(path)
}
