// Package problem holds a finding in the making: it still has byte ranges in
// place of lines, secrets in clear, and fixes that nobody has tried.
package problem

import (
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// A Problem becomes a [lint.Finding], whose fields explain most of these.
type Problem struct {
	Rule rule.Name
	// Severity is empty for that of the rule.
	Severity lint.Severity
	Message  string
	Help     string
	Key      lint.Path
	At       text.Place
	Related  []Related
	Template *lint.TemplateLine
	HelmSays string
	// Fixes are candidates, best first. The driver offers the first one that
	// makes the problem go away without causing another.
	Fixes []Fix
}

// Related is another place with a part in a problem.
type Related struct {
	Message string
	Key     lint.Path
	At      text.Span
}

// A Fix is a change to the user's text.
type Fix struct {
	Title string
	Safe  bool
	Edits []text.Edit
}

// Advice returns the title as a problem's Help, for a fix that cannot be given as edits.
func (f Fix) Advice() string { return strings.ToLower(f.Title[:1]) + f.Title[1:] }

// FixIn returns a fix that replaces a range of t, or none if the source of t
// cannot spell it.
func FixIn(t text.Text, r text.Range, with, title string, safe bool) []Fix {
	edits, ok := t.Edit(r, with)
	if !ok {
		return nil
	}
	return []Fix{{Title: title, Safe: safe, Edits: edits}}
}
