package editor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Manual is what a chart tells of one key.
type Manual struct {
	Key     string
	Comment string
	// Shapes are those that it may have, if that is known.
	Shapes []lint.Shape
	// Default is one line of JSON, with secrets masked. It is empty if there is none.
	Default string
}

// A Completion is a key or a value that may stand at a cursor.
type Completion struct {
	// Text is in YAML, and replaces the word from Column up to EndColumn of the cursor's line.
	Text              string
	Column, EndColumn int
	// Manual is nil for a value.
	Manual *Manual
}

// Complete returns what may be written at a cursor. It runs no template, unless a chart prints the release.
func (g *Guide) Complete(at Cursor, file *text.File) (completions []Completion, err error) {
	content, offset := file.Content, at.OffsetIn(file)
	head := wordBefore.FindString(content[strings.LastIndex(content[:offset], "\n")+1 : offset])
	tail := wordAfter.FindString(content[offset:])
	before, after := content[:offset-len(head)], content[offset+len(tail):]
	start, end := at.Column-utf8.RuneCountInString(head), at.Column+utf8.RuneCountInString(tail)
	var beforeValue, afterKey string
	if strings.HasSuffix(before, ":") {
		beforeValue = " "
	} else if !strings.HasPrefix(after, ":") {
		afterKey = ": "
	}
	found, err := g.spotAt(at, withCursorWord(before, after), func(m *values.Merged, _ string) *lint.Override {
		for o := range m.Root.All() {
			if o.Path.Last().Key == cursorWord || o.Value == cursorWord {
				return o
			}
		}
		return nil
	})
	if found == nil {
		return nil, err
	}
	o := found.override
	if o.Path.Last().Key != cursorWord {
		for _, value := range found.choices() {
			completions = append(completions, Completion{beforeValue + value, start, end, nil})
		}
		return completions, nil
	}
	for _, key := range found.chart.Describe(o.Path.Parent()).Keys {
		if path := o.Path.Parent().Key(key); !found.isWrittenBeside(path) {
			manual := found.manualOf(path, found.chart.Describe(path))
			completions = append(completions, Completion{values.FlowYAML(key) + afterKey, start, end, manual})
		}
	}
	return completions, nil
}

func (s *spot) isWrittenBeside(path lint.Path) bool {
	for o := values.Find(s.merged.Root, path); o != nil; o = o.Earlier {
		if s.merged.KeyPlace(o).File == s.merged.KeyPlace(s.override).File {
			return true
		}
	}
	return false
}

// choices returns the values that the schema lists, or else those that the chart is seen to expect.
func (s *spot) choices() (spelt []string) {
	path := s.override.Path
	entry := s.chart.Describe(path)
	choices := entry.Choices
	if slices.Contains(entry.Shapes, lint.Boolean) {
		choices = append(choices, true, false)
	}
	if len(entry.Choices) == 0 {
		for _, word := range s.chart.Usage().Exact().Words(path) {
			choices = append(choices, word)
		}
		if lint.ShapeOf(entry.Default).IsScalar() && s.hideDefault(path, entry.Default) == entry.Default {
			choices = append(choices, entry.Default)
		}
	}
	for _, choice := range choices {
		if word := values.FlowYAML(choice); choice != "" && !slices.Contains(spelt, word) {
			spelt = append(spelt, word)
		}
	}
	return spelt
}

// hideDefault masks the secrets in a default. It runs no template, so a string
// counts as one if a line that reads it looks like that of a secret.
func (s *spot) hideDefault(path lint.Path, value any) any {
	secrets := &secret.Set{}
	looksSecret := func(site templates.Site) bool { return secrets.Covers(site.File.Line(site.Line)) }
	isSecret := lint.ShapeOf(value) == lint.String && slices.ContainsFunc(s.chart.Usage().Exact().Sites(path), looksSecret)
	return secrets.HideValue(path, value, isSecret)
}

func (s *spot) manualOf(path lint.Path, entry chart.Entry) *Manual {
	m := &Manual{Key: path.String(), Comment: entry.Text, Shapes: entry.Shapes}
	// A map's entries speak for themselves, and a subchart has thousands.
	if entries, isMap := entry.Default.(map[string]any); entry.HasDefault && (!isMap || len(entries) == 0) {
		m.Default = string(present.Presenter{}.JSON(s.hideDefault(path, entry.Default)))
	}
	return m
}

// A Description is the manual of a key, and the lines of the chart that it comes from.
type Description struct {
	Manual
	// DefaultAt is nil if the chart declares no default.
	DefaultAt *ChartLine
	ReadBy    []ChartLine
}

// A ChartLine is a line in a file of a chart.
type ChartLine struct {
	File string
	Line int
	// Archived is the text of the file, if that is not on the disk as such.
	Archived string
}

// Describe returns what the chart tells of the key at a cursor, or nil if there is none.
func (g *Guide) Describe(at Cursor, file *text.File) (*Description, error) {
	found, err := g.spotAt(at, file.Content, func(m *values.Merged, name string) *lint.Override {
		if path := m.KeyAt(name, at.OffsetIn(file)); path != nil {
			return values.Find(m.Root, path)
		}
		return nil
	})
	if found == nil {
		return nil, err
	}
	path := found.override.Path
	entry := found.chart.Describe(path)
	d := &Description{Manual: *found.manualOf(path, entry)}
	lineOf := func(site templates.Site) ChartLine {
		if stored := found.chart.StoredAt(site.File.Path); found.snapshot.Exists(stored) {
			return ChartLine{File: stored, Line: site.Line}
		}
		return ChartLine{site.File.Path, site.Line, site.File.Content}
	}
	if entry.DefaultAt.File != nil {
		d.DefaultAt = new(lineOf(entry.DefaultAt))
	}
	for _, site := range found.chart.Usage().Exact().Sites(path) {
		d.ReadBy = append(d.ReadBy, lineOf(site))
	}
	return d, nil
}
