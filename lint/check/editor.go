package check

import (
	"context"
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/editor"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

type (
	// A Cursor is a place in a file that is being edited. Its text is in [Options.Unsaved].
	Cursor = editor.Cursor
	// A Completion is a key or a value that may stand at a cursor.
	Completion = editor.Completion
	// A Manual is what a chart tells of one key.
	Manual = editor.Manual
	// A Description is the manual of a key, and the lines of the chart that it comes from.
	Description = editor.Description
	// A ChartLine is a line in a file of a chart.
	ChartLine = editor.ChartLine
)

// Complete returns what may be written at a cursor. It runs no template, unless a chart prints the release.
func (s *Session) Complete(ctx context.Context, options Options, at Cursor) ([]Completion, error) {
	return guided(ctx, s, options, at, (*editor.Guide).Complete)
}

// Describe returns what the chart tells of the key at a cursor, or nil if there is none.
func (s *Session) Describe(ctx context.Context, options Options, at Cursor) (*Description, error) {
	return guided(ctx, s, options, at, (*editor.Guide).Describe)
}

// guided asks the session's guide, which is made anew for another file or revision.
func guided[T any](
	ctx context.Context, s *Session, options Options, at Cursor, ask func(*editor.Guide, Cursor, *text.File) (T, error),
) (none T, err error) {
	s.guiding.Lock()
	defer s.guiding.Unlock()
	file, err := text.Decode(at.File, options.Unsaved[at.File])
	if err != nil {
		return none, fmt.Errorf("%s: %w", at.File, err)
	}
	if s.guide == nil || s.cursor.File != at.File || s.cursor.Revision != at.Revision {
		r, err := s.newRun(ctx, options)
		if err != nil {
			return none, err
		}
		s.cursor, s.guide = at, &editor.Guide{Snapshot: r.snapshot, Search: r.search, Load: r.charts.load}
	}
	s.guide.Search.Tasks.Reuse(ctx, options.Progress, options.Abandon)
	return ask(s.guide, at, file)
}

// showInTemplates repeats each error and warning at its line of a template, if that is being edited.
// Which of a value and a template is wrong, only the user knows.
func (r *run) showInTemplates(o *outcome, result *Result) *Result {
	for _, f := range result.Findings {
		if len(r.Unsaved) == 0 || f.Template == nil || f.Template.Line == 0 || f.Severity == lint.Info {
			continue
		}
		for _, found := range o.Selection.Releases {
			loaded, err := r.charts.load(found.Chart, found.Helm())
			if err != nil {
				continue
			}
			file := r.snapshot.Overlay()[r.snapshot.OwnPath(loaded.StoredAt(f.Template.File))]
			if file == nil || file.Path == f.Location.File || file.Line(f.Template.Line).String() != f.Template.Text {
				continue
			}
			shown := o.presenter().Finding(problem.Problem{At: text.Place{Span: file.Line(f.Template.Line)}})
			f.Related = []lint.Related{{Message: "or else the mistake is here", Key: f.Key, Location: f.Location}}
			f.Location, f.Excerpt = shown.Location, shown.Excerpt
			result.Findings = append(result.Findings, f)
			break
		}
	}
	return result
}
