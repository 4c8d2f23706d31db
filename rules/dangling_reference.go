package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func danglingReference(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if f.Code != lint.Dangling {
		return d
	}
	d.Message = fmt.Sprintf("%s is %s, but %s", o.Path, describe(o), f.Cause)
	// Otherwise the override has changed the other end.
	if len(f.Choices) > 0 && len(f.Choices) <= maxChoicesNamed && !slices.Contains(f.Choices, text(o.Value)) {
		d.Help = "there is only " + strings.Join(f.Choices, ", ")
		if o.Shape() == lint.String && !o.Secret {
			d.Fixes = write(o, p.Closest(text(o.Value), f.Choices), false)
		}
	}
	return d
}

// droppedButNamed finds a list that leaves out an item of the default, whose name is the value of another default.
func droppedButNamed(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Shape() != lint.List || len(o.Children) == 0 || isImplied(o) {
		return d
	}
	for _, name := range namesIn(defaultAt(p, o.Path)) {
		if slices.Contains(namesIn(o.Value), name) {
			continue
		}
		for path, was := range lint.Path(nil).Walk(defaultAt(p, nil)) {
			// An item of the same name in another list refers to nothing.
			if was != name || path.Last().Key == "name" || path.Within(o.Path) {
				continue
			}
			if value, _ := p.Final(path); value == name && printedTogether(p, o, name) {
				d.Message = fmt.Sprintf("%s replaces the chart's list and drops its item %s, which the default of %s still names", o.Path, name, path)
				d.AtKey, d.Help = true, "lists do not merge; repeat that item, or change what names it"
				return d
			}
		}
	}
	return d
}

// printedTogether reports whether a list goes into one text, such as a
// configuration file, that also holds a name.
func printedTogether(p *lint.Pass, o *lint.Override, name string) bool {
	return slices.ContainsFunc(try(p, o, defaultAt(p, o.Path)).Fields, func(change lint.FieldChange) bool {
		return isInFile(change) && strings.Contains(text(change.Before), name)
	})
}

func namesIn(list any) (names []string) {
	items, _ := list.([]any)
	for _, item := range items {
		entries, _ := item.(map[string]any)
		name, _ := entries["name"].(string)
		if id, _ := entries["id"].(string); name+id != "" {
			names = append(names, cmp.Or(name, id))
		}
	}
	return names
}
