package upgrade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A mark is one thing that a value does to an output: a line of a field that it
// adds or takes away, or with no address a whole object.
type mark struct {
	object  *object
	at      Address
	text    string
	isAdded bool
	// label is the name that the value has for a program: a flag, a variable or a
	// key of a configuration. It is empty in a field of Kubernetes' own.
	label string
	// isPart says that more follows the value, as a host does a scheme.
	isPart bool
}

// An effect holds the marks of a value. If the value shows in the output, these are the places where it does.
type effect struct {
	marks []mark
	shows bool
	// lost counts the lines that it takes away in doing so.
	lost int
}

// effectOf compares the output that has a value with one that lacks it.
func effectOf(value any, without, with output) effect {
	var all, showing []mark
	for _, d := range differences(without, with) {
		if len(d.at) == 0 {
			all = append(all, mark{object: d.object, isAdded: d.after != nil})
			if d.after != nil {
				showing = append(showing, marksShowing(value, d.object, nil, d.object.manifest())...)
			}
			continue
		}
		for at, text := range scalars(d.at, d.before) {
			all = append(all, mark{object: d.object, at: at, text: text, label: labelOf(at, text)})
		}
		for at, text := range scalars(d.at, d.after) {
			all = append(all, mark{object: d.object, at: at, text: text, isAdded: true, label: labelOf(at, text)})
		}
		showing = append(showing, marksShowing(value, d.object, d.at, d.after)...)
	}
	if len(showing) > 0 {
		return effect{showing, true, len(slices.DeleteFunc(all, func(m mark) bool { return m.isAdded }))}
	}
	return effect{marks: all}
}

func marksShowing(value any, o *object, within Address, field any) (marks []mark) {
	if lint.ShapeOf(value) == lint.Boolean {
		return nil // Whatever a switch turns on may say true as well.
	}
	var own []string
	for _, text := range scalars(nil, value) {
		own = append(own, text)
	}
	for at, text := range scalars(within, field) {
		if i := slices.IndexFunc(own, func(part string) bool { return strings.Contains(text, part) }); i >= 0 {
			before, after, _ := strings.Cut(text, own[i])
			marks = append(marks, mark{o, at, text, true, labelOf(at, before), strings.Trim(after, `"'`) != ""})
		}
	}
	return marks
}

// leadingName matches the name in "--port=80", "port 80" or "port: 80".
var leadingName = regexp.MustCompile(`^[-"' ]*([A-Za-z][\w.-]*)["']?[ =:]`)

// labelOf returns the label of a value that follows some text in a field.
func labelOf(at Address, text string) string {
	var inText string
	if match := leadingName.FindStringSubmatch(text); match != nil {
		inText = match[1]
	}
	switch i := slices.Index(at, Step{Name: "env"}); {
	case i >= 0 && i+1 < len(at) && !at.has("valueFrom"):
		return at[i+1].Name
	case len(at) == 2 && (at[0].Name == "data" || at[0].Name == "stringData"):
		return cmp.Or(inText, at[1].Name)
	case at.has("args") || at.has("command"):
		return inText
	}
	return ""
}

// measure returns the effect of the value at a path of some overrides, which
// render to an output. It reports false if Helm needs that very value.
//
// A value that only repeats the default is compared with another one, and isPinned is true.
func (s *side) measure(overrides map[string]any, with output, path lint.Path) (e effect, isPinned, ok bool) {
	value, _ := path.In(overrides)
	without := s.render(values.Without(overrides, path))
	if without == nil {
		// It is required, or another value is of no use without it.
		without = s.render(values.With(overrides, path, values.Varied(value)))
		return effectIfRendered(value, without, with), false, without != nil
	}
	if e = effectOf(value, without, with); len(e.marks) > 0 {
		return e, false, true
	}
	varied := s.render(values.With(overrides, path, values.Varied(value)))
	return effectIfRendered(value, varied, with), true, varied != nil
}

func effectIfRendered(value any, without, with output) effect {
	if without == nil {
		return effect{}
	}
	return effectOf(value, without, with)
}
