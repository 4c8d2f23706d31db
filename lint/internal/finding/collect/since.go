package collect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A fingerprint is equal for a problem before and after its line moves or its file is renamed.
type fingerprint struct {
	rule     rule.Name
	severity lint.Severity
	// what is the key, or else the message, and text the first line of what is marked.
	what, text string
}

// position matches what a move changes in a key or a message: an index, a line, or a file's name.
var position = regexp.MustCompile(`\[\d+\]|:\d+|line \d+`)

func (t Tally) fingerprint(p problem.Problem) fingerprint {
	f := fingerprint{rule: p.Rule, severity: t.inspector.Severity(p), what: p.Key.String()}
	if f.what == "" {
		f.what = p.Message
	}
	if file := p.At.File; file != nil {
		f.text, _, _ = strings.Cut(p.At.String(), "\n")
		f.text, f.what = strings.TrimSpace(f.text), strings.ReplaceAll(f.what, file.Path, "")
	}
	f.what = position.ReplaceAllString(f.what, "")
	return f
}

// A Tally counts the problems before a change, since a second one of the same sort is new.
type Tally struct {
	inspector *inspect.Inspector
	counts    map[fingerprint]int
}

// NewTally counts earlier problems.
func NewTally(inspector *inspect.Inspector, earlier []problem.Problem) Tally {
	t := Tally{inspector, map[fingerprint]int{}}
	for _, p := range earlier {
		t.counts[t.fingerprint(p)]++
	}
	return t
}

// Take reports whether a problem was there before, and strikes it off.
func (t Tally) Take(p problem.Problem) bool {
	f := t.fingerprint(p)
	t.counts[f]--
	return t.counts[f] >= 0 && f.rule.CanBeSilenced()
}

// MarkOld marks the problems of a changed release that it had before.
func (t Tally) MarkOld(report *inspect.Report) {
	for i, p := range report.Problems {
		// A change that nothing could check must not pass for a clean one.
		isReason := p.Rule == rule.NotChecked || p.Rule == rule.ChartUnavailable || t.inspector.Severity(p) == lint.Error
		report.Problems[i].IsOld = t.Take(p) && (report.Checked || !isReason)
	}
}

// DropOld takes out the problems that are not new, and counts the errors and warnings among them.
func (o *Outcome) DropOld(earlier *workspace.Snapshot) (count int) {
	wasWritten := func(p *problem.Problem) bool {
		file, err := earlier.Read(p.At.File.Path)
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
