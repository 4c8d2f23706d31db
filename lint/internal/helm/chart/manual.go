package chart

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/schema"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// An owner is the chart or a subchart that has a say in a value, which lies at a path for it.
type owner struct {
	helm.Chart
	prefix string
	path   lint.Path
}

// owners yields the chart, and each subchart on the way to a path.
func (c *Chart) owners(path lint.Path) iter.Seq[owner] {
	return func(yield func(owner) bool) {
		for o := (owner{c.Chart, c.Name(), path}); yield(o) && len(o.path) > 0; {
			uses, name := subchartUses(o.Chart), o.path[0].Key
			i := slices.IndexFunc(uses, func(use subchartUse) bool { return cmp.Or(use.Alias, use.chart.Name()) == name })
			if i < 0 {
				return
			}
			o = owner{uses[i].chart, o.prefix + "/charts/" + name, o.path[1:]}
		}
	}
}

// InSchema reports whether the schema of the chart, or of a subchart on the way, names the key at a path.
func (c *Chart) InSchema(path lint.Path) bool {
	for o := range c.owners(path) {
		if len(o.path) > 0 && o.Schema() != nil && c.Schemas.Compile(o.Schema(), schema.Current).Names(o.path) {
			return true
		}
	}
	return false
}

// An Entry is what a chart tells of one key.
type Entry struct {
	schema.Description
	Default    any
	HasDefault bool
	// DefaultAt is the line of a values.yaml that has the default. Its file is named as templates are.
	DefaultAt templates.Site
}

// Describe returns what the defaults, their comments and the schemas say of a path.
func (c *Chart) Describe(path lint.Path) (e Entry) {
	// Any item of a list is described by the first.
	path = slices.Clone(path)
	for i := range path {
		path[i].Index = 0
	}
	e.Default, e.HasDefault = path.In(c.Defaults)
	var comment string
	for o := range c.owners(path) {
		if o.Schema() != nil {
			c.Schemas.Compile(o.Schema(), schema.Current).Describe(o.path, &e.Description)
		}
		file := c.valuesFile(o)
		if line := file.lineOf(o.path); line > 0 {
			e.DefaultAt = cmp.Or(e.DefaultAt, templates.Site{File: file.File, Line: line})
			comment = cmp.Or(comment, file.commentOn(line))
		}
		comment = cmp.Or(file.parameters[o.path.String()], comment)
	}
	e.Text = cmp.Or(comment, e.Text)
	if e.Default != nil && len(e.Shapes) == 0 {
		e.Shapes = []lint.Shape{lint.ShapeOf(e.Default)}
	}
	e.Keys = slices.Compact(slices.Sorted(slices.Values(append(e.Keys, c.Keys(path)...))))
	return e
}

// A valuesFile is a chart's values.yaml with its comments.
type valuesFile struct {
	*templates.File
	top *yamlpos.Node
	// parameters holds the comments that name their key, which may stand anywhere.
	parameters map[string]string
}

// parameter matches "## @param image.tag Image tag", as Bitnami writes it.
var parameter = regexp.MustCompile(`(?m)^ *#+ @param (\S+) +(?:\[[^\]]*\] *)?(.*?)\r?$`)

func (c *Chart) valuesFile(o owner) *valuesFile {
	file, _ := c.valuesFiles.Get(o.prefix, func() (*valuesFile, error) {
		f := &valuesFile{File: templates.NewFile(o.prefix+"/values.yaml", ""), parameters: map[string]string{}}
		if decoded, err := text.Decode(f.Path, o.ValuesFile()); err == nil {
			f.File = templates.NewFile(f.Path, decoded.Content)
		}
		if documents, _ := yamlpos.Parse(f.Text()); len(documents) > 0 { // Helm has read it.
			f.top = documents[0]
		}
		for _, match := range parameter.FindAllStringSubmatch(f.Content, -1) {
			f.parameters[match[1]] = match[2]
		}
		return f, nil
	})
	return file
}

// lineOf returns that of a key, or 0.
func (f *valuesFile) lineOf(path lint.Path) (line int) {
	node := f.top
	for _, step := range path {
		if entry := node.Entry(step.Key); entry != nil {
			node, line = entry.Value, f.LineAt(entry.Start)
		} else if items := node.List(); step.IsIndex && len(items) > 0 {
			node, line = items[0], f.LineAt(items[0].Start)
		} else {
			return 0
		}
	}
	return line
}

const maxCommentLines = 15

var trailingComment = regexp.MustCompile(`^[^"'#]*(?:"[^"]*"|'[^']*')?\s+#+ *(.*)`)

// commentOn returns the comment above a line, or else the one at its end.
func (f *valuesFile) commentOn(line int) string {
	own := f.Line(line).String()
	margin := own[:len(own)-len(strings.TrimLeft(own, " "))]
	var lines []string
	for n := line - 1; n > 0 && len(lines) < maxCommentLines && strings.HasPrefix(f.Line(n).String(), margin+"#"); n-- {
		// For helm-docs, "# --" starts the comment. What is above it is an example for the key before.
		comment := strings.TrimLeft(f.Line(n).String()[len(margin):], "#")
		content, isFirst := strings.CutPrefix(strings.TrimPrefix(comment, " "), "-- ")
		if !strings.HasPrefix(content, "@") {
			lines = slices.Insert(lines, 0, content)
		}
		if isFirst {
			break
		}
	}
	if match := trailingComment.FindStringSubmatch(own); match != nil && len(lines) == 0 {
		return match[1]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
