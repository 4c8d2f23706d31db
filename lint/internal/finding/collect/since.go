package collect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A fingerprint is equal for a problem before and after its line moves or its file is renamed.
type fingerprint struct {
	rule rule.Name
	// what is the key, or else the message, and text the first line of what is marked.
	what, text string
}

// position matches what a move changes in a key or a message: an index, a line, or a file's name.
var position = regexp.MustCompile(`\[\d+\]|:\d+|line \d+`)

func fingerprintOf(p problem.Problem) fingerprint {
	f := fingerprint{rule: p.Rule, what: cmp.Or(p.Key.String(), p.Message)}
	if file := p.At.File; file != nil {
		f.text, _, _ = strings.Cut(p.At.String(), "\n")
		f.text, f.what = strings.TrimSpace(f.text), strings.ReplaceAll(f.what, file.Path, "")
	}
	f.what = position.ReplaceAllString(f.what, "")
	return f
}

// A Tally holds the problems before a change, since a second one of the same sort is new.
type Tally struct {
	inspector *inspect.Inspector
	// ranks holds the rank of each one's severity, as the user saw it then.
	ranks map[fingerprint][]int
}

// NewTally counts the problems that an earlier inspector has found, for a later one.
func NewTally(earlier, later *inspect.Inspector, problems []problem.Problem) Tally {
	t := Tally{later, map[fingerprint][]int{}}
	for _, p := range problems {
		t.ranks[fingerprintOf(p)] = append(t.ranks[fingerprintOf(p)], rankOf(earlier, p))
	}
	return t
}

// rankOf returns that of a problem's severity after comments and the configuration. It is -1 for one that they silence.
func rankOf(inspector *inspect.Inspector, p problem.Problem) int {
	if p.At.File != nil && slices.ContainsFunc(ignoresIn(p.At.File), func(c *ignore) bool { return c.covers(p) }) {
		return -1
	}
	return configured(inspector, p).Rank()
}

// Take reports whether a problem was there before and no milder, and strikes it off.
func (t Tally) Take(p problem.Problem) bool {
	f, own := fingerprintOf(p), rankOf(t.inspector, p)
	i := slices.IndexFunc(t.ranks[f], func(rank int) bool { return rank >= own })
	if i >= 0 {
		t.ranks[f] = slices.Delete(t.ranks[f], i, i+1)
	}
	return i >= 0 && f.rule.CanBeSilenced()
}

// MarkOld marks the problems that a release had before. If it has a change that could not
// be compared, the reasons count as new: such a change must not pass for a clean one.
func (t Tally) MarkOld(report *inspect.Report, isUncompared bool) {
	for i, p := range report.Problems {
		isError := t.inspector.Severity(p) == lint.Error
		isReason := isError || p.Rule == rule.NotChecked || p.Rule == rule.ChartUnavailable
		stopsHelm := isError && (p.HelmSays != "" || p.Rule.IsSyntax())
		hidesChange := stopsHelm || isReason && !report.Checked
		report.Problems[i].IsOld = t.Take(p) && (!isUncompared || !hidesChange)
	}
}

// DropOld takes out the problems that are not new, and counts the errors and warnings among them.
func (o *Outcome) DropOld() (count int) {
	wasWritten := func(p *problem.Problem) bool {
		file, err := o.Earlier.Snapshot.Read(p.At.File.Path)
		return err == nil && strings.Contains(file.Content, p.At.String())
	}
	o.Problems = slices.DeleteFunc(o.Problems, func(p *problem.Problem) bool {
		isOld := p.IsOld || p.Rule == rule.UnusedIgnore && wasWritten(p)
		if isOld && p.Severity != lint.Info {
			count++
		}
		return isOld
	})
	return count
}
