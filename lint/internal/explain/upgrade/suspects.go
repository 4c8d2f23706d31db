package upgrade

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// suspects returns those of some overrides that the new chart can read, and that
// may have lost their effect all the same. Each then takes a render to tell.
//
// A value that was printed is still at work unless it has gone from some field.
// One that was not, such as a switch, is unless the lines that read it have changed.
func (c *Comparison) suspects(read []*lint.Override) []*lint.Override {
	var gone strings.Builder
	isChanged := false
	changed := c.differencesFrom(c.before.output.Get)
	for _, old := range c.before.output.Without(c.after.output) {
		changed = append(changed, object.Difference{Old: old, Before: old.Manifest()})
	}
	for _, d := range changed {
		for _, l := range linesIn(nil, d.Before) {
			gone.WriteString(l.text + "\n")
		}
		isChanged = isChanged || !isVersionLabel(d)
	}
	if !isChanged {
		return nil
	}
	return slices.DeleteFunc(read, func(o *lint.Override) bool {
		was, _ := o.Path.In(c.before.values)
		if !helm.Equal(was, o.Value) && slices.ContainsFunc(tellingTexts(o.Value), c.after.result.Prints) {
			return true
		}
		texts := tellingTexts(was)
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(gone.String(), text) }) {
			return false
		}
		return slices.ContainsFunc(texts, c.before.result.Prints) || c.isReadAlike(o.Path)
	})
}

// tellingTexts returns those in a value that are too long to be in an output by chance.
func tellingTexts(value any) (texts []string) {
	for _, l := range linesIn(nil, value) {
		if len(l.text) > len("false") {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// isReadAlike reports whether both charts read a path with the same lines, and no switch keeps the new one from them.
func (c *Comparison) isReadAlike(path lint.Path) bool {
	return slices.Equal(c.before.linesReading(path), c.after.linesReading(path)) && c.after.Usage(path).Needs == nil
}

func (s *side) linesReading(path lint.Path) (lines []string) {
	for _, site := range s.chart.Usage().Exact().Sites(path) {
		lines = append(lines, strings.TrimSpace(site.File.Line(site.Line).String()))
	}
	return distinct(lines)
}
