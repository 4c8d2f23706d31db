package upgrade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A mark is one thing that a value does to an output: a line of a field that it
// adds or takes away, or with no address a whole object.
type mark struct {
	object *object.Object
	line
	isAdded bool
	// label is the name that the value has for a program: a flag, a variable or a
	// key of a configuration. It is empty in a field of Kubernetes' own.
	label string
	// lead and tail are what stands right before and after the value: ":" and "/" for the port in an address.
	lead, tail string
}

// An effect holds the marks of a value. If the value shows in the output, these are the places where it does.
type effect struct {
	marks []mark
	shows bool
	// lost counts the lines that it takes away in doing so.
	lost int
}

// effectOf compares the render that has a value with one that lacks it, which is nil if Helm fails.
func (s *side) effectOf(value any, without, with *render.Result) effect {
	if without == nil {
		return effect{}
	}
	var all, showing []mark
	for _, d := range excerpts(s.Diff(without, with, object.ByName)) {
		o := subjectOf(d)
		// A password is random only until it is given.
		if d.Noise == 0 || d.Noise == object.Random && slices.ContainsFunc(linesIn(nil, value), line.isTelling) {
			showing = append(showing, marksShowing(value, o, d.At, d.After)...)
		}
		if d.Noise != 0 {
			continue
		}
		if len(d.At) == 0 {
			all = append(all, mark{object: o, isAdded: d.After != nil})
			continue
		}
		for _, l := range linesIn(d.At, d.Before) {
			all = append(all, mark{object: o, line: l, label: labelOf(l.at, l.text)})
		}
		for _, l := range linesIn(d.At, d.After) {
			all = append(all, mark{object: o, line: l, isAdded: true, label: labelOf(l.at, l.text)})
		}
	}
	if len(showing) > 0 {
		return effect{showing, true, len(slices.DeleteFunc(all, func(m mark) bool { return m.isAdded }))}
	}
	return effect{marks: all}
}

func marksShowing(value any, o *object.Object, within object.Address, field any) (marks []mark) {
	if lint.ShapeOf(value) == lint.Boolean {
		return nil // Whatever a switch turns on may say true as well.
	}
	own := linesIn(nil, value)
	for _, l := range linesIn(within, field) {
		if i := slices.IndexFunc(own, func(part line) bool { return strings.Contains(l.text, part.text) }); i >= 0 {
			before, after, _ := strings.Cut(l.text, own[i].text)
			lead, tail := lastPiece.FindString(strings.TrimRight(before, `"'`)), strings.Trim(after, `"'`)
			marks = append(marks, mark{o, l, true, labelOf(l.at, before), lead, tail[:min(len(tail), 1)]})
		}
	}
	return marks
}

// lastPiece matches a short flag, or what parts the pieces of an address, at the end of a text.
var lastPiece = regexp.MustCompile(`(\B-\w |[:/@])$`)

// leadingName matches the name in "--port=80", "port 80" or "port: 80".
var leadingName = regexp.MustCompile(`^[-"' ]*([A-Za-z][\w.-]*)["']?[ =:]`)

// labelOf returns the label of a value that follows some text in a field.
func labelOf(at object.Address, text string) string {
	var inText string
	if match := leadingName.FindStringSubmatch(text); match != nil {
		inText = match[1]
	}
	switch i := slices.Index(at, object.Step{Name: "env"}); {
	case i >= 0 && i+1 < len(at) && !at.Has("valueFrom"):
		return at[i+1].Name
	case len(at) == 2 && (at[0].Name == "data" || at[0].Name == "stringData"):
		return cmp.Or(inText, at[1].Name)
	case at.Has("args") || at.Has("command"):
		return inText
	}
	return ""
}

// effectAt returns the effect of the value at a path of a setting, which has a
// render. It reports false if Helm needs that very value.
//
// A value that only repeats the default is compared with another one, and isPinned is true.
func (s *side) effectAt(path lint.Path, setting experiment.Setting, with *render.Result) (e effect, isPinned, ok bool) {
	value, _ := path.In(setting.Values())
	// Without it Helm fails if it is required, or if another value is of no use alone.
	without := s.Run(setting.WithoutPath(path))
	if e = s.effectOf(value, without, with); len(e.marks) > 0 {
		return e, false, true
	}
	varied := s.Run(setting.Supplying(path, values.Varied(value)))
	return s.effectOf(value, varied, with), without != nil, varied != nil
}
