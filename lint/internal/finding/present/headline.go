package present

import (
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// maxWritten is the length past which a message names its fix, and does not spell it.
const maxWritten = 120

// whatToWrite returns a clause with a finding's fix, since some formats show only the message.
func (p Presenter) whatToWrite(f lint.Finding, from problem.Fix) string {
	if strings.HasSuffix(f.Message, "?") || strings.Contains(f.Message, "; write ") {
		return ""
	}
	verb, written := "write", ""
	switch word, isWord := strings.CutPrefix(f.Fix.Title, "Write "); {
	case isWord && !strings.Contains(word, " "):
		written = word
	case f.Fix.Arguments != nil:
		written = asArguments(f.Fix.Arguments.With, f.Location.Flag)
	case f.Fix.Preview != "":
		verb, written = p.writtenInFile(from.Edits)
	}
	isHeading := strings.TrimRight(written, ":|{[") != written
	if written == "" || isHeading || len(written) > maxWritten || strings.Contains(written, secret.Mask) {
		return "; " + p.Text(from.Advice())
	}
	return "; " + verb + " " + written
}

// asArguments spells words for a shell, after the flag that they belong to.
func asArguments(words []string, flag string) string {
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") && flag != "" {
		words = slices.Concat([]string{flag}, words)
	}
	needsQuotes := func(char rune) bool { return !isAlphanumeric(char) && !strings.ContainsRune("_-+=.,/:@%", char) }
	var spelt []string
	for _, word := range words {
		if strings.ContainsFunc(word, unicode.IsControl) {
			return ""
		}
		if strings.ContainsFunc(word, needsQuotes) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		spelt = append(spelt, word)
	}
	return strings.Join(spelt, " ")
}

func isAlphanumeric(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }

// writtenInFile returns the line that some edits add or change, or "" if there are several.
func (p Presenter) writtenInFile(edits []text.Edit) (verb, written string) {
	changed, _ := text.Apply(edits) // They were applied when the fix was tried.
	file := edits[0].File
	if len(changed) > 1 {
		return "", ""
	}
	first, last := slices.MinFunc(edits, text.Edit.Compare), slices.MaxFunc(edits, text.Edit.Compare)
	around := file.Span(first.Start, last.End).WholeLines()
	after := changed[file.Path].Content
	old, lines := linesOf(around.String()), linesOf(after[around.Start:around.End+len(after)-len(file.Content)])
	added := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(old, line) })
	switch {
	case len(added) != 1 || p.Secrets.Covers(around):
		return "", ""
	case len(lines) < len(old) && len(lines) > 1:
		return "", "" // Lines that move mean nothing without their indentation.
	case len(lines) == len(old)+1:
		return "add", p.Text(added[0])
	case len(lines) == 1 && len(old) == 1:
		// The dash and the comma belong to the list that it stands in.
		return "write", p.Text(strings.TrimSuffix(strings.TrimPrefix(changedWords(old[0], lines[0]), "- "), ","))
	}
	return "write", p.Text(added[0])
}

// linesOf returns those with content, without their indentation.
func linesOf(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// shortLine is the length up to which a changed line is given whole.
const shortLine = 50

// changedWords returns the part of a line that has changed, from the start of its
// flag or attribute. A comment or a continuation at the end is left out.
func changedWords(old, line string) string {
	before, words := strings.Split(old, " "), strings.Split(line, " ")
	start, end := 0, len(words)
	for start < min(len(before), len(words))-1 && before[start] == words[start] {
		start++
	}
	for end > start+1 && len(words)-end < len(before)-start && before[len(before)-1-(len(words)-end)] == words[end-1] {
		end--
	}
	if len(line) <= shortLine {
		rest, _, _ := strings.Cut(strings.Join(words[end:], " "), "#")
		return strings.TrimSpace(strings.Join(words[:end], " ") + " " + strings.TrimSuffix(rest, `\`))
	}
	leadsIn := func(word string) bool {
		return word == "=" || strings.HasPrefix(word, "--set") || strings.HasSuffix(word, ":")
	}
	for start > 0 && (hasOpenQuote(words[:start]...) || strings.Trim(words[start], "=") == "" || leadsIn(words[start-1])) {
		start--
	}
	for end < len(words) && (hasOpenQuote(words[:end]...) || leadsIn(words[end-1])) {
		end++
	}
	changed := strings.Join(words[start:end], " ")
	if !strings.ContainsAny(changed, "[{") {
		return strings.TrimRight(changed, "]},") // They close what was opened before it.
	}
	return changed
}

func hasOpenQuote(words ...string) bool {
	s := strings.ReplaceAll(strings.Join(words, " "), `\"`, "")
	return strings.Count(s, `"`)%2 == 1 || strings.Count(s, `'`)%2 == 1
}
