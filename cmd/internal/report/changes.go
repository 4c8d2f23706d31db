package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// How much of a release's changes a reviewer is shown without asking.
const (
	maxFields     = 12
	maxLines      = 4
	maxValueWidth = 100
	maxCauses     = 3
	// minShared is the number of objects from which the same change to each is shown once.
	minShared = 3
)

// ChangesText prints changes for a terminal.
func ChangesText(out *bytes.Buffer, changes *check.Changes, verbose bool) {
	for _, r := range changes.Releases {
		fmt.Fprintf(out, "%s\n%s\n", display.Line(releaseHeading(r)), strings.Join(append(changeLines(r, verbose), ""), "\n"))
	}
	if len(changes.Findings) > 0 {
		Notes(out, changes.Findings)
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, changesSummary(changes))
}

func releaseHeading(r check.ChangedRelease) string {
	heading := nameOf(r)
	if r.Location.File != "" {
		heading += " in " + r.Location.File
	}
	switch {
	case r.Status == lint.Uncompared:
		return heading + ": could not be compared"
	case r.Status != lint.Changed:
		return fmt.Sprintf("%s: %s", heading, r.Status)
	case r.OldChart != r.Chart:
		heading += fmt.Sprintf(", from %s to %s", r.OldChart, r.Chart)
	}
	var counts []string
	for _, status := range []lint.Status{lint.Added, lint.Removed, lint.Renamed, lint.Changed} {
		n := len(slices.DeleteFunc(slices.Clone(r.Objects), func(o lint.ChangedObject) bool {
			return o.Status != status || isQuiet(o)
		}))
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", status))
		}
	}
	return heading + ": " + cmp.Or(strings.Join(counts, ", "), "no object changes in substance")
}

// isQuiet reports whether only checksums and version labels of an object change, and that does nothing.
func isQuiet(o lint.ChangedObject) bool {
	return o.Status == lint.Changed && len(o.Fields) == 0 && !o.Restarts
}

func changesSummary(changes *check.Changes) string {
	if changes.IsBetween {
		return fmt.Sprintf("%s with differences, and %d without",
			display.Count(len(changes.Releases), "release"), changes.Unchanged)
	}
	summary := "No release has changed"
	if n := len(changes.Releases); n > 0 {
		summary = display.Count(n, "release") + " changed"
	}
	if changes.Unchanged > 0 {
		summary += fmt.Sprintf("; %d unchanged", changes.Unchanged)
	}
	return summary
}

// changeLines returns lines that start as those of a diff do.
func changeLines(r check.ChangedRelease, verbose bool) (lines []string) {
	shared, counts := sharedFields(r.Objects, verbose)
	quiet := 0
	for _, o := range r.Objects {
		own := slices.DeleteFunc(slices.Clone(o.Fields), func(f lint.ChangedField) bool {
			return counts[keyOfField(f)] >= minShared
		})
		switch {
		case isQuiet(o):
			quiet++
		case o.Status != lint.Changed || len(own) > 0 || o.Restarts:
			lines = append(append(lines, objectLine(o)), fieldLines(own, verbose)...)
		}
	}
	byCount := map[int][]lint.ChangedField{}
	for _, f := range shared {
		byCount[counts[keyOfField(f)]] = append(byCount[counts[keyOfField(f)]], f)
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(byCount))) {
		lines = append(append(lines, fmt.Sprintf("~ in each of %d objects", count)), fieldLines(byCount[count], verbose)...)
	}
	if quiet > 0 {
		lines = append(lines, "  only checksums and version labels change in "+display.Count(quiet, "more object"))
	}
	return convert(lines, display.Line)
}

// keyOfField is equal for the same change with the same causes, wherever those are written.
func keyOfField(f lint.ChangedField) string {
	return fmt.Sprintf("%q %s %s %s", f.Field, f.Before, f.After, keyOfCauses(f.Causes))
}

func keyOfCauses(causes []lint.Cause) []string {
	return convert(causes, func(c lint.Cause) string { return fmt.Sprintln(c.Kind, c.Key, c.Retired) })
}

// sharedFields returns the changes that many objects have alike, and counts each change.
func sharedFields(objects []lint.ChangedObject, verbose bool) (shared []lint.ChangedField, counts map[string]int) {
	counts = map[string]int{}
	for _, o := range objects {
		for _, f := range o.Fields {
			if verbose || !strings.Contains(f.Field, "metadata.") {
				continue
			}
			if counts[keyOfField(f)]++; counts[keyOfField(f)] == minShared {
				shared = append(shared, f)
			}
		}
	}
	return shared, counts
}

func objectLine(o lint.ChangedObject) string {
	name := o.Object
	if o.Namespace != "" {
		name += " in " + o.Namespace
	}
	var cause string
	if len(o.Causes) > 0 {
		cause = "  (" + causeText(o.Causes) + ")"
	}
	switch {
	case o.Status == lint.Added:
		return "+ " + name + cause
	case o.Status == lint.Removed:
		return "- " + name + cause
	case o.Status == lint.Renamed:
		return "~ " + name + " replaces " + o.Old + cause
	case o.Restarts:
		return "~ " + name + ", whose pods restart"
	}
	return "~ " + name
}

// causeText names each key once, with all the places where it is written.
func causeText(causes []lint.Cause) string {
	var names []string
	places := map[string][]string{}
	for _, c := range causes {
		name := nameOfCause(c)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if c.Location.File != "" && !c.Retired {
			places[name] = append(places[name], fmt.Sprintf("%s:%d", c.Location.File, c.Location.Line))
		}
	}
	names = convert(names, func(name string) string { return strings.TrimSuffix(name+", "+someOf(places[name]), ", ") })
	if len(names) > maxCauses {
		names = append(names[:maxCauses], fmt.Sprint(len(names)-maxCauses, " more"))
	}
	return strings.Join(names, "; ")
}

func nameOfCause(c lint.Cause) string {
	switch {
	case c.Kind == lint.ByTemplate:
		return "template"
	case c.Kind == lint.ByRelease:
		return "the release's name, namespace or cluster"
	case c.Key == "":
		return "several overrides together"
	case c.Kind == lint.ByDefault:
		return "new default of " + c.Key
	case c.Retired:
		return c.Key + " no longer has an effect"
	}
	return "override " + c.Key
}

// fieldLines puts what values cause before what templates do, so that those are the ones cut.
func fieldLines(fields []lint.ChangedField, verbose bool) (lines []string) {
	isByTemplate := func(f lint.ChangedField) bool { return f.Causes[0].Kind == lint.ByTemplate }
	isByValue := func(f lint.ChangedField) bool { return !isByTemplate(f) }
	fields = append(slices.DeleteFunc(slices.Clone(fields), isByTemplate), slices.DeleteFunc(fields, isByValue)...)
	for i, f := range fields {
		if i >= maxFields && isByTemplate(f) && !verbose {
			return append(lines, fmt.Sprintf("    and %s by templates, which --verbose shows", display.Count(len(fields)-i, "more field")))
		}
		name, cause := strings.Replace(f.Field, "spec.template.spec.", "pod.", 1), "  ("+causeText(f.Causes)+")"
		before, after := valueLines(f.Before, verbose), valueLines(f.After, verbose)
		switch {
		case len(before) == 1 && len(after) == 1 && display.Width(before[0]+after[0]) <= maxValueWidth:
			lines = append(lines, "    "+name+": "+before[0]+" → "+after[0]+cause)
		case len(before) == 0 && len(after) == 1:
			lines = append(lines, "+   "+name+": "+after[0]+cause)
		case len(before) == 1 && len(after) == 0:
			lines = append(lines, "-   "+name+": "+before[0]+cause)
		default:
			lines = slices.Concat(lines, []string{"    " + name + cause}, withMargin("-     ", before),
				withMargin("+     ", after))
		}
	}
	return lines
}

func withMargin(margin string, lines []string) []string {
	return convert(lines, func(line string) string { return margin + line })
}

// valueLines returns the lines of a text, or one line of JSON.
func valueLines(encoded json.RawMessage, verbose bool) (lines []string) {
	var text string
	if json.Unmarshal(encoded, &text) != nil || text == "" || json.Valid([]byte(text)) {
		text = string(encoded)
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\n"); verbose {
			lines = append(lines, line)
		} else if strings.TrimSpace(line) != "" {
			lines = append(lines, display.Head(line, maxValueWidth))
		}
	}
	if len(lines) > maxLines && !verbose {
		return append(lines[:maxLines-1], fmt.Sprintf("… and %d more lines", len(lines)-maxLines+1))
	}
	return lines
}
