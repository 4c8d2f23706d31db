package upgrade

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// suspects returns those of some overrides that the new chart can read, and that
// may have lost their effect all the same. Each then takes a render to tell.
//
// A value that was printed is still at work unless it has gone from some field.
// One that was not, such as a switch, is unless the lines that read it have changed.
func (c *Comparison) suspects(read []*lint.Override) []*lint.Override {
	var gone strings.Builder
	isChanged := false
	for _, d := range differences(c.before.output, c.after.output) {
		if len(d.at) == 0 && d.before != nil {
			d.before = d.object.manifest()
		}
		for _, line := range scalars(nil, d.before) {
			gone.WriteString(line + "\n")
		}
		isChanged = isChanged || !d.isVersionLabel()
	}
	if !isChanged {
		return nil
	}
	return slices.DeleteFunc(read, func(o *lint.Override) bool {
		was, _ := o.Path.In(c.before.values)
		wasPrinted := false
		for _, text := range scalars(nil, was) {
			if o.Shape() != lint.Boolean && strings.Contains(gone.String(), text) {
				return false
			}
			wasPrinted = wasPrinted || len(text) >= tellingLength && o.Shape() != lint.Boolean && c.before.result.Prints(text)
		}
		return wasPrinted || c.isReadAlike(o.Path)
	})
}

// tellingLength is that of a text which is not in an output by chance.
const tellingLength = 6

// isReadAlike reports whether both charts read a path with the same lines, behind the same switches.
func (c *Comparison) isReadAlike(path lint.Path) bool {
	guards := c.after.chart.Usage().Exact().Guards(path)
	return slices.Equal(c.before.linesReading(path), c.after.linesReading(path)) &&
		slices.EqualFunc(c.before.chart.Usage().Exact().Guards(path), guards, slices.Equal) &&
		!slices.ContainsFunc(guards, func(guard lint.Path) bool {
			was, _ := guard.In(c.before.chart.Defaults)
			is, _ := guard.In(c.after.chart.Defaults)
			return !helm.Equal(was, is)
		})
}

func (s *side) linesReading(path lint.Path) (lines []string) {
	for _, site := range s.chart.Usage().Exact().Sites(path) {
		lines = append(lines, strings.TrimSpace(site.File.Line(site.Line).String()))
	}
	return distinct(lines)
}
