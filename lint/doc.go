// Package lint is helmvet's vocabulary: the findings that a check returns,
// and what a rule sees of a release.
//
// It depends on the standard library alone. To run a check, use
// [github.com/helmvet/helmvet/lint/check].
package lint
