// Package problem holds a finding in the making: it still has byte ranges in
// place of lines, secrets in clear, and fixes that nobody has tried.
package problem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Problem becomes a [lint.Finding], whose fields explain most of these.
type Problem struct {
	Rule rule.Name
	// Severity is empty for that of the rule.
	Severity lint.Severity
	Message  string
	Help     string
	// Fallback is the help for a problem that ends up with no fix.
	Fallback string
	IfShared *lint.Sharing
	Unless   []lint.Path
	Key      lint.Path
	At       text.Place
	Related  []Related
	Template *lint.TemplateLine
	HelmSays string
	// Fixes are candidates, best first. Package fix leaves the first one that
	// makes the problem go away without causing another.
	Fixes []Fix

	// OwnWords is the length of the start of Message that is known to repeat no
	// secret. What follows it is Helm's. It is 0 where nothing is known.
	OwnWords int
	// IsOnText says that At is the very text that is wrong, whichever keys lead to it.
	IsOnText bool
	// Cause, if not empty, is equal for problems in several places that one
	// action ends, such as fetching a chart. They are shown as one finding.
	Cause string
	// NeedsFetch says that downloading a chart would end it.
	NeedsFetch bool

	// IsOld says that it was there before the change which the run is about.
	IsOld bool
	// Releases names the releases that have the problem, once all are checked.
	Releases []string
	// Foreign is a file outside the repository that any of the above may quote.
	Foreign string
}

// An Identity is equal for the same problem in two releases.
type Identity struct {
	Rule  rule.Name
	File  string
	Start int
	// What is the key, or else the message. It is empty where the place tells all.
	What string
}

// Identity returns the problem's identity.
func (p Problem) Identity() Identity {
	id := Identity{Rule: p.Rule, Start: p.At.Start, What: cmp.Or(p.Key.String(), p.Message)}
	if p.IsOnText {
		id.What = ""
	}
	if p.At.File != nil {
		id.File = p.At.File.Path
	}
	return id
}

// A Kind is equal for a problem before and after an edit moves its text.
type Kind struct {
	Rule rule.Name
	Key  string
}

// Kind returns the problem's kind.
func (p Problem) Kind() Kind { return Kind{p.Rule, p.Key.String()} }

// BlameSlip moves a problem to the expression that has put its text in the wrong place, if there is one.
func (p *Problem) BlameSlip() {
	stop, found := p.At.SlipOf(text.Misplaces)
	if !found || p.Severity == lint.Info {
		return
	}
	cause := stop.Message + ", so "
	p.Related = append(p.Related, Related{Message: "this is in the wrong place", Key: p.Key, At: p.At.Span})
	p.At, p.IsOnText, p.Cause, p.Message = text.Place{Span: stop.Span}, true, "", cause+p.Message
	if p.OwnWords > 0 {
		p.OwnWords += len(cause)
	}
	fix := Fix{Title: stop.Slip.Title, Safe: true, Edits: stop.Slip.Edits}
	if p.Help, p.Fallback, p.Fixes = "", fix.Advice(), nil; fix.Edits != nil {
		p.Fixes = []Fix{fix}
	}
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
	// Changes are what the edits are meant to do to the values.
	Changes []lint.Change
	// Suggested says that a rule has asked for the Changes, and for no others.
	Suggested bool
}

// IsRepair reports whether the fix is for text that a parser or a deploy tool
// misreads. That may hide other mistakes, or values of earlier layers.
func (f Fix) IsRepair() bool { return !f.Suggested }

// OnlyAdds reports whether the fix leaves every override as it is, and sets others.
func (f Fix) OnlyAdds() bool {
	alters := func(change lint.Change) bool { return change.Override != nil && !change.Keeps }
	return f.Suggested && !slices.ContainsFunc(f.Changes, alters)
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
