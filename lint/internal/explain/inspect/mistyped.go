package inspect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/reading"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// reportMistyped reports each --set text that Helm misreads as one problem,
// before the rules can judge its pieces one by one.
func (p *pass) reportMistyped() {
	release := reading.Release{
		Merged: p.Merged, Chart: p.Evaluation.Chart, Analysis: p.Analysis,
		Usage: p.Usage, IgnoresKey: p.ignoresKey,
	}
	for _, m := range release.Mistakes() {
		p.takeCutPieces(m)
		found := p.problemOfMistake(m)
		if found == nil {
			continue
		}
		for _, o := range m.Overrides() {
			p.claimed[o] = true
		}
		p.unexplained = slices.DeleteFunc(p.unexplained, func(v *blame.Verdict) bool {
			return slices.Contains(m.Verdicts, v)
		})
		if !p.mendsBraces(found) {
			p.add(*found)
		}
	}
}

// mendsBraces gives the fixes of a mistyped text to the problem of the braces in it, if a shell expands
// those. Helm never sees that text, and one fix ends both.
func (p *pass) mendsBraces(mistyped *problem.Problem) bool {
	i := slices.IndexFunc(p.Report.Problems, func(other problem.Problem) bool {
		return other.Rule == rule.BraceExpansion && other.At.Contains(mistyped.At.Span)
	})
	if i < 0 || len(mistyped.Fixes) == 0 || len(p.Report.Problems[i].Fixes) == 0 {
		return false
	}
	braces := &p.Report.Problems[i]
	for j, fix := range mistyped.Fixes {
		// One that changes only the flag needs the quotes as well.
		both := slices.Concat(fix.Edits, braces.Fixes[0].Edits)
		if _, areApart := text.Apply(both); areApart {
			mistyped.Fixes[j].Edits = both
		}
	}
	braces.Key, braces.Help, braces.Fallback, braces.Fixes = mistyped.Key, "", mistyped.Fallback, mistyped.Fixes
	return true
}

// takeCutPieces keeps what a comma has cut off a value from the rules. A piece of a secret is a secret too.
func (p *pass) takeCutPieces(m *reading.Mistake) {
	for _, phrase := range m.Phrases {
		isSecret := phrase.Override != nil && phrase.Override.Secret || p.Report.Secrets.Covers(phrase.Value().Place().Span)
		for _, piece := range phrase.Tail {
			if isSecret {
				p.Report.Secrets.AddText(piece.Text())
			}
			if o := piece.Override; o != nil {
				p.claimed[values.Find(p.Merged.Root, o.Path[:1])] = true
			}
		}
	}
}

// problemOfMistake returns nil if the mistake is left to the rules.
func (p *pass) problemOfMistake(m *reading.Mistake) *problem.Problem {
	if m.IsLeftToRules() {
		return nil
	}
	d := Diagnostic{Diagnostic: lint.Diagnostic{Override: m.Override, AtKey: m.IsInKey(), Message: m.Message()}}
	d.Severity = lint.Warning
	if m.StopsDeploy() {
		d.Severity = lint.Error
	}
	if len(m.Verdicts) > 0 {
		d.Verdict = m.Verdicts[0]
	}
	found := p.problemOf(m.Rule(), d)
	if refused := m.Refused(); len(refused) > 0 {
		found = *refused[0].Refusal
		if d.Message != "" {
			found.Key, found.Message = m.Key(), d.Message
		}
		p.Report.Problems = slices.DeleteFunc(p.Report.Problems, func(other problem.Problem) bool {
			return slices.ContainsFunc(refused, func(pair values.Pair) bool {
				return pair.Refusal.Identity() == other.Identity()
			})
		})
	} else if m.StopsDeploy() && p.inspector.Config.IsOff(found.Rule.String(), found.Identity().File) {
		return nil // The deploy fails all the same, so a rule has to say so.
	}
	if first := m.Phrases[0]; !m.IsInKey() {
		found.At = first.Place()
	} else if m.Override == nil {
		found.At = first.Key().Place()
	}
	for _, phrase := range m.Phrases {
		if len(phrase.Tail) > 0 {
			found.WithRelated("this is read as a key of its own", phrase.Tail[0].Key().Place())
		}
	}
	found.Cause = ""
	addFixes(&found, m)
	return &found
}

// addFixes spells what a text may mean. Its only meaning is safe if it cannot deploy as it stands.
func addFixes(p *problem.Problem, m *reading.Mistake) {
	if len(m.Meant) == 0 && p.Help == "" {
		p.Help = `write \, for a comma in a value`
	}
	for i, meaning := range m.Meant {
		fix := problem.Fix{
			Title: meaning.Remedy(), Safe: len(m.Meant) == 1 && m.StopsDeploy(), Changes: m.Changes(meaning),
		}
		if i == 0 {
			p.Help, p.Fallback = "", fix.Advice()
		}
		var isSpelt, isLiteral bool
		if fix.Edits, isLiteral, isSpelt = spell(m.Phrases, fix.Changes); !isSpelt {
			return // The right fix is known, so a lesser one will not do.
		}
		if isLiteral && meaning[0].IsAsWritten() {
			fix.Title = "Pass the text on as it is"
		}
		p.Fixes = append(p.Fixes, fix)
	}
}

// spell returns the edits that make one change to each phrase, and whether the last goes to --set-literal.
func spell(phrases []reading.Phrase, changes []lint.Change) (all []text.Edit, isLiteral, ok bool) {
	var pairs []values.Pair
	for i, phrase := range phrases {
		edits, syntax, isSpelt := phrase.Spell(changes[i].Path(), changes[i].Value)
		if !isSpelt {
			return nil, false, false
		}
		all, pairs, isLiteral = append(all, edits...), append(pairs, phrase.Pair), syntax == lint.SetLiteral
	}
	if _, areApart := text.Apply(all); areApart {
		return all, isLiteral, true
	}
	all, ok = values.SpellTogether(pairs, changes)
	return all, false, ok
}

// reportUnknownNumbers reports a value that is known only to be a number, where a number fails and its digits do not.
func (p *pass) reportUnknownNumbers() {
	for _, pairs := range p.Merged.Pairs() {
		for _, pair := range pairs {
			o := pair.Override
			renders := func(sample any) bool {
				return p.Analysis.RenderInstead(nil, []lint.Change{{Override: o, Value: sample}}) != nil
			}
			if o == nil || !pair.IsUnknownNumber() || p.claimed[o] || renders(int64(42)) || !renders("42") {
				continue
			}
			found := problem.Problem{
				Rule: rule.WrongType, Severity: lint.Error, Key: o.Path, At: pair.Place(),
				Fallback: "give it with --set-string",
				Message: o.Path.String() +
					" is always a number, which --set passes on as one, but it has to be a string",
			}
			if edits, isSpelt := pair.AsString(); isSpelt {
				found.Fixes = []problem.Fix{{Title: "Give it with --set-string", Safe: true, Edits: edits}}
			}
			p.add(found)
		}
	}
}
