package rules

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// replace suggests another value for an override.
func replace(o *lint.Override, value any, title string, safe bool) lint.Suggestion {
	return lint.Suggestion{Title: title, Safe: safe, Changes: []lint.Change{{Override: o, Value: value}}}
}

// move suggests another path for an override.
func move(o *lint.Override, to lint.Path, safe bool) lint.Suggestion {
	title := fmt.Sprintf("Move it to %s", to)
	if slices.Equal(o.Path.Parent(), to.Parent()) {
		title = "Rename it to " + to[len(to)-1:].String()
	}
	return lint.Suggestion{Title: title, Safe: safe, Changes: []lint.Change{{Override: o, MoveTo: to}}}
}

// isSetFlag reports whether an override went through the grammar of --set,
// with its commas, braces and backslashes.
func isSetFlag(o *lint.Override) bool { return o.Syntax == lint.Set || o.Syntax == lint.SetString }

// isImplied reports whether a map or list exists only because a longer --set
// key leads through it.
func isImplied(o *lint.Override) bool {
	return o.Syntax != lint.YAML && o.Text == "" && len(o.Children) > 0
}

// asWritten returns a number or a boolean as the user typed it: 1.10, not 1.1.
func asWritten(o *lint.Override) string {
	if o.Syntax == lint.SetJSON || o.Text == "" || strings.ContainsAny(o.Text, `"'{[`) {
		return literal(o.Value)
	}
	return o.Text
}

// isBlank reports whether a value is null, or has nothing in it.
func isBlank(value any) bool {
	return slices.Contains([]string{"<nil>", "", "[]", "map[]"}, fmt.Sprint(value))
}

// leaves returns the overrides within o that have nothing beneath them.
func leaves(o *lint.Override) []*lint.Override {
	if len(o.Children) == 0 {
		return []*lint.Override{o}
	}
	return slices.DeleteFunc(slices.Collect(o.All()), func(inner *lint.Override) bool { return len(inner.Children) > 0 })
}

// joined returns the path that inner would have if the dots from outer down
// to it were part of one key, or nil if there is an index among them.
func joined(outer, inner *lint.Override) lint.Path {
	var keys []string
	for _, step := range inner.Path[len(outer.Path)-1:] {
		if step.IsIndex {
			return nil
		}
		keys = append(keys, step.Key)
	}
	return outer.Path.Parent().Key(strings.Join(keys, "."))
}

// flatten returns the changes that turn nested maps into keys with dots.
func flatten(o *lint.Override) []lint.Change {
	var changes []lint.Change
	for _, leaf := range leaves(o) {
		to := joined(o, leaf)
		if to == nil || leaf == o {
			return nil
		}
		changes = append(changes, lint.Change{Override: leaf, MoveTo: to})
	}
	return changes
}

var quotePairs = [][2]string{{`"`, `"`}, {`'`, `'`}, {"“", "”"}, {"‘", "’"}}

// unquote removes one pair of quotes from around a text.
func unquote(s string) (inner string, quoted bool) {
	for _, pair := range quotePairs {
		rest, opens := strings.CutPrefix(s, pair[0])
		if inner, closes := strings.CutSuffix(rest, pair[1]); opens && closes && !strings.Contains(inner, pair[1]) {
			return inner, true
		}
	}
	return s, false
}

// reachesText reports whether a change only turns one text into another inside
// some string of the output, and returns that field.
func reachesText(effect lint.Effect, from, to string) (lint.FieldChange, bool) {
	for _, change := range effect.Fields {
		if replacesText(change.Before, change.After, from, to) {
			return change, true
		}
	}
	return lint.FieldChange{}, false
}

func replacesText(before, after any, from, to string) bool {
	old, wasString := before.(string)
	changed, isString := after.(string)
	// Either text may occur elsewhere in the string, or be a part of the other.
	if strings.Contains(from, to) {
		from, to = to, from
	}
	return wasString && isString && old != changed &&
		strings.ReplaceAll(changed, to, from) == strings.ReplaceAll(old, to, from)
}

// blamed yields the failures that have a culprit.
func blamed(p *lint.Pass) iter.Seq[*lint.Failure] {
	return func(yield func(*lint.Failure) bool) {
		for f := range p.Failures {
			if f.Culprit != nil && !yield(f) {
				return
			}
		}
	}
}
