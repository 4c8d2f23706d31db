package argocd

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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
	// failure is the first of a template or a generator. Nothing runs after it.
	failure *problem.Problem
}

func newRenderer(spec *manifest.Value) renderer {
	// Any other option would make text/template panic.
	options := slices.DeleteFunc(spec.Get("goTemplateOptions").Strings(), func(option string) bool {
		return option != "missingkey=error" && option != "missingkey=zero"
	})
	language := &gotemplate.Language{Funcs: functions}
	return renderer{goTemplate: spec.Get("goTemplate").IsTrue(), options: options, language: language}
}

func (r *renderer) fail(why *problem.Problem) { r.failure = cmp.Or(r.failure, why) }

// value renders each string and key on its own, so a string stays a string.
func (r *renderer) value(template, given *manifest.Value) *manifest.Value {
	return template.Fill("{{", func(scalar *manifest.Value) *manifest.Value {
		s, content := scalar.String(), r.text(scalar.Text(), given)
		// The template gets the blame if it makes a string of a parameter, or adds text after one.
		continues := strings.HasPrefix(s, "{{") && strings.Index(s, "}}") < len(s)-len("}}") && !strings.Contains(s, "\n")
		if continues || manifest.LooksTyped(content.String()) || content.Place().File == nil {
			return manifest.String(content).At(scalar.Place())
		}
		return manifest.String(content)
	})
}

// plainTag matches a {{name}} outside goTemplate. One that names no parameter stays as it is.
var plainTag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

func (r *renderer) text(template text.Text, given *manifest.Value) text.Text {
	switch {
	case r.failure != nil, template.String() == "":
		return text.Text{}
	case r.goTemplate:
		return r.execute(template, given)
	}
	return template.Replace(plainTag, func(tag text.Range) text.Text {
		name := template.String()[tag.Start+len("{{") : tag.End-len("}}")]
		if value := given.Get(strings.TrimSpace(name)); value != nil {
			return gotemplate.Inserted(value.String(), template.Locate(tag), value)
		} else if given.IsOpen() {
			return text.Unknown(template.Locate(tag))
		}
		return template.Slice(tag.Start, tag.End)
	}).Compact()
}

func (r *renderer) execute(source text.Text, given *manifest.Value) text.Text {
	run := &gotemplate.Run{Language: r.language, Options: r.options}
	pieces, failure := run.Execute(source, run.Data(given, (*manifest.Value).Data, given.IsOpen()))
	if run.IsDoubtful {
		r.doubt = source.Place()
	}
	if failure != nil {
		failure.IsDoubtful = failure.IsDoubtful || given.IsOpen()
		r.fail(failure.Problem("the ApplicationSet"))
	}
	return gotemplate.Join(pieces)
}
