package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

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
