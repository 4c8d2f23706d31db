package argocd

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/once"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// A renderer fills in the templates of one ApplicationSet. It is safe for concurrent use.
type renderer struct {
	goTemplate bool
	options    []string
	compiled   once.Map[string, *goTemplate, error]
}

func newRenderer(spec *manifest.Value) *renderer {
	r := &renderer{goTemplate: spec.Get("goTemplate").IsTrue()}
	for _, option := range spec.Get("goTemplateOptions").Items() {
		// Any other option would make text/template panic.
		switch option.String() {
		case "missingkey=error", "missingkey=zero", "missingkey=invalid", "missingkey=default":
			r.options = append(r.options, option.String())
		}
	}
	return r
}

// value renders each string and key on its own, so a string stays a string.
func (r *renderer) value(template, given *manifest.Value) (rendered *manifest.Value, failure *problem.Problem) {
	rendered = template.Rewrite(func(_ lint.Path, scalar *manifest.Value) *manifest.Value {
		if failure != nil || !strings.Contains(scalar.String(), "{{") {
			return scalar
		}
		var content text.Text
		content, failure = r.text(scalar.Text(), given)
		// A parameter is not to blame for becoming a string, nor for what follows it.
		s := scalar.String()
		continues := strings.HasPrefix(s, "{{") && strings.Index(s, "}}") < len(s)-len("}}") && !strings.Contains(s, "\n")
		if continues || manifest.LooksTyped(content.String()) || content.Place().File == nil {
			return manifest.String(content).At(scalar.Place())
		}
		return manifest.String(content)
	})
	return rendered, failure
}

func (r *renderer) text(template text.Text, given *manifest.Value) (text.Text, *problem.Problem) {
	if r.goTemplate {
		return r.execute(template, given)
	}
	// Plain {{name}} tags. One that names no parameter stays as it is.
	var parts []text.Text
	s, done := template.String(), 0
	for next := 0; ; {
		before, rest, opened := strings.Cut(s[next:], "{{")
		name, _, closed := strings.Cut(rest, "}}")
		if !opened || !closed {
			parts = append(parts, template.Slice(done, len(s)))
			return text.Concat(slices.DeleteFunc(parts, func(part text.Text) bool { return part.String() == "" })...), nil
		}
		tag := text.Range{Start: next + len(before), End: next + len(before) + len(name) + len("{{}}")}
		if value := given.Get(strings.TrimSpace(name)); value != nil {
			parts, done = append(parts, template.Slice(done, tag.Start), inserted(value.String(), value, template.Locate(tag))), tag.End
		}
		next = tag.End
	}
}

// inserted returns the output of a tag or an action. If that is a parameter as
// the user wrote it, it is found there.
func inserted(output string, parameter *manifest.Value, use text.Place) text.Text {
	if parameter.String() != output || parameter.Place().File == nil {
		return text.Computed(output, use)
	}
	return parameter.Text().Via(text.Stop{Span: use.Span, Message: "the template puts it here"})
}
