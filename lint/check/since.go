package check

import (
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
	rule     rule.Name
	severity lint.Severity
	// what is the key, or else the message, and text the first line of what is marked.
	what, text string
}

// position matches what a move changes in a key or a message: an index, a line, or a file's name.
var position = regexp.MustCompile(`\[\d+\]|:\d+|line \d+`)

func (r *run) fingerprint(p problem.Problem) fingerprint {
	f := fingerprint{rule: p.Rule, severity: r.inspector.Severity(p), what: p.Key.String()}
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

// A tally counts problems, since a second one of the same sort is new.
type tally map[fingerprint]int

func (r *run) tally(problems []problem.Problem) tally {
	counts := tally{}
	for _, p := range problems {
		counts[r.fingerprint(p)]++
	}
	return counts
}

func (t tally) take(f fingerprint) bool {
	t[f]--
	return t[f] >= 0 && f.rule.CanBeSilenced()
}

// markOld marks the problems of a changed release that it had before.
func (r *run) markOld(report *inspect.Report, earlier []problem.Problem) {
	known := r.tally(earlier)
	for i, p := range report.Problems {
		// A change that nothing could check must not pass for a clean one.
		keepsUnchecked := !report.Checked && (p.Rule == rule.NotChecked || p.Rule == rule.ChartUnavailable || r.inspector.Severity(p) == lint.Error)
		report.Problems[i].IsOld = known.take(r.fingerprint(p)) && !keepsUnchecked
	}
}

// dropOld takes out the problems that are not new, and counts the errors and warnings among them.
func (r *run) dropOld(o *outcome) {
	o.problems = slices.DeleteFunc(o.problems, func(p *problem.Problem) bool {
		isOld := p.IsOld || p.Rule == rule.UnusedIgnore && r.wasWritten(p)
		if isOld && p.Severity != lint.Info {
			o.old++
		}
		return isOld
	})
}

// wasWritten reports whether the text of a problem was in its file before the change.
func (r *run) wasWritten(p *problem.Problem) bool {
	file, err := r.past.snapshot.Read(p.At.File.Path)
	return err == nil && strings.Contains(file.Content, p.At.String())
}
