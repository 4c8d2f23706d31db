package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func ignoredZero(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	isZero := o.Shape() == lint.Number && literal(o.Value) == "0"
	if !isZero && o.Value != false {
		return d
	}
	d.Fixes = []lint.Suggestion{replace(o, literal(o.Value), "Give it as a string", isZero)}
	switch usage := p.Usage(o.Path); {
	case usage.Needs != nil:
	case isZero && usage.Defaulted:
		if printed := printedInPlace(p, o); printed != "" && printed != "0" {
			d.Message = fmt.Sprintf("%s is 0, which the template's default function takes for unset, so %s is used instead", o.Path, printed)
		}
	case usage.DefaultsToTrue && try(p, o, true).None():
		d.Message = fmt.Sprintf("%s is false, which the template's default function takes for unset, so it stays true", o.Path)
		d.Help, d.Fixes = "turn it off where the true comes from; the template has to test it with hasKey or kindIs", nil
	case usage.Tested && isDroppedByIf(p, o):
		d.Message = fmt.Sprintf("%s is %v, which the template's if takes for unset, so that word never reaches the output", o.Path, o.Value)
		d.Fixes[0].Safe = false
	}
	return d
}

// isDroppedByIf reports whether a false or a 0 would be printed as a string, and is not. Where the chart
// declares a value of its own, the user may well mean to take the line away.
func isDroppedByIf(p *lint.Pass, o *lint.Override) bool {
	word := literal(o.Value)
	usual, isDeclared := p.Default(o.Path)
	if !isBlank(usual) || o.Path.HasIndex() {
		return false
	}
	return slices.ContainsFunc(try(p, o, word).Fields, func(change lint.FieldChange) bool {
		before, after := fmt.Sprint(change.Before), fmt.Sprint(change.After)
		// A Kubernetes field that is left out is false or 0 anyway. A program's own setting need not be.
		isSetting := slices.ContainsFunc(change.Field, func(step lint.Step) bool {
			return slices.Contains([]string{"env", "args", "command", "data", "stringData"}, step.Key)
		})
		isAdded := isSetting && strings.Count(after, word) > strings.Count(before, word)
		return strings.HasPrefix(before, "-") && after == before+"="+word || isDeclared && isAdded
	})
}

// printedInPlace returns what stands in the output where a number in the
// override's place would, or "".
func printedInPlace(p *lint.Pass, o *lint.Override) string {
	for _, change := range try(p, o, int64(marker)).Fields {
		prefix, suffix, marked := strings.Cut(text(change.After), strconv.Itoa(marker))
		printed := strings.TrimSuffix(strings.TrimPrefix(text(change.Before), prefix), suffix)
		if marked && lint.ShapeOf(change.Before).IsScalar() && prefix+printed+suffix == text(change.Before) &&
			!strings.Contains(printed, "\n") {
			return printed
		}
	}
	return ""
}
