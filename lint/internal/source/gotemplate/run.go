package gotemplate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Limits on one run, the templates that it includes counted in.
const (
	maxOutput = 4 << 20
	maxSteps  = 200_000
	maxDepth  = 100
)

// errRunaway is the cause of a failure that a limit has brought about.
var errRunaway = fmt.Errorf("it takes more than %d steps, makes more than %d MiB or nests more than %d deep", maxSteps, maxOutput>>20, maxDepth)

// A Run executes one template, and those that its functions execute. It is not safe for concurrent use.
type Run struct {
	Language *Language
	Options  []string
	// Funcs replace those of the language.
	Funcs template.FuncMap
	// IsDoubtful says afterwards that something unknown has decided a branch.
	IsDoubtful bool

	trace
	// set holds the templates that can be included, and sources the source of each step.
	set     *template.Template
	sources map[string]located

	steps, size, depth int
	failure            *Error
}

type located struct {
	*step
	source text.Text
}

// A Piece is a part of the output.
type Piece struct {
	Output string
	// Source is the action that has printed it, or else the very text.
	Source   text.Text
	IsAction bool
	// From are values that the action has read, and may have printed.
	From []*manifest.Value
}

// An Error is why a template gives no output.
type Error struct {
	At text.Place
	// Cause is the error of text/template without its position, or errRunaway.
	Cause        error
	isUnparsable bool
	// IsDoubtful says that it may come of something that is known only at deploy time.
	IsDoubtful bool
	// Missing is the key that a map lacks, if that is the cause, and Near holds the keys that it has.
	Missing string
	Near    []string
}

func (f *Error) Error() string { return f.Cause.Error() }

// Problem returns the problem of a tool that runs the template, as in "helmfile".
func (f *Error) Problem(tool string) *problem.Problem {
	switch {
	case errors.Is(f.Cause, errRunaway):
		return problem.OverLimit(f.At, "this template was stopped: %v", f)
	case f.isUnparsable:
		return problem.Invalid(f.At, "%s cannot parse this template: %v", tool, f).
			WithHelp("to pass {{ on to the chart, write {{`{{`}}, also in a comment")
	case f.IsDoubtful:
		return problem.Unchecked(f.At, "this template went unchecked, since it fails without what is known only at deploy time")
	}
	return problem.Invalid(f.At, "%s fails to render this: %v", tool, f)
}

// Execute runs a template that can use the defines of some helpers.
func (r *Run) Execute(source text.Text, data any, helpers ...text.Text) ([]Piece, *Error) {
	outer, outerSources := r.set, r.sources
	defer func() { r.set, r.sources = outer, outerSources }()
	r.set = template.New("").Option(r.Options...).Funcs(template.FuncMap{traceFunc: r.begin})
	r.sources = map[string]located{}
	for i, own := range append(helpers[:len(helpers):len(helpers)], source) {
		c, err := r.Language.compile(own.String())
		if err != nil {
			return nil, r.fail(&Error{At: placeOfLine(own, err), Cause: withoutPosition(err), isUnparsable: true})
		}
		r.add(c, own, i == len(helpers))
	}
	return r.Include("", data)
}

func (r *Run) add(c *compiled, source text.Text, withBody bool) {
	used, all := template.FuncMap{}, r.Language.Funcs()
	for name := range c.calls {
		if function := cmp.Or(r.Funcs[name], all[name]); function != nil {
			used[name] = r.watch(function)
		}
	}
	r.set.Funcs(used)
	for name, s := range c.steps {
		r.sources[name] = located{s, source}
	}
	for name, tree := range c.trees {
		if name != "" || withBody {
			_, _ = r.set.AddParseTree(name, tree) // It returns no error.
		}
	}
}

// Include runs a define of the template that is being executed.
func (r *Run) Include(name string, data any) ([]Piece, *Error) {
	outer := r.action
	defer func() { r.action, r.depth = outer, r.depth-1 }()
	err, w := errRunaway, &recorder{Run: r}
	if r.depth++; r.depth <= maxDepth {
		r.action = action{}
		err = r.set.ExecuteTemplate(w, name, data)
	}
	if r.settle(); err == nil {
		return w.pieces, nil
	}
	f := &Error{Cause: withoutPosition(err), IsDoubtful: r.IsDoubtful || r.action.isTainted}
	if r.action.step == nil {
		r.action = outer
	}
	if r.action.step != nil {
		f.At = r.ActionPlace()
	}
	if match := missingKey.FindStringSubmatch(err.Error()); match != nil {
		f.Missing, f.Near = match[1], r.action.near
	}
	return nil, r.fail(f)
}

// fail keeps the innermost failure, which those around it only repeat.
func (r *Run) fail(f *Error) *Error {
	r.failure = cmp.Or(r.failure, f)
	return r.failure
}

var (
	missingKey = regexp.MustCompile(`(?:map has no entry for|no value exists for) key "([^"]*)"`)
	position   = regexp.MustCompile(`^template: [^:]*:(\d+)(?::\d+)?: (?:executing "[^"]*" )?`)
)

func withoutPosition(err error) error {
	if errors.Is(err, errRunaway) {
		return errRunaway
	}
	return errors.New(position.ReplaceAllString(err.Error(), ""))
}

// placeOfLine returns the line that a syntax error names.
func placeOfLine(source text.Text, err error) text.Place {
	match := position.FindStringSubmatch(err.Error())
	if match == nil || !strings.Contains(source.String(), "\n") {
		return source.Place()
	}
	line, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
	return source.Locate((&text.File{Content: source.String()}).Line(line).Range)
}

// A recorder collects the output of one template.
type recorder struct {
	*Run
	pieces []Piece
}

func (w *recorder) Write(output []byte) (int, error) {
	if w.size += len(output); w.size > maxOutput {
		return 0, errRunaway
	}
	a := w.action
	p := Piece{Output: string(output), Source: a.source.Slice(a.Start, a.End), IsAction: !a.isText, From: a.from}
	if a.isTainted && !strings.Contains(p.Output, text.StandIn) {
		// What nindent has put before it keeps the lines apart.
		p.Output = p.Output[:len(p.Output)-len(strings.TrimLeft(p.Output, " \n"))] + text.StandIn
	}
	if p.Output != "" {
		w.pieces = append(w.pieces, p)
	}
	return len(output), nil
}
