package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// These show where a value is printed, since no output has them otherwise.
const probe, marker = "helmvet-probe", 7919

// try returns what another value for an override does to the output.
func try(p *lint.Pass, o *lint.Override, value any) lint.Effect {
	return p.Try(lint.Change{Override: o, Value: value})
}

// defaultAt returns the chart's default at a path, or nil.
func defaultAt(p *lint.Pass, path lint.Path) any {
	usual, _ := p.Default(path)
	return usual
}

func defaultShape(p *lint.Pass, path lint.Path) lint.Shape { return lint.ShapeOf(defaultAt(p, path)) }

// hasSibling reports whether the user has set a key beside an override.
func hasSibling(o *lint.Override, key string) bool {
	_, isSet := lint.Path{{Key: key}}.In(o.Parent.Value)
	return isSet
}

// write suggests a word for an override, unless that is empty or what it has already.
func write(o *lint.Override, word string, safe bool) []lint.Suggestion {
	if word == "" || word == o.Value {
		return nil
	}
	return []lint.Suggestion{replace(o, word, "Write "+word, safe)}
}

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

// flatten returns the changes that turn nested maps into keys with dots, or nil if there is a list among them.
func flatten(o *lint.Override) (changes []lint.Change) {
	for _, leaf := range leaves(o) {
		steps := leaf.Path[len(o.Path)-1:]
		if leaf == o || steps.HasIndex() {
			return nil
		}
		changes = append(changes, lint.Change{Override: leaf, MoveTo: o.Path.Parent().Key(dotted(steps))})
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

// isInFile reports whether a change lies in a text of several lines, such as a configuration file.
func isInFile(change lint.FieldChange) bool {
	before, _ := change.Before.(string)
	return strings.Contains(before, "\n")
}
