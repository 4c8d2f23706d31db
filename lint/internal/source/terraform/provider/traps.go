package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// trap reports an entry that deploys, but not as it is written.
func (b *builder) trap(e *entry, at *eval.Value, p problem.Problem) {
	p.Rule, p.Key, p.At = rule.ProviderSilentTrap, e.key(), at.Place()
	b.report.add(p)
}

// hasRevision reports whether set_wo takes effect.
func (b *builder) hasRevision(first *entry) bool {
	revision := b.Arguments.Get("set_wo_revision")
	if b.IsTemplate || b.report.none(attributes) || !revision.IsNull() && revision.String() != "0" {
		return true
	}
	p := problem.Problem{
		Rule: rule.ProviderSilentTrap, Key: first.key(), At: placeOf(b.Arguments, "set_wo"),
		Message: "set_wo is ignored without a set_wo_revision of 1 or more",
		Help:    "add set_wo_revision = 1, and raise it whenever the values change",
	}
	if revision.IsNull() {
		p.Fixes = b.Arguments.Body().Add("set_wo_revision", "1").Fix("Add set_wo_revision", true)
	}
	b.report.add(p)
	// One mistake is one finding: the chart need not also miss these values.
	b.release.AddUnknown(p.At)
	return false
}

// masksSecret reports an entry whose secret the provider replaces with its own mask.
func (b *builder) masksSecret(e *entry) bool {
	name := e.name.String()
	if e.kind != "set_sensitive" || b.IsTemplate || !b.report.all(deploysMask) || !strings.Contains(name, ".") ||
		strings.ContainsAny(name, `[\`) {
		return false
	}
	b.trap(e, e.name, problem.Problem{
		Message: fmt.Sprintf(`%s deploys the text "(sensitive value)" in place of the secret for %s`, b.report.name, name),
		Help:    "upgrade the provider to 3.0.2", Related: b.report.selectedHere(),
	})
	return true
}

var bareComma = regexp.MustCompile(`(^|[^\\])(\\\\)*,`)

// checkList finds the lists that set_list cannot pass on, since it writes them as {a,b}.
func (b *builder) checkList(e *entry) {
	items := e.value.Items()
	if len(items) == 0 {
		b.trap(e, e.value, problem.Problem{
			Message: fmt.Sprintf("set_list makes %s a list of one empty string, not an empty list", e.name),
			Help:    "leave the entry out, or give the empty list in values",
		})
	}
	for _, item := range items {
		// An item in braces, such as JSON, is a mistake in the syntax of the whole entry.
		if t := item.Text(); bareComma.MatchString(t.String()) && !strings.HasPrefix(t.String(), "{") {
			b.trap(e, item, problem.Problem{
				Message: fmt.Sprintf("set_list splits this item of %s at each comma", e.name), Help: `write \\, for a comma within an item, or make each part an item`,
				Fixes: problem.FixIn(t, t.All(), strings.NewReplacer(`\\`, `\\`, `\,`, `\,`, `,`, `\,`).Replace(t.String()),
					"Escape the commas", true),
			})
		}
	}
}

// checkLiteral finds where the type "literal" is not literal. It reports
// whether the entry reaches the key that it names.
func (b *builder) checkLiteral(e *entry) bool {
	const help = `use type = "string" and write \\, for a comma, or give the value in values`
	if len(e.key()) > 1 {
		isSame := !strings.ContainsAny(e.value.String(), `,\{`)
		b.trap(e, e.name, problem.Problem{
			Message: fmt.Sprintf(`with type = "literal", %s becomes one top-level key with that whole name`, e.name), Help: help,
			Fixes: e.object.Get("type").Rewrite("string").Fix(`Use type = "string"`, isSame),
		})
		return false
	}
	var parsed struct{ Value any }
	if !e.value.IsKnown() || yaml.Unmarshal([]byte("value: "+e.value.String()), &parsed) != nil {
		return true
	}
	// A list or a map is what people use this type for.
	shape := lint.ShapeOf(parsed.Value)
	if parsed.Value != e.value.String() && !slices.Contains([]lint.Shape{lint.List, lint.Map}, shape) {
		if shape == lint.String {
			shape = "a different string"
		}
		b.trap(e, e.value, problem.Problem{
			Message: fmt.Sprintf(`with type = "literal", the value of %s is read as YAML, and becomes %s`, e.name, shape), Help: help,
		})
	}
	return true
}

// contested returns the names that entries set to different values, where the
// provider keeps entries in the order of their hashes.
func (b *builder) contested(entries []*entry) map[string]bool {
	contested, first := map[string]bool{}, map[string]*entry{}
	for _, e := range entries {
		name := e.name.String()
		earlier := first[name]
		switch {
		case e.kind == "set_list" || e.kind == "set_wo" || !b.IsTemplate && b.report.newest().has(attributes):
			return nil
		case !e.name.IsKnown() || contested[name]:
		case earlier == nil:
			first[name] = e
		case earlier.value.String() != e.value.String():
			contested[name] = true
			b.trap(e, e.name, problem.Problem{
				Message: fmt.Sprintf("%s is set twice, and the provider picks the winner by a hash, not by the order written", name),
				Help:    "keep one of the two",
				Related: []problem.Related{{Message: "it is also set here", Key: e.key(), At: earlier.name.Place().Span}},
			})
		}
	}
	return contested
}

// strayKey is the problem of a key that is none of the valid ones.
func (r *report) strayKey(object, key *eval.Value, within string, valid []string) problem.Problem {
	p := problem.Problem{
		Rule: rule.ProviderSilentTrap, At: key.Place(),
		Message: fmt.Sprintf("%s has no %s, and the provider drops it without a word", within, key),
	}
	if object.Body() != nil && object.Body().IsBlock() || r.none(attributes) {
		p.Rule, p.Message = rule.ProviderSyntax, fmt.Sprintf("%s has no argument %s", within, key)
	}
	if meant := meantKey(object, key.String(), valid); meant != "" {
		p.Message += fmt.Sprintf("; did you mean %s?", meant)
		p.Fixes = problem.FixIn(key.Text(), key.Text().All(), meant, "Rename it to "+meant, true)
	}
	return p
}

// meantKey returns the valid key that an object lacks and that name is a slip for, or "".
func meantKey(object *eval.Value, name string, valid []string) string {
	lacking := slices.DeleteFunc(slices.Clone(valid), func(key string) bool { return !object.Get(key).IsNull() })
	return spelling.Closest(name, lacking)
}

// checkKeys finds the keys of an entry that the provider does not know. It
// reports whether one of them is a slip for a key that is missing.
func (b *builder) checkKeys(e *entry) (misspelt bool) {
	valid := []string{"name", "value", "type"}
	if e.kind == "set_list" || e.kind == "set_string" {
		valid = valid[:2]
	}
	if !e.object.IsMap() {
		return false
	}
	for _, member := range e.object.Entries() {
		name := member.Key.String()
		if slices.Contains(valid, name) || member.Value.IsNull() {
			continue
		}
		isSlip := meantKey(e.object, strings.ToLower(name), valid) != "" || slices.Contains(valid, strings.ToLower(name))
		// An object from elsewhere may have more uses, and more keys for them.
		if body := b.Arguments.Body(); isSlip || body != nil && body.Holds(member.Key.Place()) {
			p := b.report.strayKey(e.object, member.Key, "a "+e.kind+" entry", valid)
			if p.Key = e.key(); e.name.IsNull() {
				p.Severity = lint.Error
			}
			b.report.add(p)
		}
		misspelt = misspelt || isSlip
	}
	return misspelt
}
