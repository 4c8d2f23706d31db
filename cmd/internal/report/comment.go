package report

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// maxComment leaves room for the last line within the 65,536 characters that GitHub takes.
const maxComment = 64_000

// ChangesMarkdown prints changes as one comment for a pull request.
// Users' text stays within code, where nothing is markup.
func ChangesMarkdown(out *bytes.Buffer, changes *check.Changes, verbose bool) {
	fmt.Fprintf(out, "**%s**\n", changesSummary(changes))
	findingsLeft, linesLeft, sectionsLeft := 0, 0, 0
	for i, item := range findingItems(changes.Findings) {
		if i == 0 {
			fmt.Fprintln(out)
		}
		if out.Len()+len(item) > maxComment/2 {
			findingsLeft++
		} else {
			out.WriteString(item)
		}
	}
	sections := merge(changes.Releases)
	slices.SortStableFunc(sections, func(a, b check.ChangedRelease) int { return int(dangerIn(b) - dangerIn(a)) })
	for i, r := range sections {
		slices.SortStableFunc(r.Objects, func(a, b lint.ChangedObject) int { return int(dangerOf(b) - dangerOf(a)) })
		lines := changeLines(r, verbose)
		// No section takes more than half of what is left, unless it is the last.
		room, shown := (maxComment-out.Len())/min(len(sections)-i, 2), len(lines)
		for shown > 0 && len(details(r, lines[:shown])) > room {
			shown = shown * 3 / 4
		}
		if section := details(r, lines[:shown]); len(section) <= room {
			out.WriteString(section)
		} else {
			sectionsLeft++
		}
		linesLeft += len(lines) - shown
	}
	if findingsLeft+linesLeft+sectionsLeft > 0 {
		fmt.Fprintf(out, "\nLeft out for want of room: %s, %s and %s of changes. `helmvet changes` prints them all.\n",
			display.Count(findingsLeft, "finding"), display.Count(sectionsLeft, "whole section"),
			display.Count(linesLeft, "line"))
	}
}

// findingItems returns an item of a list for each message, the gravest first.
func findingItems(findings []lint.Finding) (items []string) {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return bySeverity(b, a) })
	places := map[string][]string{}
	for _, f := range findings {
		item := fmt.Sprintf("- **%s** %s", f.Severity, codeSpan(display.Line(f.Message)))
		if places[item] == nil {
			items = append(items, item)
		}
		places[item] = append(places[item], placeOf(f))
	}
	return convert(items, func(item string) string { return item + " at " + codeSpan(someOf(places[item])) + "\n" })
}

func details(r check.ChangedRelease, lines []string) string {
	heading := "<code>" + html.EscapeString(display.Line(releaseHeading(r))) + "</code>"
	if len(lines) == 0 {
		return "\n<p>" + heading + "</p>\n"
	}
	tag := "<details>"
	if dangerIn(r) >= deletes {
		tag = "<details open>"
	}
	return fmt.Sprintf("\n%s<summary>%s</summary>\n\n%s\n\n</details>\n", tag, heading, CodeBlock("diff", lines...))
}

// A danger says how much a change may cost.
type danger int

const (
	// undeployed is that of a guessed release, such as one of a chart's own test values.
	undeployed danger = iota
	harmless
	restarts
	deletes
	unknown
)

func dangerOf(o lint.ChangedObject) danger {
	switch {
	case o.Status == lint.Removed || o.Status == lint.Renamed:
		return deletes
	case o.Restarts:
		return restarts
	}
	return harmless
}

func dangerIn(r check.ChangedRelease) danger {
	switch {
	case r.Status == lint.Uncompared:
		return unknown
	case r.Guessed:
		return undeployed
	case r.Status == lint.Removed:
		return deletes
	}
	return slices.Max(append(convert(r.Objects, dangerOf), harmless))
}

// A piece is the least change that releases can share: a field, or else an object, or else a release.
type piece struct {
	object lint.ChangedObject
	// owners are the indexes of the releases that have it.
	owners []int
}

// merge tells each change once. It returns a release for each set of them that have changes in common.
func merge(releases []check.ChangedRelease) (merged []check.ChangedRelease) {
	var pieces []*piece
	byKey := map[string]*piece{}
	for i, r := range releases {
		name, _, _ := strings.Cut(r.Name, "@")
		for _, o := range objectsByField(r) {
			anyName := strings.Replace(o.Object, "/"+name, "/*", 1)
			key := fmt.Sprintln(r.Guessed, r.Status, r.OldChart, r.Chart, anyName, o.Namespace, o.Status, o.Restarts,
				strings.Replace(o.Old, "/"+name, "/*", 1), keyOfCauses(o.Causes), convert(o.Fields, keyOfField))
			p := byKey[key]
			if p == nil {
				p = &piece{object: o}
				byKey[key], pieces = p, append(pieces, p)
			}
			if p.owners = append(p.owners, i); p.object.Object != o.Object {
				p.object.Object = anyName
			}
			p.object.Causes = union(p.object.Causes, o.Causes)
			for i, f := range o.Fields {
				p.object.Fields[i].Causes = union(p.object.Fields[i].Causes, f.Causes)
			}
		}
	}
	sections := map[string]int{}
	for _, p := range pieces {
		i, isKnown := sections[fmt.Sprint(p.owners)]
		if !isKnown {
			r := releases[p.owners[0]]
			if r.Objects = nil; len(p.owners) > 1 {
				r.Name, r.Old = someOf(convert(p.owners, func(i int) string { return nameOf(releases[i]) })), ""
				r.Location = lint.Location{}
			}
			i, merged = len(merged), append(merged, r)
			sections[fmt.Sprint(p.owners)] = i
		}
		objects := &merged[i].Objects
		if last := len(*objects) - 1; last >= 0 && objectLine((*objects)[last]) == objectLine(p.object) {
			(*objects)[last].Fields = append((*objects)[last].Fields, p.object.Fields...)
		} else if p.object.Object != "" {
			*objects = append(*objects, p.object)
		}
	}
	return merged
}

// objectsByField returns an object once for each of its fields, and an empty
// one for a release in which nothing of substance changes.
func objectsByField(r check.ChangedRelease) (all []lint.ChangedObject) {
	for _, o := range r.Objects {
		fields := o.Fields
		if len(fields) == 0 && !isQuiet(o) {
			all = append(all, o)
		}
		for _, f := range fields {
			o.Fields = []lint.ChangedField{f}
			all = append(all, o)
		}
	}
	if all == nil {
		return []lint.ChangedObject{{}}
	}
	return all
}

func union(causes, others []lint.Cause) []lint.Cause {
	for _, cause := range others {
		if !slices.Contains(causes, cause) {
			causes = append(slices.Clip(causes), cause)
		}
	}
	return causes
}

// CodeBlock returns a block of Markdown that the lines in it cannot end.
func CodeBlock(language string, lines ...string) string {
	text := strings.Join(lines, "\n")
	fence := backticksAround(text, 3)
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

func codeSpan(text string) string {
	ticks := backticksAround(text, 1)
	return ticks + " " + text + " " + ticks
}

func backticksAround(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

func nameOf(r check.ChangedRelease) string {
	return strings.TrimPrefix(r.Old+" → "+r.Name, " → ")
}
