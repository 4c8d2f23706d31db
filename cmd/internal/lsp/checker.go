package lsp

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A checker does the slow work on states, one job at a time.
type checker struct {
	mu sync.Mutex
	// marked holds the URIs that show diagnostics.
	marked map[string]bool
	// lastError keeps a lasting error from being shown at each keystroke.
	lastError string
}

// check publishes a state's findings, unless another change comes first.
func (c *checker) check(conn *jsonrpc2.Conn, s *state) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	var marks []mark
	var failure error
	for _, f := range s.folders {
		if result, err := f.check(s); err != nil {
			failure = err
		} else {
			marks = append(marks, s.marksOf(f, result)...)
		}
	}
	if s.ctx.Err() == nil {
		s.marks.Store(&marks)
		c.publish(conn, s, marks)
		c.showError(conn, failure)
	}
}

// publish sends the diagnostics of each file that is open, has some, or had some.
func (c *checker) publish(conn *jsonrpc2.Conn, s *state, marks []mark) {
	files := map[string]publishDiagnosticsParams{}
	for uri := range c.marked {
		files[uri] = publishDiagnosticsParams{uri, nil, []diagnostic{}}
	}
	for _, d := range s.open {
		files[d.uri] = publishDiagnosticsParams{d.uri, d.version, []diagnostic{}}
	}
	c.marked = map[string]bool{}
	for _, m := range marks {
		d := m.document
		files[d.uri] = publishDiagnosticsParams{d.uri, d.version, append(files[d.uri].Diagnostics, m.diagnostic)}
		c.marked[d.uri] = true
	}
	for _, uri := range slices.Sorted(maps.Keys(files)) {
		// This fails only with the connection, which ends the server.
		_ = conn.Notify(context.Background(), "textDocument/publishDiagnostics", files[uri])
	}
}

func (c *checker) showError(conn *jsonrpc2.Conn, err error) {
	message := ""
	if err != nil {
		message = "helmvet: " + display.Line(err.Error())
	}
	if message != "" && message != c.lastError {
		_ = conn.Notify(context.Background(), "window/showMessage", showMessageParams{severityError, message})
	}
	c.lastError = message
}

// A mark is a finding in the protocol's terms.
type mark struct {
	document   *document
	diagnostic diagnostic
	fix        *codeAction
}

func (s *state) marksOf(in *folder, result *check.Result) []mark {
	severities := map[lint.Severity]int{lint.Error: severityError, lint.Warning: severityWarning, lint.Info: severityHint}
	documentOf := s.documents(in)
	var marks []mark
	for _, name := range result.UnreadValues {
		d := documentOf(name)
		marks = append(marks, mark{document: d, diagnostic: diagnostic{
			Range: d.span(lint.Location{Line: 1, Column: 1, EndLine: 1, EndColumn: math.MaxInt}), Severity: severityHint,
			Code: "not-checked", Source: "helmvet",
			Message: "no release reads this file, so it goes unchecked; if it holds values, name its chart with a comment such as # helmvet:chart ../charts/web",
		}})
	}
	for _, f := range result.Findings {
		if isForGood(f) {
			continue
		}
		// A finding without a file shows at the top of an open one.
		m := mark{document: documentOf(cmp.Or(f.Location.File, s.toCheck(in)[0]))}
		m.diagnostic = diagnostic{
			Severity: severities[f.Severity], Code: f.Rule, Source: "helmvet",
			Message: report.Explain(f, result.Checked+result.Unchecked > 1),
		}
		if f.Location.File != "" {
			m.diagnostic.Range = m.document.span(f.Location)
		}
		for _, related := range f.Related {
			if related.Location.File != "" {
				d := documentOf(related.Location.File)
				at := location{d.uri, d.span(related.Location)}
				m.diagnostic.Related = append(m.diagnostic.Related, relatedInformation{at, display.Line(related.Message)})
			}
		}
		if f.Fix != nil && len(f.Fix.Edits) > 0 {
			m.fix = newCodeAction(f.Fix, m.diagnostic, documentOf)
		}
		marks = append(marks, m)
	}
	return marks
}

// isForGood reports whether a finding only notes a value that no edit will make known.
func isForGood(f lint.Finding) bool {
	return f.Rule == "not-checked" && f.Severity == lint.Info && (f.Key != "" || strings.Contains(f.Message, "deploy time"))
}

func newCodeAction(fix *lint.Fix, fixes diagnostic, documentOf func(string) *document) *codeAction {
	action := &codeAction{
		Title: display.Line(fix.Title), Kind: "quickfix", Diagnostics: []diagnostic{fixes},
		IsPreferred: fix.Safe, Edit: workspaceEdit{map[string][]textEdit{}},
	}
	if !fix.Safe {
		action.Title += " (a guess)"
	}
	for _, edit := range fix.Edits {
		d := documentOf(edit.File)
		at := span{d.positionAt(edit.Start), d.positionAt(edit.End)}
		action.Edit.Changes[d.uri] = append(action.Edit.Changes[d.uri], textEdit{at, edit.Text})
	}
	return action
}

// codeActions returns the fixes on some lines of a file. There are none while
// the check runs, and an editor asks again when it gets the findings.
func (s *state) codeActions(path string, lines span) []codeAction {
	actions := []codeAction{}
	for _, m := range *cmp.Or(s.marks.Load(), &[]mark{}) {
		at := m.diagnostic.Range
		if m.fix != nil && m.document == s.open[path] && at.Start.Line <= lines.End.Line && lines.Start.Line <= at.End.Line {
			actions = append(actions, *m.fix)
		}
	}
	return actions
}
