// Package editor tells what a chart knows of the key at a cursor.
//
// It puts a marker word at the cursor, reads the file as its deploy tool would,
// and looks for the word in the merged values. So it needs no code for any one tool.
package editor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A Cursor is a place in a file that is being edited.
type Cursor struct {
	File         string
	Line, Column int
	// Revision has to be another whenever any other file may have changed. While
	// it stays, a session does not search the repository again.
	Revision int
}

// OffsetIn returns the offset of the cursor in its file.
func (c Cursor) OffsetIn(file *text.File) int {
	line, column := file.Line(c.Line), 0
	for offset := range line.String() {
		if column++; column >= c.Column {
			return line.Start + offset
		}
	}
	return line.End
}

// A Guide knows the releases that read one file, while no other file changes. It is not safe for concurrent use.
type Guide struct {
	Snapshot *workspace.Snapshot
	Search   *fleet.Search
	Load     func(release.Chart, helm.Generation) (*chart.Chart, error)

	fleet *fleet.Fleet
	// units is nil until the file has been searched for in a state that parses.
	units []*fleet.Unit
}

// A spot is a key in the values of a release.
type spot struct {
	chart    *chart.Chart
	merged   *values.Merged
	override *lint.Override
	snapshot *workspace.Snapshot
}

// maxBrokenLines is the number of lines that are left out to make a file parse.
const maxBrokenLines = 10

// A picker returns the override at the cursor, given the merge of a release and the path of the edited file, or nil.
type picker func(m *values.Merged, file string) *lint.Override

// spotAt reads the content of the cursor's file as each tool would, and returns the first override that is picked.
// It returns nil if there is none.
func (g *Guide) spotAt(at Cursor, content string, pick picker) (*spot, error) {
	tasks := g.Search.Tasks
	for range maxBrokenLines {
		var found *spot
		var broken []problem.Problem
		reading := task.Task{Name: "read at the cursor", Label: "reading " + at.File}
		if err := tasks.Do(reading, func() { found, broken = g.read(at.File, content, pick) }); err != nil {
			return nil, fmt.Errorf("reading %s %w", at.File, err)
		}
		mended := withoutLines(content, broken, at.Line)
		if found != nil || mended == content {
			return found, tasks.Context.Err()
		}
		content = mended
	}
	return nil, nil
}

// read returns the spot in one state of the file, or else the syntax errors there.
func (g *Guide) read(name, content string, pick picker) (found *spot, broken []problem.Problem) {
	stored, _ := g.Snapshot.Read(name) // It is among the unsaved ones.
	snapshot, _ := g.Snapshot.With([]text.Edit{{Span: stored.Span(0, len(stored.Content)), With: content}})
	units := g.units
	if units == nil {
		g.fleet, units = g.Search.Discover(snapshot), []*fleet.Unit{}
		mayRead := func(r *fleet.Release) bool { return r.MayTakeValuesFrom(stored.Path) }
		g.fleet.Tie(mayRead)
		for _, u := range g.fleet.Units {
			if slices.Contains(u.Reads, stored.Path) || slices.ContainsFunc(u.Releases, mayRead) {
				units = append(units, u)
			}
		}
	}
	for _, u := range units {
		read := g.fleet.Reread(u, snapshot)
		broken = append(broken, read.Problems...)
		for _, spec := range read.Releases {
			merged := values.Merge(spec.Layers)
			broken = slices.Concat(broken, spec.Problems, merged.Problems)
			if o := pick(merged, stored.Path); o != nil {
				// The check says what is wrong with a chart that does not load.
				if loaded, _ := g.Load(spec.Chart, spec.Helm()); loaded != nil {
					g.units = units
					return &spot{loaded, merged, o, snapshot}, nil
				}
			}
		}
	}
	broken = slices.DeleteFunc(broken, func(p problem.Problem) bool {
		return !p.Rule.IsSyntax() || p.At.File == nil || p.At.File.Path != stored.Path
	})
	if len(broken) == 0 && g.Search.Tasks.Context.Err() == nil {
		g.units = units
	}
	return nil, broken
}

// withoutLines makes comments of the lines of some problems, and keeps all offsets.
func withoutLines(content string, broken []problem.Problem, cursorLine int) string {
	file, mended := &text.File{Content: content}, []byte(content)
	for _, p := range broken {
		n := file.LineAt(p.At.Start)
		above := n - 1
		for above > 0 && isBlank(file.Line(above)) {
			above--
		}
		// After a key with no colon, a parser gives up only at the next line.
		if above > 0 && (n == cursorLine || isBlank(file.Line(n)) || loneWord.MatchString(file.Line(above).String())) {
			n = above
		}
		if line := file.Line(n); n != cursorLine && !isBlank(line) {
			start := line.Start + indentOf(line.String())
			copy(mended[start:], strings.Repeat("#", line.End-start))
		}
	}
	return string(mended)
}

func isBlank(line text.Span) bool {
	content := strings.TrimSpace(line.String())
	return content == "" || content[0] == '#'
}

var loneWord = regexp.MustCompile(`^\s*\w[\w./-]*\s*$`)

// cursorWord takes the place of the word that is being typed, and is then looked for in the values.
const cursorWord = "helmvet-cursor"

var (
	wordBefore = regexp.MustCompile(`["']?[\pL\d_./-]*$`)
	wordAfter  = regexp.MustCompile(`^[\pL\d_./-]*["']?`)
)

// withCursorWord makes a whole entry of the word between two texts.
func withCursorWord(before, after string) string {
	switch rest, below, _ := strings.Cut(after, "\n"); {
	case strings.HasSuffix(before, ":"):
		return before + " " + cursorWord + after
	case strings.HasSuffix(strings.TrimRight(before, " "), ":"), strings.HasPrefix(rest, ":"):
		return before + cursorWord + after
	case strings.TrimSpace(rest) == "" && indentOf(below) > len(before)-strings.LastIndex(before, "\n")-1:
		return before + cursorWord + ":" + after
	}
	return before + cursorWord + ": x" + after
}

// indentOf returns that of the first line which holds more than a comment.
func indentOf(lines string) int {
	for line := range strings.Lines(lines) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return len(line) - len(strings.TrimLeft(line, " "))
		}
	}
	return 0
}
