package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func danglingReference(p *lint.Pass) {
	for f := range blamed(p) {
		if f.Code != lint.Dangling {
			continue
		}
		o := f.Culprit
		d := lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is %s, but %s", o.Path, describe(o), f.Cause)}
		// Otherwise the override has changed the other end.
		if len(f.Choices) > 0 && len(f.Choices) <= maxKeysNamed && !slices.Contains(f.Choices, text(o.Value)) {
			d.Help = "there is only " + strings.Join(f.Choices, ", ")
			if meant := p.Closest(text(o.Value), f.Choices); meant != "" && o.Shape() == lint.String && !o.Secret {
				d.Fixes = []lint.Suggestion{replace(o, meant, "Write "+meant, false)}
			}
		}
		p.Report(d)
	}

	for o := range p.Overrides {
		if name, user := droppedButNamed(p, o); user != nil {
			p.Report(lint.Diagnostic{
				Override: o, AtKey: true, Help: "lists do not merge; repeat that item, or change what names it",
				Message: fmt.Sprintf("%s replaces the chart's list and drops its item %s, which the default of %s still names", o.Path, name, user),
			})
		}
	}
}

// droppedButNamed returns the name of an item of a default list that an override
// leaves out, and another default that has that name as its value.
func droppedButNamed(p *lint.Pass, o *lint.Override) (name string, user lint.Path) {
	usual, _ := p.Default(o.Path)
	if o.Shape() != lint.List || len(o.Children) == 0 || isImplied(o) {
		return "", nil
	}
	for _, name := range namesIn(usual) {
		if slices.Contains(namesIn(o.Value), name) {
			continue
		}
		defaults, _ := p.Default(nil)
		for path, was := range lint.Path(nil).Walk(defaults) {
			// An item of the same name in another list refers to nothing.
			if was != name || path.Last().Key == "name" || path.Within(o.Path) {
				continue
			}
			if value, _ := p.Final(path); value == name && printedTogether(p, o, name) {
				return name, path
			}
		}
	}
	return "", nil
}

// printedTogether reports whether a list goes into one text, such as a
// configuration file, that also holds a name.
func printedTogether(p *lint.Pass, o *lint.Override, name string) bool {
	usual, _ := p.Default(o.Path)
	return slices.ContainsFunc(p.Try(lint.Change{Override: o, Value: usual}).Fields, func(change lint.FieldChange) bool {
		before, _ := change.Before.(string)
		return strings.Contains(before, "\n") && strings.Contains(before, name)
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
