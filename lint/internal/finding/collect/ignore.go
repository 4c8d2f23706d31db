package collect

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

var ignoreComment = regexp.MustCompile(`(?:^|\s)(?:#|//)[ \t]*(helmvet:[ \t]*ignore\b[ \t]*([\w,-]*))`)

// An ignore is one rule in a helmvet:ignore comment.
type ignore struct {
	at   text.Span
	rule string
	// lines are its own, and the next that holds more than such a comment.
	lines []int
	used  bool
}

func ignoresIn(file *text.File) []*ignore {
	if !strings.Contains(file.Content, "helmvet:") {
		return nil
	}
	var found, waiting []*ignore
	for n := 1; n <= file.LineAt(len(file.Content)); n++ {
		line := file.Line(n)
		match := ignoreComment.FindStringSubmatchIndex(line.String())
		var here []*ignore
		if match != nil {
			for rule := range strings.SplitSeq(line.String()[match[4]:match[5]], ",") {
				here = append(here, &ignore{at: file.Span(line.Start+match[2], line.Start+match[3]), rule: rule, lines: []int{n}})
			}
		}
		found = append(found, here...)
		if match != nil && strings.TrimSpace(line.String()[:match[0]]) == "" {
			waiting = append(waiting, here...)
			continue
		}
		for _, comment := range waiting {
			comment.lines = append(comment.lines, n)
		}
		waiting = here
	}
	return found
}

func (c *ignore) covers(p problem.Problem) bool {
	return c.rule == p.Rule.String() && slices.Contains(c.lines, p.At.File.LineAt(p.At.Start))
}

// wording returns the comment with its reason, and the key of each line that it covers. It stays when those lines move.
func (c *ignore) wording() string {
	file := c.at.File
	parts := []string{c.rule + file.Span(c.at.Start, file.Line(c.lines[0]).End).String()}
	for _, n := range c.lines {
		key, _, _ := strings.Cut(strings.NewReplacer("=", ":", "#", ":").Replace(file.Line(n).String()), ":")
		parts = append(parts, strings.TrimSpace(key))
	}
	return strings.Join(parts, "\n")
}

// Comments returns the wording of the ignore comments in some files, sorted.
func Comments(snapshot *workspace.Snapshot, files []string) (all []string) {
	for _, name := range files {
		if file, err := snapshot.Read(name); err == nil {
			for _, comment := range ignoresIn(file) {
				all = append(all, comment.wording())
			}
		}
	}
	slices.Sort(all)
	return all
}

// isSpent reports whether a comment was there before the change, so that the update which it accepts is an earlier one.
func (o *Outcome) isSpent(comment *ignore) bool {
	if o.Earlier == nil || !rule.Named(comment.rule).IsAboutUpgrade() {
		return false
	}
	// The file may have had another name.
	files := []string{comment.at.File.Path}
	if !o.Earlier.Snapshot.Exists(files[0]) {
		files = slices.DeleteFunc(slices.Clone(o.Earlier.Files()), o.Snapshot.Exists)
	}
	count := func(all []string) int {
		return len(slices.DeleteFunc(all, func(wording string) bool { return wording != comment.wording() }))
	}
	return count(Comments(o.Earlier.Snapshot, files)) >= count(Comments(o.Snapshot, []string{comment.at.File.Path}))
}

// applyIgnores drops the problems that comments silence, and reports the
// comments that silence nothing.
func (o *Outcome) applyIgnores() {
	byFile := map[string][]*ignore{}
	in := func(file *text.File) []*ignore {
		if _, read := byFile[file.Path]; !read && file.Path != workspace.CommandLine {
			byFile[file.Path] = ignoresIn(file)
		}
		return byFile[file.Path]
	}
	o.Problems = slices.DeleteFunc(o.Problems, func(p *problem.Problem) bool {
		silenced := false
		if p.At.File != nil {
			for _, comment := range in(p.At.File) {
				switch {
				case !comment.covers(*p):
				case o.isSpent(comment):
					p.Related = append(p.Related, problem.Related{
						Message: "this comment accepted an earlier change; edit its reason to accept this one", At: comment.at,
					})
				default:
					comment.used, silenced = true, p.Rule.CanBeSilenced()
				}
			}
		}
		return silenced
	})

	// A comment may be there for a release that was not checked.
	allChecked := map[string]bool{}
	for _, found := range o.Releases {
		report := o.Reports[found]
		for _, path := range found.Reads {
			soFar, seen := allChecked[path]
			allChecked[path] = (soFar || !seen) && report != nil && report.Checked
		}
	}
	for _, path := range slices.Sorted(maps.Keys(allChecked)) {
		isLink := o.Snapshot.OwnPath(path) != path // Its target is among the paths too.
		if !allChecked[path] || !o.Selection.Holds(path) || isLink || o.Snapshot.IsForeign(path) {
			continue
		}
		if file, err := o.Snapshot.Read(path); err == nil {
			for _, comment := range in(file) {
				o.reportUnused(comment)
			}
		}
	}
}

func (o *Outcome) reportUnused(comment *ignore) {
	p := problem.Problem{Rule: rule.UnusedIgnore, At: text.Place{Span: comment.at}}
	switch meant := spelling.Closest(comment.rule, o.RuleNames); {
	case comment.used, rule.Named(comment.rule).IsAboutUpgrade(),
		o.Inspector.Config.IsOff(comment.rule, comment.at.File.Path):
		return
	case slices.Contains(o.RuleNames, comment.rule):
		p.Message, p.Help = fmt.Sprintf("there is no %s finding on this line or the next to ignore", comment.rule), "remove the comment"
	case comment.rule == "":
		p.Message, p.Help = "this comment names no rule", "write helmvet:ignore RULE reason"
	case meant != "":
		p.Message = fmt.Sprintf("there is no rule %s; did you mean %s?", comment.rule, meant)
	default:
		p.Message, p.Help = "there is no rule "+comment.rule, "helmvet rules lists them"
	}
	p.Severity = o.Inspector.Severity(p)
	o.Problems = append(o.Problems, &p)
}
