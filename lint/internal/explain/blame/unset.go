package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
)

// nearLines is how far before a failing line a value may be printed. A parser gives up late.
const nearLines = 3

// word is well-formed wherever a chart takes a name.
const word = "x"

// wellFormed returns a value for each format that the failing stage may ask for.
func (t *trial) wellFormed() []any {
	switch t.failure.Stage {
	case lint.Rendering:
		return slices.Concat([]any{suppliedWord, 1.0, "1.0.0"}, samples(lint.Map), samples(lint.List))
	case lint.Decoding:
		return slices.Concat([]any{word, 1.0, "eA=="}, samples(t.failure.Fault.Shape))
	}
	return slices.Concat([]any{cmp.Or(cmp.Or(t.failure.Fault.Known...), word), 1.0}, samples(lint.List))
}

// needsValue is the last test before the chart is at fault: does the failure end
// with a value that the user has left empty, or at a default that is only a placeholder?
func (t *trial) needsValue(v *Verdict) bool {
	if t.failure.Stage == lint.Schema || t.failure.Stage == lint.UnknownField || t.failure.Refused || v.Undefined ||
		t.failure.Engine.Unparsable {
		return false
	}
	return t.supplies(v, t.unset())
}

// suits reports whether a value has a shape that the chart's default suggests.
func (t *trial) suits(path lint.Path, value any) bool {
	usual, shape := t.defaultShape(path), lint.ShapeOf(value)
	return usual == shape || usual == lint.Null || usual == lint.String && shape == lint.Number
}

// endsWith reports whether a setting mends the failing lines, and does not just switch them off.
func (t *trial) endsWith(s experiment.Setting) bool {
	result := t.probe(s)
	if t.failure.Document == nil {
		return result.Find(t.failure) == nil && t.isPast(result)
	}
	if !t.isBetter(result) || result.Files == nil {
		return false
	}
	seen := t.evidence.Find(t.failure)
	key, _, _ := strings.Cut(strings.TrimSpace(outputLine(t.evidence, seen, seen.Line())), ":")
	return strings.Count(result.Files[seen.Template], key) >= strings.Count(t.evidence.Files[seen.Template], key) &&
		linesIn(result, seen) >= linesIn(t.evidence, seen)
}

// unset returns the values that the user has not given and that the failing
// lines use, nearest first.
func (t *trial) unset() []lint.Path {
	sites := t.failingSites()
	return t.likeliest(t.least, func(read usage.Read) (nearness int) {
		_, isGiven := read.Path.In(t.merged.Values)
		isUnset := read.IsEmpty() || !isGiven && lint.ShapeOf(read.Value) == lint.String
		if !isUnset || read.Path.HasIndex() {
			return 0
		}
		// A line that is left out for want of a value is near to nothing.
		isBeside := func(o *lint.Override) bool {
			return len(o.Path) > 1 && slices.Equal(o.Path.Parent(), read.Path.Parent())
		}
		if t.failure.Stage == lint.Validation && read.IsEmpty() && slices.ContainsFunc(t.suspects, isBeside) {
			nearness = 1
		}
		for _, site := range sites {
			for _, own := range read.Sites {
				if own.File == site.File && own.Line <= site.Line {
					nearness = max(nearness, nearLines+1-(site.Line-own.Line))
				}
			}
		}
		return nearness
	})
}

// failingSites returns the template lines that fail, or that print the line which does.
func (t *trial) failingSites() (sites []templates.Site) {
	for _, frame := range t.frames {
		sites = append(sites, t.siteOf(frame))
	}
	if seen := t.evidence.Find(t.failure); seen != nil && seen.Document != nil {
		// A value may stand below its key, and a parser may give up on the next line.
		for line := max(seen.Line()-1, 1); line <= seen.Line()+1; line++ {
			t.Renderer.Locate(t.least.Values(), t.scope, seen.Template, t.evidence.Files[seen.Template], line,
				func(site templates.Site) bool {
					sites = append(sites, site)
					return false
				})
		}
	}
	// A helper that prints a word may use values on any of its lines.
	for _, site := range sites {
		sites = append(sites, t.Renderer.Chart.Templates.LinesOf(site.Calls)...)
	}
	return sites
}
