package problem

import (
	"errors"
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// Invalid returns the problem of a file that its deploy tool refuses.
func Invalid(at text.Place, format string, args ...any) *Problem {
	return &Problem{Rule: rule.InvalidManifest, At: at, Message: fmt.Sprintf(format, args...)}
}

// Unchecked returns the problem of a release that cannot be evaluated.
func Unchecked(at text.Place, format string, args ...any) *Problem {
	return &Problem{Rule: rule.NotChecked, At: at, Message: fmt.Sprintf(format, args...)}
}

// Skipped returns the problem of a lesser part that cannot be evaluated.
func Skipped(at text.Place, format string, args ...any) *Problem {
	return &Problem{Rule: rule.NotChecked, Severity: lint.Info, At: at, Message: fmt.Sprintf(format, args...)}
}

// OverLimit returns the problem of input that is too big to check.
func OverLimit(at text.Place, format string, args ...any) *Problem {
	return &Problem{Rule: rule.LimitExceeded, At: at, Message: fmt.Sprintf(format, args...)}
}

// Unreadable returns the problem of a file that is named in vain.
func Unreadable(at text.Place, file string, cause error) *Problem {
	p := &Problem{Rule: rule.UnreadableFile, At: at, Message: fmt.Sprintf("%s cannot be read: %v", file, cause)}
	if errors.Is(cause, workspace.ErrTooLarge) {
		p.Rule = rule.LimitExceeded
	}
	return p
}

// WithHelp gives a new problem its help.
func (p *Problem) WithHelp(help string) *Problem {
	p.Help = help
	return p
}

// Doubt lowers the severity of a problem, if there is a reason why it may never be met. An
// error becomes a warning, and what says only that something went unchecked becomes a note.
func (p *Problem) Doubt(why string, severity lint.Severity) {
	switch {
	case why == "" || !p.Rule.CanBeSilenced():
	case p.Rule == rule.NotChecked || p.NeedsFetch:
		p.Severity = lint.Info
	case severity == lint.Error:
		p.Severity = lint.Warning
		p.Related = append(slices.Clip(p.Related), Related{Message: "this is only a warning, since " + why})
	}
}

// WithRelated gives a new problem another place.
func (p *Problem) WithRelated(message string, at text.Place) *Problem {
	p.Related = append(p.Related, Related{Message: message, At: at.Span})
	return p
}
