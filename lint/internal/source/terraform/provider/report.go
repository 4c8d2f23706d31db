package provider

import (
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// A report collects the problems that some versions of the provider have.
type report struct {
	Versions
	problems []problem.Problem
}

func (r *report) add(p problem.Problem) { r.problems = append(r.problems, p) }

// fix returns the fix that a change makes, or none if it cannot be spelt.
func fix(title string, safe bool, spell func(*config.Change)) []problem.Fix {
	var change config.Change
	spell(&change)
	if edits, ok := change.Edits(); ok {
		return []problem.Fix{{Title: title, Safe: safe, Edits: edits}}
	}
	return nil
}

// selectedHere points at the text that selects the version.
func (v Versions) selectedHere() []problem.Related {
	if v.pin.File == nil {
		return nil
	}
	return []problem.Related{{Message: "the provider's version is selected here", At: v.pin.Span}}
}

// placeOf returns where the value of a key is given, as near to the block as possible.
func placeOf(object *eval.Value, key string) text.Place {
	if attribute := object.Body().Attribute(key); attribute != nil {
		return attribute.Key.Place()
	}
	return object.Get(key).Place()
}
