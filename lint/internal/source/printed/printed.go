// Package printed reads the Applications and HelmReleases that a release
// prints, as an app of apps does. Each part of them is tied to where the user
// wrote it: a line of the template, or one of the release's values.
package printed

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/render"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// An Output is what a release hands to a GitOps tool.
type Output struct {
	// Parts can each be read alone. An object of Argo CD is one.
	// All objects of Flux are another, since they name each other.
	Parts []Part
	// Secrets are those among the release's values, which may reach the
	// documents under other names.
	Secrets []text.Text
	// OwnKeys holds the places of the passed keys that the release's templates
	// also name, so that they have a use even if no child reads them.
	OwnKeys map[text.Span]bool
	// IsPartial says that some of the release's values are not known, so that
	// the real documents may differ.
	IsPartial bool

	// written holds the chart's values.yaml with the overrides on top.
	written *values.Merged
}

// A Part is some of the documents of an [Output]. It is safe for concurrent use.
type Part func() []*manifest.Value

// KeyAt returns the path among the release's values of what is written at a place, or nil.
func (o *Output) KeyAt(at text.Span) lint.Path {
	if o.written == nil || at.File == nil {
		return nil
	}
	return o.written.KeyAt(at.File.Path, at.Start)
}

// A reader ties the output of one release to the user's text.
type reader struct {
	*evaluate.Evaluation
	snapshot *workspace.Snapshot
	output   *Output
	// written is that of the output, and all holds its values.
	written *values.Merged
	all     []*lint.Override

	// resembling and words hold the results of findResembling and wordsAt.
	resembling map[run][]match
	words      map[*lint.Override][]string
	mutex      sync.Mutex
}

// Skim returns what an evaluation deploys in turn, with all of it placed at the release. That is
// enough to tell which files its releases read, and takes a fraction of the time of Read.
func Skim(e *evaluate.Evaluation, snapshot *workspace.Snapshot) *Output {
	if e.Output == nil || len(e.Output.ForDeployer()) == 0 {
		return &Output{}
	}
	output := &Output{IsPartial: e.Merged.HasUnknown()}
	if len(e.Spec.Layers) == 0 {
		output = newReader(e, snapshot).output
	}
	output.Parts = partsOf(e.Output, func(d *render.Document) text.Text { return text.Computed(d.Content, e.Spec.At) })
	return output
}

// Read is Skim with each part tied to where it is written, once that part is asked for. The
// snapshot is the one that the chart was loaded from.
func Read(e *evaluate.Evaluation, snapshot *workspace.Snapshot) *Output {
	if e.Output == nil || len(e.Output.ForDeployer()) == 0 {
		return &Output{}
	}
	var names []string
	for _, d := range e.Output.ForDeployer() {
		names = append(names, d.Template)
	}
	r, outputs := newReader(e, snapshot), map[string]*rendered{}
	for name, pieces := range e.Renderer().Pieces(e.Output, slices.Compact(names)) {
		outputs[name] = newRendered(pieces)
	}
	r.output.Parts = partsOf(e.Output, func(d *render.Document) text.Text { return r.locate(d, outputs[d.Template]) })
	return r.output
}

func partsOf(result *render.Result, textOf func(*render.Document) text.Text) (parts []Part) {
	add := func(documents ...*render.Document) {
		parts = append(parts, sync.OnceValue(func() (all []*manifest.Value) {
			for _, d := range documents {
				// Helm has parsed it. One that is over a limit deploys nothing here.
				parsed, _ := manifest.Parse(textOf(d))
				all = append(all, parsed...)
			}
			return all
		}))
	}
	var others []*render.Document
	for _, d := range result.ForDeployer() {
		if strings.HasPrefix(d.Kind(), "Application") {
			add(d)
		} else {
			others = append(others, d)
		}
	}
	add(others...)
	return parts
}

func newReader(e *evaluate.Evaluation, snapshot *workspace.Snapshot) *reader {
	layers := e.Spec.Layers
	if defaults, err := snapshot.Read(path.Join(e.Spec.Chart.Path, "values.yaml")); err == nil && e.Spec.Chart.Path != "" {
		// A fix never changes a chart.
		layers = slices.Concat([]values.Layer{{Syntax: lint.YAML, Text: text.ReadOnly(defaults.Text())}}, layers)
	}
	r := &reader{
		Evaluation: e, snapshot: snapshot, written: values.Merge(layers), resembling: map[run][]match{},
		words: map[*lint.Override][]string{},
	}
	if r.all = slices.Collect(r.written.Root.All()); len(r.all) > 0 {
		r.all = append(r.all, r.written.Root)
	}
	r.output = &Output{
		written: r.written, Secrets: r.written.Secrets, OwnKeys: map[text.Span]bool{},
		IsPartial: r.written.HasUnknown() || r.lacksValues(),
	}
	return r
}

// lacksValues reports whether a guess has only the chart's defaults, and needs more. That holds
// if the chart passes on all its values, or reads a blank one without a test or a default.
func (r *reader) lacksValues() bool {
	if !r.Spec.Guessed || len(r.Spec.Layers) > 0 {
		return false
	}
	used := r.Chart.Usage().Exact()
	isBlank := func(path lint.Path, value any) bool {
		isUnset := value == nil || value == "" || values.IsPlaceholder(value)
		return isUnset && !path.HasIndex() && !used.Has(path, usage.Tested|usage.Defaulted)
	}
	return used.ReadsAll() ||
		slices.ContainsFunc(r.all, func(o *lint.Override) bool { return isBlank(o.Path, o.Value) }) ||
		slices.ContainsFunc(used.Reads(r.Chart.Defaults), func(read usage.Read) bool {
			return isBlank(read.Path, read.Value)
		})
}

// A rendered is the output of one template.
type rendered struct {
	text.File
	pieces []templates.Piece
	// starts holds the offset of each piece.
	starts []int
}

func newRendered(pieces []templates.Piece) *rendered {
	o := &rendered{File: text.File{Content: templates.TextOf(pieces)}, pieces: pieces}
	start := 0
	for _, piece := range pieces {
		o.starts, start = append(o.starts, start), start+len(piece.Text)
	}
	return o
}

// locate returns the content of a document with the origin of each part.
func (r *reader) locate(d *render.Document, o *rendered) text.Text {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	start := o.Line(d.FirstLine).Start
	start += strings.Index(o.Content[start:], d.Content)
	next, _ := slices.BinarySearch(o.starts, start+1)
	first := next - 1
	var parts []text.Text
	for i := first; i < len(o.pieces) && o.starts[i] < start+len(d.Content); i++ {
		// One action may print several documents, and each is traced alone.
		piece, from := o.pieces[i], max(start, o.starts[i])
		piece.Text = o.Content[from:min(o.starts[i]+len(piece.Text), start+len(d.Content))]
		if piece.IsAction {
			_, column := o.Position(from)
			parts = append(parts, r.passed(action{Piece: piece, at: r.placeOf(piece), indent: column - 1, object: d.Name()}))
		} else {
			parts = append(parts, r.literal(piece, from-o.starts[i]))
		}
	}
	return text.Concat(parts...)
}

// stored returns the user's file for a template, or nil if the chart is not theirs to edit.
func (r *reader) stored(template *templates.File) *text.File {
	if template == nil || r.Spec.Chart.Path == "" {
		return nil
	}
	file, err := r.snapshot.Read(r.Chart.StoredAt(template.Path))
	if err != nil || file.Content != template.Content {
		return nil
	}
	return file
}

// placeOf returns where an action is written, or else the release.
func (r *reader) placeOf(piece templates.Piece) text.Place {
	file := r.stored(piece.File)
	if file == nil {
		return r.Spec.At
	}
	rest := file.Span(piece.Start, file.Line(piece.Line).End)
	if length := strings.Index(rest.String(), "}}"); length >= 0 {
		rest.End = rest.Start + length + len("}}")
	}
	return text.Place{Span: rest}
}

// literal ties a line of a template's own text to it, from an offset within that line.
func (r *reader) literal(piece templates.Piece, offset int) text.Text {
	// The white space at its end belongs to the next line, which may have been indented anew.
	own := strings.TrimRight(piece.Text, " \t\r\n")
	file, start := r.stored(piece.File), piece.Start+offset
	switch {
	case own == "":
		return text.Plain(piece.Text)
	case file == nil || !strings.HasPrefix(file.Content[min(start, len(file.Content)):], own):
		return text.Computed(piece.Text, r.placeOf(piece))
	}
	return text.Concat(text.ReadOnly(file.Span(start, start+len(own)).Text()), text.Plain(piece.Text[len(own):]))
}

// signs are words of which each Application and HelmRelease has one, each with what
// has to follow it. In the schema of a CRD, repoURL has no value.
var signs = map[string]*regexp.Regexp{
	"repoURL":                 regexp.MustCompile(`^["']?[ \t]*[:=][ \t]*\S`),
	"helm.toolkit.fluxcd.io/": regexp.MustCompile(`^v`),
}

// Mentions reports whether values or a template may lead to an Application or a
// HelmRelease. It spares all other releases a render before they are selected.
func Mentions(content string) bool {
	for sign, follows := range signs {
		for before, after, found := strings.Cut(content, sign); found; before, after, found = strings.Cut(after, sign) {
			isComment := strings.HasPrefix(strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]), "#")
			if !isComment && follows.MatchString(after) {
				return true
			}
		}
	}
	return false
}

// ChartMentions is [Mentions] for the templates and defaults in a chart's folder.
func ChartMentions(snapshot *workspace.Snapshot, folder string) bool {
	for content := range chart.Texts(snapshot, folder) {
		if Mentions(content) {
			return true
		}
	}
	return false
}
