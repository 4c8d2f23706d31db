package present

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// maxPreview is the number of changed lines that a fix shows.
const maxPreview = 6

func (p Presenter) addFix(f *lint.Finding, from problem.Fix) {
	fix := &lint.Fix{Title: p.Text(from.Title), Safe: from.Safe}
	changed, _ := text.Apply(from.Edits) // They were applied when the fix was tried.
	if file := from.Edits[0].File; file.Path != workspace.CommandLine {
		fix.Edits, fix.Preview = p.fileEdits(from.Edits), p.preview(from.Edits, changed)
	} else if fix.Arguments = p.argumentEdit(file, changed[file.Path]); fix.Arguments == nil {
		f.Help = p.Text(from.Advice()) // What cannot be shown is still advice.
		return
	}
	f.Fix = fix
}

// argumentEdit returns nil if the new arguments hold a secret.
func (p Presenter) argumentEdit(before, after *text.File) *lint.ArgumentEdit {
	old, changed := helmcli.ArgumentSpans(before), helmcli.ArgumentSpans(after)
	edit := &lint.ArgumentEdit{}
	for len(old) > 1 && len(changed) > 0 && old[0].String() == changed[0].String() {
		old, changed, edit.Start = old[1:], changed[1:], edit.Start+1
	}
	for len(old) > 1 && len(changed) > 0 && old[len(old)-1].String() == changed[len(changed)-1].String() {
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	// A flag alone would not show what it is for.
	if next := edit.Start + len(old); len(old) == 1 && len(changed) == 1 && strings.HasPrefix(old[0].String(), "--set") &&
		!strings.Contains(old[0].String(), "=") {
		value := helmcli.ArgumentSpans(before)[next]
		if !p.Secrets.Covers(value) && p.Secrets.Hide(value.String()) == value.String() {
			old, changed = []text.Span{old[0], value}, []text.Span{changed[0], value}
		}
	}
	edit.End = edit.Start + len(old)
	for _, argument := range changed {
		if p.Secrets.Hide(argument.String()) != argument.String() {
			return nil
		}
		edit.With = append(edit.With, argument.String())
	}
	if slices.ContainsFunc(old, p.Secrets.Covers) {
		return nil
	}
	edit.With = slices.DeleteFunc(edit.With, isSkipped)
	return edit
}

// fileEdits returns nil if the edits cannot be spelt without a secret.
func (p Presenter) fileEdits(edits []text.Edit) []lint.Edit {
	var spelt []lint.Edit
	for _, whole := range edits {
		parts := []text.Edit{whole}
		if p.Secrets.Covers(whole.Span) {
			parts = whole.Shrink()
		}
		for _, edit := range parts {
			hasContent := strings.ContainsFunc(edit.With, isAlphanumeric)
			if p.Secrets.Hide(edit.With) != edit.With || hasContent && p.Secrets.Covers(whole.Span) {
				return nil
			}
			spelt = append(spelt, lint.Edit{
				File: edit.File.Path, Start: edit.File.StoredOffset(edit.Start), End: edit.File.StoredOffset(edit.End),
				Text: edit.With,
			})
		}
	}
	return joinTouching(spelt)
}

// joinTouching makes one edit of those that touch, so that a client can apply
// them in any order.
func joinTouching(edits []lint.Edit) (joined []lint.Edit) {
	slices.SortStableFunc(edits, func(a, b lint.Edit) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start, a.End-b.End)
	})
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].File == edit.File && joined[last].End == edit.Start {
			joined[last].End, joined[last].Text = edit.End, joined[last].Text+edit.Text
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

// preview returns the lines that the first edit which writes something leads to.
func (p Presenter) preview(edits []text.Edit, changed map[string]*text.File) string {
	shown := edits[max(slices.IndexFunc(edits, func(edit text.Edit) bool { return edit.With != "" }), 0)]
	first, last := shown.File.Line(shown.File.LineAt(shown.Start)), shown.File.Line(shown.File.LineAt(shown.End))
	if p.Secrets.Covers(shown.File.Span(first.Start, last.End)) || first.End-first.Start > maxLine {
		return ""
	}
	start := shown.Start
	for _, edit := range edits {
		if edit.File.Path == shown.File.Path && cmp.Or(edit.Start-shown.Start, edit.End-shown.End) < 0 {
			start += len(edit.With) - (edit.End - edit.Start)
		}
	}
	file := changed[shown.File.Path]
	end := start + len(shown.With)
	start = end - len(strings.TrimLeft(shown.With, "\r\n"))
	var lines []string
	for n := file.LineAt(start); n <= file.LineAt(max(end-1, start)) && len(lines) < maxPreview; n++ {
		lines = append(lines, shorten(file.Line(n).String()))
	}
	return p.Secrets.HideText(strings.Join(lines, "\n"))
}

// Arguments returns the arguments in a command line file.
func (p Presenter) Arguments(file *text.File) []string {
	var arguments []string
	for _, argument := range helmcli.ArgumentSpans(file) {
		arguments = append(arguments, p.Secrets.HideSpan(argument))
	}
	return slices.DeleteFunc(arguments, isSkipped)
}

func isSkipped(argument string) bool { return argument == helmcli.Skipped }

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)

// Diff shows a change to a file in unified format.
func (p Presenter) Diff(before, after *text.File) string {
	unified := diff.Diff("a/"+before.Path, []byte(before.Content), "b/"+after.Path, []byte(after.Content))
	_, withoutCommand, _ := strings.Cut(string(unified), "\n")
	var masked strings.Builder
	// Each line is masked in its place in the file, which the line numbers give.
	var oldLine, newLine int
	for line := range strings.Lines(withoutCommand) {
		content := strings.TrimRight(line, "\r\n")
		shown := content
		switch header := hunkHeader.FindStringSubmatch(line); {
		case header != nil:
			// The pattern admits only digits.
			oldLine, _ = strconv.Atoi(header[1])
			newLine, _ = strconv.Atoi(header[2])
		case oldLine+newLine == 0:
		case line[0] == '-':
			shown, oldLine = "-"+p.Secrets.HideSpan(before.Line(oldLine)), oldLine+1
		case line[0] == '+':
			shown, newLine = "+"+p.Secrets.HideSpan(after.Line(newLine)), newLine+1
		case line[0] == ' ':
			// Such a line may belong to no release, and then nothing is known of it.
			p.Secrets.AddRandom(before.Line(oldLine))
			shown, oldLine, newLine = " "+p.Secrets.HideSpan(before.Line(oldLine)), oldLine+1, newLine+1
		}
		masked.WriteString(shown + line[len(content):])
	}
	return masked.String()
}
