package argocd

import (
	"errors"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A renderer fills in the templates of one ApplicationSet.
type renderer struct {
	goTemplate bool
	options    []string
	language   *gotemplate.Language
	// doubt, if set, is a template in which something unknown has decided a branch.
	doubt text.Place
}

func newRenderer(spec *manifest.Value) *renderer {
	r := &renderer{goTemplate: spec.Get("goTemplate").IsTrue(), language: &gotemplate.Language{Funcs: functions}}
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
		// The template gets the blame if it makes a string of a parameter, or adds text after one.
		s := scalar.String()
		continues := strings.HasPrefix(s, "{{") && strings.Index(s, "}}") < len(s)-len("}}") && !strings.Contains(s, "\n")
		if continues || manifest.LooksTyped(content.String()) || content.Place().File == nil {
			return manifest.String(content).At(scalar.Place())
		}
		return manifest.String(content)
	})
	return rendered, failure
}

// plainTag matches a {{name}} outside goTemplate. One that names no parameter stays as it is.
var plainTag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

func (r *renderer) text(template text.Text, given *manifest.Value) (text.Text, *problem.Problem) {
	if r.goTemplate {
		return r.execute(template, given)
	}
	filled := template.Replace(plainTag, func(tag text.Range) text.Text {
		name := template.String()[tag.Start+len("{{") : tag.End-len("}}")]
		if value := given.Get(strings.TrimSpace(name)); value != nil {
			return gotemplate.Inserted(value.String(), template.Locate(tag), value)
		} else if isOpen(given) {
			return text.Unknown(template.Locate(tag))
		}
		return template.Slice(tag.Start, tag.End)
	})
	return filled.Compact(), nil
}

func (r *renderer) execute(source text.Text, given *manifest.Value) (text.Text, *problem.Problem) {
	run := &gotemplate.Run{Language: r.language, Options: r.options}
	pieces, failure := run.Execute(source, run.Data(given, (*manifest.Value).Data, isOpen(given)))
	if run.IsDoubtful {
		r.doubt = source.Place()
	}
	switch {
	case failure == nil:
		return gotemplate.Join(pieces), nil
	case failure.Unparsable:
		return text.Text{}, problem.Invalid(failure.At, "the ApplicationSet's template does not parse: %v", failure).
			WithHelp("to pass {{ on to the chart, write {{`{{`}}")
	case errors.Is(failure.Cause, gotemplate.ErrRunaway):
		return text.Text{}, problem.OverLimit(source.Place(), "this template was stopped: %v", failure)
	case failure.IsDoubtful || isOpen(given):
		return text.Text{}, problem.Unchecked(failure.At, "these Applications went unchecked, since the template fails without what is known only at deploy time")
	}
	return text.Text{}, problem.Invalid(failure.At, "the ApplicationSet's template fails: %v", failure)
}
