package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func unknownKey(p *lint.Pass) {
	var suspects []*lint.Override
	for o := range p.Overrides {
		if !isUnread(p, o) || len(retiredAround(p, o)) > 0 {
			continue
		}
		// A template with index .Values $name may read any key, so there it also
		// has to look like a slip.
		if !p.Usage(o.Path).Computed || adviseOn(p, o).clause != "" {
			suspects = append(suspects, o)
		}
	}
	// The second witness is that no value of the key changes the output.
	for _, o := range p.Idle(suspects) {
		d := lint.Diagnostic{Override: o, AtKey: true, Message: fmt.Sprintf("nothing in the chart reads %s", o.Path)}
		if _, declared := p.Default(o.Path); declared {
			d.Message = fmt.Sprintf("the chart's values.yaml has %s, but no template reads it", o.Path)
		}
		if (isGlobal(p, o) || asksForNothing(o)) && !isSlip(p, o) {
			d.Severity = lint.Info
		} else {
			adviseOn(p, o).addTo(&d)
		}
		p.Report(d)
	}
}

// isGlobal reports whether a key is among the globals, which many charts are
// given alike, and of which each reads a few.
func isGlobal(p *lint.Pass, o *lint.Override) bool {
	return o.Path[0].Key == "global" || slices.ContainsFunc(p.Subcharts, func(subchart lint.Subchart) bool {
		return o.Path.Within(subchart.Path.Key("global"))
	})
}

// asksForNothing reports whether an override holds only empty maps and lists, as helm create leaves them.
func asksForNothing(o *lint.Override) bool {
	return !slices.ContainsFunc(leaves(o), func(leaf *lint.Override) bool { return leaf.Shape().IsScalar() })
}

// isSlip reports whether a key is a near miss of one beside it, which the user has not set as well.
func isSlip(p *lint.Pass, o *lint.Override) bool {
	if meant := p.Closest(o.Path.Last().Key, p.Keys(o.Path.Parent())); meant != "" {
		return !hasSibling(o, meant)
	}
	return strayCharacters(p, o).clause != "" || dottedKey(p, o).clause != ""
}

// isUnread is the first witness: no template can read the key, though its
// parent is in use. A default that is merely repeated is the chart's business.
func isUnread(p *lint.Pass, o *lint.Override) bool {
	if o.Path.Last().IsIndex || o.Value == nil || p.Usage(o.Path).Read {
		return false
	}
	_, declared := p.Default(o.Path)
	isSubchart := slices.ContainsFunc(p.Subcharts, func(s lint.Subchart) bool { return slices.Equal(s.Path, o.Path) })
	if isSubchart || declared && !asksForSomething(p, o) || !declared && p.Usage(o.Path).InSchema {
		return false
	}
	if len(o.Path) > 1 && !p.Usage(o.Path.Parent()).Read {
		return false
	}
	holdsAnchor := o.Anchor
	for inner := range o.All() {
		holdsAnchor = holdsAnchor || inner.Anchor
	}
	// A map where the chart prints or tests a scalar is a mistake of another kind.
	return !holdsAnchor && (len(o.Path) == 1 || len(p.Keys(o.Path.Parent())) > 0)
}
