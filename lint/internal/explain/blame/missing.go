package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// suppliedWord stands in for a missing string. It is easy to recognise in
// the failures that it causes itself.
const suppliedWord = "helmvet-x"

// lacksValue finds a value whose absence stops a template or the schema. The
// parse trees suggest paths, and supplying one confirms it.
func (t *trial) lacksValue(v *Verdict) bool {
	if t.failure.Violation != nil {
		return t.lacksForSchema(v)
	}
	paths := t.namedByExpression()
	if t.failure.Absent && t.failure.Document == nil {
		paths = append(t.absences(), paths...)
	}
	if t.supplies(v, paths) {
		return true
	}
	// A chart that wants one of a few words refuses every sample too.
	for _, path := range paths {
		if t.failure.Refused && names(t.failure.Cause, path.Last().Key) && len(t.accused()) == 0 {
			v.Missing = path
			return true
		}
	}
	return false
}

// supplies calls the first of some paths missing at which a well-formed value ends the failure.
func (t *trial) supplies(v *Verdict, paths []lint.Path) bool {
	for _, path := range paths {
		i := slices.IndexFunc(t.wellFormed(), func(value any) bool {
			return t.suits(path, value) && t.endsWith(path, value)
		})
		if i < 0 {
			continue
		}
		t.cure = t.wellFormed()[i]
		if owner := values.Nearest(t.merged.Root, path); len(owner.Path) < len(path) && owner.Shape().IsScalar() {
			v.Culprit, v.Need, t.cure = owner, lint.Map, values.WithInside(nil, path[len(owner.Path):], t.cure)
		} else {
			v.Missing = path
		}
		return true
	}
	return false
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
		t.cure = samples[seen.Violation.Want[0]][0]
	}
	return true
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

// wellFormed returns a value for each format that the failing stage may ask for.
func (t *trial) wellFormed() []any {
	switch t.failure.Stage {
	case lint.Rendering:
		return slices.Concat([]any{suppliedWord, 1.0, "1.0.0"}, samples[lint.Map], samples[lint.List])
	case lint.Decoding:
		return slices.Concat([]any{word, 1.0, "eA=="}, samples[t.failure.Fault.Shape])
	}
	return slices.Concat([]any{cmp.Or(cmp.Or(t.failure.Fault.Known...), word), 1.0}, samples[lint.List])
}

// suits reports whether a value has a shape that the chart's default suggests.
func (t *trial) suits(path lint.Path, value any) bool {
	usual, shape := t.defaultShape(path), lint.ShapeOf(value)
	return usual == shape || usual == lint.Null || usual == lint.String && shape == lint.Number
}

// endsWith reports whether a supplied value mends the failing lines, and does not just switch them off.
func (t *trial) endsWith(path lint.Path, value any) bool {
	result := t.probe(t.least.Supplying(path, value))
	if t.failure.Document == nil {
		if result.Find(t.failure) == nil && !t.isPast(result) {
			// A later line may fail only for want of the user's other overrides, so try with all of them.
			result = t.probe(t.Base.Supplying(path, value))
		}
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
