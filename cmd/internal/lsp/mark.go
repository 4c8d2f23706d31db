package lsp

import (
	"cmp"
	"math"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A mark is a finding in the protocol's terms.
type mark struct {
	document   *document
	diagnostic diagnostic
	fix        *codeAction
}

func (s *state) marksOf(result *check.Result) []mark {
	severities := map[lint.Severity]int{lint.Error: severityError, lint.Warning: severityWarning, lint.Info: severityHint}
	documentOf := s.documents()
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
		// A finding without a file shows at the top of the one being edited.
		m := mark{document: documentOf(cmp.Or(f.Location.File, s.latest))}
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
func (s *state) codeActions(name string, lines span) []codeAction {
	actions, marks := []codeAction{}, s.marks.Load()
	if marks == nil {
		return actions
	}
	for _, m := range *marks {
		at := m.diagnostic.Range
		if m.fix != nil && m.document == s.open[name] && at.Start.Line <= lines.End.Line && lines.Start.Line <= at.End.Line {
			actions = append(actions, *m.fix)
		}
	}
	return actions
}
