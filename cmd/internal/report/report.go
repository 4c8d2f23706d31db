// Package report prints findings, traces and rules, in one format a file.
package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A Report is the outcome of a run, and how to show it.
type Report struct {
	check.Result
	// OnlyNew says that the run is about a change.
	OnlyNew bool
	// FixesPending says that the findings are those that would remain after
	// fixes which were shown but not written.
	FixesPending bool

	// Strict makes warnings fail the run, and also that nothing was rendered.
	Strict bool
	// Verbose includes findings of severity info. JSON always has them.
	Verbose bool
	Color   display.Color

	// Version is helmvet's.
	Version    string
	Repository Repository
}

// A Format is one way to print a Report.
type Format struct {
	Name  string
	Print func(*bytes.Buffer, *Report)
}

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{
		{"text", printText},
		{"compact", printCompact},
		{"json", printJSON},
		{"github", printGitHub},
		{"gitlab", printGitLab},
		{"sarif", printSARIF},
		{"junit", printJUnit},
	}
}

// Print writes the report in the format of some name.
func (r *Report) Print(to io.Writer, name string) error {
	var out bytes.Buffer
	Formats()[slices.IndexFunc(Formats(), func(f Format) bool { return f.Name == name })].Print(&out, r)
	_, err := out.WriteTo(to)
	return err
}

// Fails reports whether the run fails.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, r.failsOn) || r.Strict && r.renderedNothing()
}

// renderedNothing is false for files that have nothing to do with Helm, which a hook passes too.
func (r *Report) renderedNothing() bool {
	return r.Checked+r.Removed == 0 && r.Unchecked+len(r.Findings) > 0
}

func (r *Report) failsOn(f lint.Finding) bool {
	return f.Severity == lint.Error || r.Strict && f.Severity == lint.Warning
}

func (r *Report) count(severity lint.Severity) int {
	n := 0
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// shown returns the findings that a person asked to see.
func (r *Report) shown() []lint.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f lint.Finding) bool {
		return f.Severity == lint.Info && !r.Verbose
	})
}

func bySeverity(a, b lint.Finding) int { return a.Severity.Rank() - b.Severity.Rank() }

// place spells a location as file:line:column, with the flag in place of the
// file for an argument. It returns "" for nowhere.
func place(l lint.Location) string {
	if l == (lint.Location{}) {
		return ""
	}
	name := cmp.Or(l.File, l.Flag, "<command line>")
	return fmt.Sprintf("%s:%d:%d", display.Line(name), max(l.Line, 1), max(l.Column, 1))
}

// placeOf is place for a finding, which may have only a template, or nothing.
func placeOf(f lint.Finding) string {
	if f.Location == (lint.Location{}) && f.Template != nil {
		return place(lint.Location{File: f.Template.File, Line: f.Template.Line})
	}
	if operand := operandOf(f); operand != "" {
		return operand + ":1:1"
	}
	return cmp.Or(place(f.Location), "helmvet")
}

// operandOf returns the operand, such as a chart, that a finding concerns as a
// whole, or "". A line, a column and an underline would add nothing to it.
func operandOf(f lint.Finding) string {
	if !f.Location.IsArgument() || f.Location.Flag != "" || f.Excerpt.Before+f.Excerpt.After != "" {
		return ""
	}
	return shorten(f.Excerpt.Marked)
}

// A Repository places findings for CI services, which want a file for each,
// named from the top of the repository.
type Repository struct {
	// Folder leads from the top to the working folder.
	Folder string
	// CommandFile stands in for the command line, and for nowhere. It is named
	// from the top.
	CommandFile string
}

// Path names a file from the top, given its name from the working folder.
func (r Repository) Path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return path.Join(r.Folder, file)
}

// locate returns a location that has a file and a line.
func (r Repository) locate(l lint.Location) lint.Location {
	if l.File == "" {
		return lint.Location{File: cmp.Or(r.CommandFile, r.Path(".")), Line: 1}
	}
	l.File, l.Line = r.Path(l.File), max(l.Line, 1)
	return l
}

// fingerprints tells findings apart in a way that survives moved lines and
// reworded messages, so that a service does not take old findings for new.
func (r Repository) fingerprints(findings []lint.Finding) []string {
	seen := map[string]int{}
	return convert(findings, func(f lint.Finding) string {
		identity := fmt.Sprintf("%q %q %q", f.Rule, r.locate(f.Location).File, f.Key)
		seen[identity]++
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %d", identity, seen[identity])))
	})
}
