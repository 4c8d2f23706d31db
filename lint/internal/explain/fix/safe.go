package fix

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// isSafe reports whether changes leave the output as it is, apart from the
// fields that were wrong.
func isSafe(lab *experiment.Lab, rehearsal *experiment.Rehearsal, changes []lint.Change) bool {
	if slices.ContainsFunc(changes, changesShape) {
		return false
	}
	before, after, whole := rehearsal.Outputs()
	if before == nil || !whole && slices.ContainsFunc(changes, mayChangeMeaning) {
		return false
	}
	// A manifest that does not parse has no fields, so there it goes by lines.
	unparsed := map[string]bool{}
	for _, f := range before.Failures {
		if f.Stage == lint.Parsing && after.Find(f) == nil {
			unparsed[f.Template] = true
		}
	}
	for template := range unparsed {
		if !changesOnlyBrokenLines(before.Files[template], after.Files[template], lab.Renderer.IsValid) {
			return false
		}
	}
	differences := slices.DeleteFunc(lab.Compare(before, after), func(d object.Difference) bool {
		return unparsed[d.Object().Template]
	})
	return !hasSideEffect(differences, before.Failures, changes)
}

func changesShape(change lint.Change) bool {
	isReplaced := change.MoveTo == nil && !change.Removes
	return isReplaced && (!change.Override.Shape().IsScalar() || !lint.ShapeOf(change.Value).IsScalar())
}

// mayChangeMeaning is for a template whose earlier output is not known. It
// reports false only if the value prints as it was written, and takes the same
// way through an if.
func mayChangeMeaning(change lint.Change) bool {
	wasTrue, _ := template.IsTrue(change.Override.Value)
	isTrue, _ := template.IsTrue(change.Value)
	printed := fmt.Sprint(change.Value)
	printsAlike := printed == fmt.Sprint(change.Override.Value) || printed == change.Override.Text
	return change.MoveTo != nil || wasTrue != isTrue || !printsAlike
}

// maxBrokenLines bounds the lines that changesOnlyBrokenLines tries one by one.
const maxBrokenLines = 20

// changesOnlyBrokenLines reports whether each line that differs between two
// outputs would break the second by itself.
func changesOnlyBrokenLines(before, after string, isValid func(output string) bool) bool {
	old, lines := strings.Split(before, "\n"), strings.Split(after, "\n")
	if len(old) != len(lines) || !isValid(after) {
		return false
	}
	changed := 0
	for i, line := range lines {
		if object.WithoutDigests(line) == object.WithoutDigests(old[i]) {
			continue
		}
		restored := slices.Concat(lines[:i], old[i:i+1], lines[i+1:])
		if changed++; changed > maxBrokenLines || isValid(strings.Join(restored, "\n")) {
			return false
		}
	}
	return true
}

// hasSideEffect reports whether a field differs that was not wrong: the API
// did not refuse it, and it held no misreading of what the user wrote.
func hasSideEffect(differences []object.Difference, failures []*render.Failure, changes []lint.Change) bool {
	return slices.ContainsFunc(differences, func(d object.Difference) bool {
		wasRefused := slices.ContainsFunc(failures, func(f *render.Failure) bool {
			refused, isIn := f.FieldIn(d.Object())
			return isIn && d.Old != nil && d.Field.Within(refused)
		})
		return !wasRefused && !slices.ContainsFunc(changes, func(c lint.Change) bool {
			return correctsText(d, c) || correctsKey(d, differences, c)
		})
	})
}

// correctsText reports whether a field differs only in that it has the text
// that the user meant where it had Helm's reading of it: 1.10 for 1.1.
func correctsText(d object.Difference, change lint.Change) bool {
	old, wasText := d.Before.(string)
	corrected, isText := d.After.(string)
	meant, isString := change.Value.(string)
	if !wasText || !isText || !isString {
		return false
	}
	misread := fmt.Sprint(change.Override.Value)
	if addsQuotes(change) {
		// The template printed "a #b" bare, and YAML kept only the a.
		return !strings.Contains(old, misread) && strings.Contains(corrected, misread) && !strings.Contains(corrected, meant)
	}
	readings := []string{misread}
	if number, ok := change.Override.Value.(float64); ok {
		readings = append(readings, strconv.FormatFloat(number, 'f', -1, 64))
	}
	// If nothing was misread, the field was right. In a file that toYaml or toJson writes, the string gets quotes.
	return slices.ContainsFunc(readings, func(reading string) bool {
		return reading != meant &&
			(replaces(old, corrected, reading, meant) || replaces(old, corrected, reading, strconv.Quote(meant)))
	})
}

// replaces reports whether two texts are the same but for from in the first
// where the second has to. Either may also occur unchanged, or hold the other.
func replaces(before, after, from, to string) bool {
	if strings.Contains(from, to) {
		from, to = to, from
	}
	return from != "" && strings.ReplaceAll(after, to, from) == strings.ReplaceAll(before, to, from)
}

// correctsKey reports whether a field is one half of a rename: the key that the
// user wrote goes, and the one that was meant comes beside it with its value.
func correctsKey(d object.Difference, all []object.Difference, change lint.Change) bool {
	if change.MoveTo == nil {
		return false
	}
	goes := func(d object.Difference) bool {
		return d.After == nil && slices.Contains(change.Override.Path, d.Field.Last())
	}
	comes := func(d object.Difference) bool { return d.Before == nil && d.Field.Last() == change.MoveTo.Last() }
	return slices.ContainsFunc(all, func(other object.Difference) bool {
		isBeside := other.Old == d.Old && slices.Equal(other.Field.Parent(), d.Field.Parent())
		isOldHalf, isNewHalf := goes(d) && comes(other), comes(d) && goes(other)
		return isBeside && (isOldHalf || isNewHalf)
	})
}
