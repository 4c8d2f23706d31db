package blame

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// maxExcerpt is the number of rendered lines shown from the guilty one on.
const maxExcerpt = 3

// locate adds the template line to a verdict: where the guilty value is used,
// or for a fault of the chart the innermost line at fault.
func (t *trial) locate(v *Verdict) {
	// A general helper such as "render this value" tells less than its caller.
	namesValue := func(site templates.Site) bool {
		path := v.Missing
		if v.Culprit != nil {
			path = v.Culprit.Path
		}
		source := site.File.Line(site.Line).String()
		return slices.ContainsFunc(path[max(len(path)-3, 0):], func(step lint.Step) bool {
			isNamed := strings.Contains(source, "."+step.Key+" ") || strings.Contains(source, "$"+step.Key+" ")
			return !step.IsIndex && isNamed
		})
	}

	var site templates.Site
	switch f := t.evidence.Find(t.failure); {
	case f == nil:
	case f.Stage == lint.Schema && (v.Culprit != nil || v.Missing != nil):
		v.Template = nil
	case f.Stage == lint.Rendering:
		v.AsksCluster = (v.Culprit == nil || v.Refused) && t.asksCluster()
		for _, frame := range t.frames {
			isFound := site.File != nil && f.Engine.InTpl && namesValue(site)
			if inner := t.siteOf(frame); inner.File != nil && !isFound {
				site = inner
			}
		}
	case f.Document != nil:
		if f.Stage > lint.Parsing {
			f = t.restoreContext(f)
		}
		first, last := t.guiltyLines(v, f)
		site = t.Renderer.Locate(t.least.Values(), t.scope, f.Template, t.evidence.Files[f.Template], first, namesValue)
		v.Template.Rendered = excerpt(t.evidence, f, first, last)
	}
	v.placeAt(site)
}

// placeAt sets the template line, if that is known.
func (v *Verdict) placeAt(site templates.Site) {
	if site.File != nil {
		v.Template.File, v.Template.Line = site.File.Path, site.Line
		v.Template.Text = site.File.Line(site.Line).String()
	}
}

// maxContext is the number of values around a suspect that its excerpt is rendered with.
const maxContext = 100

// restoreContext gives back the user's values around the suspects, so that the rendered
// lines are theirs and not the chart's defaults, and returns the failure among those.
func (t *trial) restoreContext(f *render.Failure) *render.Failure {
	var kept []*lint.Override
	for _, o := range t.suspects {
		for o = pieceOf(o); o.Parent != nil && len(t.Base.Pieces(o.Parent)) <= maxContext; {
			o = o.Parent
		}
		kept = append(kept, o)
	}
	if result := t.probe(t.Base.Only(kept)); result.Find(f) != nil {
		t.least, t.evidence = t.Base.Only(kept), result
	}
	return t.evidence.Find(f)
}

func outputLine(result *render.Result, f *render.Failure, line int) string {
	return (&text.File{Content: result.Files[f.Template]}).Line(line).String()
}

// guiltyLines returns the lines of output that the culprit prints nearest to
// the failure. A parser gives up at or after them.
func (t *trial) guiltyLines(v *Verdict, f *render.Failure) (first, last int) {
	at := f.Line()
	if v.Culprit == nil || f.Stage > lint.Decoding {
		return at, at
	}
	output := strings.Split(t.evidence.Files[f.Template], "\n")
	if f.Stage == lint.Decoding {
		// A key with nothing after it is followed by the value.
		if at < len(output) && strings.HasSuffix(strings.TrimSpace(output[at-1]), ":") && !f.Absent {
			for at++; at < len(output) && strings.TrimSpace(output[at-1]) == ""; {
				at++
			}
		}
		return at, at
	}
	cured := t.cured
	if cured == nil {
		cured = t.probe(t.least.Without(v.Culprit))
	}
	innocent := strings.Split(cured.Files[f.Template], "\n")
	isGuilty := func(line int) bool {
		return line >= f.Document.FirstLine && line <= len(output) && !slices.Contains(innocent, output[line-1])
	}
	first = at
	for first >= f.Document.FirstLine && !isGuilty(first) {
		first--
	}
	if first < f.Document.FirstLine {
		return at, at
	}
	for last = first; isGuilty(last + 1); {
		last++
	}
	for isGuilty(first - 1) {
		first--
	}
	return first, last
}

// excerpt returns the guilty lines, after the last line with content before them.
func excerpt(result *render.Result, f *render.Failure, first, last int) []string {
	var lines []string
	for before := first - 1; before >= f.Document.FirstLine && lines == nil; before-- {
		if line := outputLine(result, f, before); strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	for line := first; line <= min(last, first+maxExcerpt-1); line++ {
		lines = append(lines, outputLine(result, f, line))
	}
	return lines
}
