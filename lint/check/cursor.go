package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A Cursor is a place in a file that is being edited. Its text is in [Options.Unsaved].
type Cursor struct {
	File         string
	Line, Column int
	// Revision has to be another whenever any other file may have changed. While
	// it stays, a session does not search the repository again.
	Revision int
}

func (c Cursor) offsetIn(file *text.File) int {
	line, column := file.Line(c.Line), 0
	for offset := range line.String() {
		if column++; column >= c.Column {
			return line.Start + offset
		}
	}
	return line.End
}

// A bearing is what a session knows of the releases that read one file.
type bearing struct {
	*run
	at    Cursor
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

// spotAt reads a file in which mark has changed the text at the cursor, as each tool
// would, and returns the first override that pick finds. It returns nil if there is none.
func (s *Session) spotAt(
	ctx context.Context, options Options, at Cursor,
	mark func(content string, offset int) string, pick func(m *values.Merged, file string, offset int) *lint.Override,
) (*spot, error) {
	s.guiding.Lock()
	defer s.guiding.Unlock()
	file, err := text.Decode(at.File, options.Unsaved[at.File])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at.File, err)
	}
	if b := s.bearing; b == nil || b.at.File != at.File || b.at.Revision != at.Revision {
		r, err := s.newRun(ctx, options)
		if err != nil {
			return nil, err
		}
		s.bearing = &bearing{run: r, at: at}
	}
	b, offset := s.bearing, at.offsetIn(file)
	b.tasks.Reuse(ctx, options.progress(), options.Abandon)

	content := mark(file.Content, offset)
	for range maxBrokenLines {
		var found *spot
		var broken []problem.Problem
		if err := b.tasks.Do(task.Task{Name: "read at the cursor", Label: "reading " + at.File}, func() {
			found, broken = b.read(content, func(m *values.Merged, file string) *lint.Override { return pick(m, file, offset) })
		}); err != nil {
			return nil, fmt.Errorf("reading %s %w", at.File, err)
		}
		mended := withoutLines(content, broken, at.Line)
		if found != nil || mended == content {
			return found, ctx.Err()
		}
		content = mended
	}
	return nil, nil
}

// read returns the spot in one state of the file, or else the syntax errors there.
func (b *bearing) read(content string, pick func(*values.Merged, string) *lint.Override) (found *spot, broken []problem.Problem) {
	stored, _ := b.snapshot.Read(b.at.File) // It is among the unsaved ones.
	snapshot, _ := b.snapshot.With([]text.Edit{{Span: stored.Span(0, len(stored.Content)), With: content}})
	units := b.units
	if units == nil {
		b.fleet, units = b.search.Discover(snapshot), []*fleet.Unit{}
		for _, u := range b.fleet.Units {
			if slices.Contains(u.Reads, stored.Path) || slices.ContainsFunc(u.Releases, func(r *fleet.Release) bool { return r.MayTakeValuesFrom(stored.Path) }) {
				units = append(units, u)
			}
		}
	}
	for _, u := range units {
		read := b.fleet.Reread(u, snapshot)
		broken = append(broken, read.Problems...)
		for _, spec := range read.Releases {
			merged := values.Merge(spec.Layers)
			broken = slices.Concat(broken, spec.Problems, merged.Problems)
			if o := pick(merged, stored.Path); o != nil && b.chartOf(spec) != nil {
				b.units = units
				return &spot{b.chartOf(spec), merged, o, snapshot}, nil
			}
		}
	}
	broken = slices.DeleteFunc(broken, func(p problem.Problem) bool {
		return !p.Rule.IsSyntax() || p.At.File == nil || p.At.File.Path != stored.Path
	})
	if len(broken) == 0 && b.tasks.Context.Err() == nil {
		b.units = units
	}
	return nil, broken
}

func (b *bearing) chartOf(spec *release.Spec) *chart.Chart {
	loaded, _ := b.charts.load(spec.Chart, spec.Helm()) // The check says what is wrong with it.
	return loaded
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

// typedAt returns the range of the word at an offset, and whether it is a value.
func typedAt(content string, offset int) (word text.Range, isValue bool) {
	lineStart := strings.LastIndex(content[:offset], "\n") + 1
	word = text.Range{Start: offset - len(wordBefore.FindString(content[lineStart:offset])), End: offset + len(wordAfter.FindString(content[offset:]))}
	return word, strings.HasSuffix(strings.TrimRight(content[lineStart:word.Start], " "), ":")
}

// withCursorWord makes a whole entry of the word at an offset.
func withCursorWord(content string, offset int) string {
	word, isValue := typedAt(content, offset)
	before, after := content[:word.Start], content[word.End:]
	switch rest, below, _ := strings.Cut(after, "\n"); {
	case isValue && strings.HasSuffix(before, ":"):
		return before + " " + cursorWord + after
	case isValue || strings.HasPrefix(rest, ":"):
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
