package present

import (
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
		if !p.Secrets.Covers(value) && !p.holdsSecret(value.String()) {
			old, changed = []text.Span{old[0], value}, []text.Span{changed[0], value}
		}
	}
	edit.End = edit.Start + len(old)
	for _, argument := range changed {
		edit.With = append(edit.With, strings.TrimPrefix(argument.String(), helmcli.Skipped))
	}
	if slices.ContainsFunc(old, p.Secrets.Covers) || slices.ContainsFunc(edit.With, p.holdsSecret) {
		return nil
	}
	return edit
}

func (p Presenter) holdsSecret(s string) bool { return p.Secrets.Hide(s) != s }

// fileEdits returns nil if the edits cannot be spelt without a secret. It makes
// one edit of those that touch, so that a client can apply them in any order.
func (p Presenter) fileEdits(edits []text.Edit) (spelt []lint.Edit) {
	for _, whole := range slices.SortedStableFunc(slices.Values(edits), text.Edit.Compare) {
		parts, isSecret := []text.Edit{whole}, p.Secrets.Covers(whole.Span)
		if isSecret {
			parts = whole.Shrink()
		}
		for _, edit := range parts {
			if p.holdsSecret(edit.With) || isSecret && strings.ContainsFunc(edit.With, isAlphanumeric) {
				return nil
			}
			start, end := edit.File.StoredOffset(edit.Start), edit.File.StoredOffset(edit.End)
			if last := len(spelt) - 1; last >= 0 && spelt[last].File == edit.File.Path && spelt[last].End == start {
				spelt[last].End, spelt[last].Text = end, spelt[last].Text+edit.With
			} else {
				spelt = append(spelt, lint.Edit{File: edit.File.Path, Start: start, End: end, Text: edit.With})
			}
		}
	}
	return spelt
}

// preview returns the lines that the first edit which writes something leads to.
func (p Presenter) preview(edits []text.Edit, changed map[string]*text.File) string {
	shown := edits[max(slices.IndexFunc(edits, func(edit text.Edit) bool { return edit.With != "" }), 0)]
	first := shown.File.Line(shown.File.LineAt(shown.Start))
	if p.Secrets.Covers(shown.WholeLines()) || first.End-first.Start > maxLine {
		return ""
	}
	file, end := changed[shown.File.Path], shown.Result(edits).End
	start := end - len(strings.TrimLeft(shown.With, "\r\n"))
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
		if !strings.HasPrefix(argument.String(), helmcli.Skipped) {
			arguments = append(arguments, p.Secrets.HideSpan(argument))
		}
	}
	return arguments
}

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
