package manifest

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// Invalid returns the problem of a manifest that the tool refuses.
func Invalid(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.InvalidManifest, At: at, Message: fmt.Sprintf(format, args...)}
}

// Unchecked returns the problem of a release that cannot be evaluated.
func Unchecked(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.NotChecked, At: at, Message: fmt.Sprintf(format, args...)}
}

// Skipped returns the problem of a lesser part that cannot be evaluated.
func Skipped(at text.Place, format string, args ...any) *problem.Problem {
	p := Unchecked(at, format, args...)
	p.Severity = lint.Info
	return p
}

// Unreadable returns the problem of a file that a manifest names in vain.
func Unreadable(at text.Place, file string, cause error) *problem.Problem {
	return &problem.Problem{Rule: rule.UnreadableFile, At: at, Message: fmt.Sprintf("%s cannot be read: %v", file, cause)}
}

// OverLimit returns the problem of input that is too big to check.
func OverLimit(at text.Place, format string, args ...any) *problem.Problem {
	return &problem.Problem{Rule: rule.LimitExceeded, At: at, Message: fmt.Sprintf(format, args...)}
}
