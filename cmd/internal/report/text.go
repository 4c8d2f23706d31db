package report

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// How many of the releases that share a finding, and of its other places, are listed.
const (
	maxNamed   = 5
	maxRelated = 10
)

// shortHelp is the width up to which help stands on a finding's first line.
const shortHelp = 60

func printText(out *bytes.Buffer, r *Report) {
	p := page{out, r.Color}
	findings := r.shown()
	missing := slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return !f.NeedsFetch })
	isFolded := len(missing) > 1 && !r.Verbose
	for _, f := range findings {
		if isFolded && f.NeedsFetch {
			continue
		}
		if display.Width(f.Help) <= shortHelp {
			f = withHelp(f)
		}
		fmt.Fprintln(out, headline(f, r.Color))
		if operandOf(f) == "" {
			p.excerpt(f)
		}
		p.details(f, r.hasSeveralReleases())
		fmt.Fprintln(out)
	}
	if isFolded {
		p.missingCharts(missing)
	}
	if len(r.Findings)+r.Checked+r.Unchecked+r.Unchanged+r.Old > 0 {
		fmt.Fprintln(out, r.summary())
	}
}

// missingCharts prints the findings that one download would end as one block.
func (p page) missingCharts(missing []lint.Finding) {
	severity := slices.MaxFunc(missing, bySeverity).Severity
	fmt.Fprintln(p.out, p.color.Paint(styleOf(severity), string(severity)+":"),
		p.color.Paint(display.Bold, fmt.Sprintf("%d charts are not on this machine, so their releases went unchecked", len(missing))))
	for _, f := range missing[:min(len(missing), maxNamed)] {
		what, _, _ := strings.Cut(f.Message, ": ")
		p.note(display.Faint, placeOf(f)+":", shorten(strings.TrimSuffix(what, " is not available")))
	}
	if more := len(missing) - maxNamed; more > 0 {
		p.note(display.Faint, "note:", fmt.Sprintf("and %d more, which --verbose lists", more))
	}
	p.note(display.Blue, "help:", "run helmvet lint --fetch once, or map them to local copies under charts: in .helmvet.yaml")
	fmt.Fprintln(p.out)
}

// Explain returns a finding's message and details, for a medium that shows
// the finding's place by itself.
func Explain(f lint.Finding, nameReleases bool) string {
	p := page{out: new(bytes.Buffer)}
	fmt.Fprintln(p.out, display.Line(f.Message))
	if operand := operandOf(f); operand != "" {
		p.note(display.Faint, "given as", operand)
	} else if f.Location.IsArgument() {
		p.note(display.Faint, "given in", cmp.Or(display.Line(f.Location.Flag), "an argument"))
		p.excerpt(f)
	}
	p.details(f, nameReleases)
	return strings.TrimSuffix(p.out.String(), "\n")
}

// details prints what follows a finding's excerpt.
func (p page) details(f lint.Finding, nameReleases bool) {
	for i, related := range f.Related {
		if i == maxRelated {
			p.note(display.Faint, "note:", fmt.Sprintf("and %d more, which --format json lists", len(f.Related)-i))
			break
		}
		p.note(display.Faint, cmp.Or(place(related.Location), "note")+":", display.Line(related.Message))
	}
	if f.Template != nil {
		p.template(f.Template, liesInTemplate(f))
	}
	if f.HelmSays != "" {
		p.note(display.Faint, "Helm would say:", shortenHelm(f.HelmSays))
	}
	if nameReleases && len(f.Releases) > 0 {
		p.note(display.Faint, "in", nameList(f.Releases))
	}
	if f.Help != "" {
		p.note(display.Blue, "help:", display.Line(f.Help))
	}
	if f.Fix != nil {
		p.fix(f.Fix, f.Location.Flag)
	}
}

// liesInTemplate reports whether a finding is placed on its own template line.
// The names do not tell: Helm's starts with the chart's name, not its folder.
func liesInTemplate(f lint.Finding) bool {
	return f.Location.Line == f.Template.Line && path.Base(f.Location.File) == path.Base(f.Template.File) &&
		f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After == f.Template.Text
}

func (p page) template(t *lint.TemplateLine, alreadyShown bool) {
	verb := "used in"
	if len(t.Rendered) > 0 {
		verb = "printed by"
	}
	if !alreadyShown {
		p.note(display.Faint, verb, templatePlace(*t))
		if t.Text != "" {
			p.code(t.Line, shorten(t.Text))
		}
	}
	if len(t.Rendered) > 0 {
		p.note(display.Faint, "which renders", "")
	}
	for _, line := range t.Rendered {
		p.code(0, shorten(line))
	}
}

func templatePlace(t lint.TemplateLine) string {
	if t.Line == 0 {
		return display.Line(t.File)
	}
	return display.Line(t.File) + ":" + strconv.Itoa(t.Line)
}

// fix shows a fix for a finding, which lies in flag unless that is empty.
func (p page) fix(fix *lint.Fix, flag string) {
	label := "fix, checked by rendering:"
	if !fix.Safe {
		label = "possible fix (a guess that renders):"
	}
	p.note(display.Green, label, display.Line(fix.Title))
	if fix.Arguments != nil {
		words := fix.Arguments.With
		if flag != "" && len(words) > 0 && !strings.HasPrefix(words[0], "-") {
			words = append([]string{flag}, words...)
		}
		// It is there to be copied, so it is never cut.
		p.code(0, display.Line(display.Command(words)))
		return
	}
	for line := range strings.Lines(fix.Preview) {
		p.code(0, shorten(strings.TrimRight(line, "\r\n")))
	}
}

// shortenHelm puts Helm's error on one line and keeps its two ends, which
// name the template and the cause.
func shortenHelm(message string) string {
	line := display.Line(strings.Join(strings.Fields(message), " "))
	// Of a chain of includes, only the innermost says what went wrong.
	if at := strings.LastIndex(line, ": template: "); at >= 0 && display.Width(line) > helmWidth {
		line = "… " + line[at+len(": "):]
	}
	if display.Width(line) <= helmWidth {
		return line
	}
	return display.Head(line, helmWidth/2) + " " + display.Tail(line, helmWidth/2)
}

func nameList(releases []string) string {
	if len(releases) == 1 {
		return "release " + display.Line(releases[0])
	}
	return "releases " + display.Line(someOf(releases))
}

// someOf lists the first few of some names, and counts the others.
func someOf(names []string) string {
	if more := len(names) - maxNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}

func (r *Report) hasSeveralReleases() bool { return r.Checked+r.Unchecked+r.Unchanged > 1 }

func (r *Report) summary() string {
	var counts []string
	var isNew, isChanged string
	if r.OnlyNew {
		isNew, isChanged = "new ", "changed "
	}
	for _, severity := range []lint.Severity{lint.Error, lint.Warning} {
		if n := r.count(severity); n > 0 {
			counts = append(counts, r.Color.Paint(styleOf(severity), display.Count(n, isNew+string(severity))))
		}
	}
	summary := cmp.Or(strings.Join(counts, " and "), "No "+isNew+"errors or warnings")
	switch total := r.Checked + r.Unchecked; {
	case len(counts) == 0 && r.renderedNothing():
		summary = "Nothing was rendered"
	case total > 0:
		summary += " in " + display.Count(total, isChanged+"release")
	case r.OnlyNew && len(counts)+r.Removed == 0:
		summary = "No release has changed"
	}
	if r.FixesPending {
		summary += " after these fixes"
	}
	if r.Unchecked > 0 {
		summary += fmt.Sprintf(", %d not checked", r.Unchecked)
	}
	if r.Removed > 0 {
		summary += "; " + display.Count(r.Removed, "release") + " removed"
	}
	if r.Unchanged > 0 {
		summary += fmt.Sprintf("; %d unchanged", r.Unchanged)
	}
	if r.Old > 0 {
		summary += "; " + display.Count(r.Old, "older finding") + " left out"
	}
	if r.UnreadFiles > 0 {
		summary += "; " + display.Count(r.UnreadFiles, "deploy file") + " not read"
	}
	if n := len(r.KindsWithoutCRD); n > 0 {
		summary += "; no CRD to check " + display.Count(n, "kind")
		if r.Verbose {
			summary += ": " + display.Line(strings.Join(r.KindsWithoutCRD, ", "))
		}
	}
	if slices.ContainsFunc(r.Findings, func(f lint.Finding) bool { return f.NeedsFetch }) {
		summary += "; run once with --fetch to download the missing charts"
	}
	if n := r.count(lint.Info); n > 0 && !r.Verbose {
		summary += r.Color.Paint(display.Faint, " (--verbose shows "+display.Count(n, "note")+")")
	}
	return summary
}

// Lengths, in terminal cells, at which text is cut.
const (
	codeWidth    = 110
	contextWidth = 20 // kept on each side of a mark, however long that is
	helmWidth    = 400
)

// A page is text for people.
type page struct {
	out   *bytes.Buffer
	color display.Color
}

func (p page) note(style display.Style, label, text string) {
	fmt.Fprintln(p.out, strings.TrimRight("  "+p.color.Paint(style, label)+" "+text, " "))
}

// code prints a line beside a gutter, which holds its number unless that is 0.
func (p page) code(number int, line string) {
	gutter := ""
	if number > 0 {
		gutter = strconv.Itoa(number)
	}
	fmt.Fprintln(p.out, strings.TrimRight(p.color.Paint(display.Faint, fmt.Sprintf("%5s │", gutter))+" "+line, " "))
}

// shorten makes a line of users' text fit to print.
func shorten(line string) string { return display.Head(display.Code(line), codeWidth) }

func (p page) excerpt(f lint.Finding) {
	if f.Excerpt == (lint.Excerpt{}) {
		return
	}
	before, marked, after := display.Code(f.Excerpt.Before), display.Code(f.Excerpt.Marked), display.Code(f.Excerpt.After)
	context := func(s string) int { return min(display.Width(s), contextWidth) }
	marked = display.Head(marked, codeWidth-context(before)-context(after))
	before = display.Tail(before, codeWidth-display.Width(marked)-context(after))
	after = display.Head(after, codeWidth-display.Width(before+marked))

	number := f.Location.Line
	if f.Location.IsArgument() {
		number = 0
	}
	p.code(number, before+marked+after)
	underline := strings.Repeat("^", max(display.Width(marked), 1))
	p.code(0, strings.Repeat(" ", display.Width(before))+p.color.Paint(styleOf(f.Severity), underline))
}

// Diff makes a unified diff safe to print. Tabs and line ends stay, so that
// an ordinary diff still applies.
func Diff(diff string, color display.Color) string {
	styles := map[byte]display.Style{'+': display.Green, '-': display.Red, '@': display.Faint}
	var b strings.Builder
	for line := range strings.Lines(Inert(diff)) {
		if style, has := styles[line[0]]; has {
			text := strings.TrimRight(line, "\r\n")
			line = color.Paint(style, text) + line[len(text):]
		}
		b.WriteString(line)
	}
	return b.String()
}
