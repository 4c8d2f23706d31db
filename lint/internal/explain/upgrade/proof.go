package upgrade

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// causes holds what each reversal does, by field.
type causes map[field][]undoing

// A field is an address in an object. With isInside, it stands for all that lies further in.
type field struct {
	id       object.ID
	at       string
	isInside bool
}

// An undoing is one difference between the output of a reversal and the new one.
type undoing struct {
	object.Difference
	by *reversal
}

// findCauses runs the experiments that may explain the differences.
func (c *Comparison) findCauses(retired []Retired) causes {
	reversals := slices.Clone(c.reversals())
	if len(reversals) > 1 {
		reversals = append(reversals, c.reversalOf(nil, c.before.setting))
	}
	for _, r := range retired {
		lost := &reversal{key: r.Override.Path, kind: lint.ByOverride, isRetired: true}
		for _, m := range r.marks {
			d := object.Difference{New: m.object, At: m.at, After: m.text}
			if m.isAdded {
				d.Before, d.After = m.text, nil
			}
			lost.differences = append(lost.differences, d)
		}
		reversals = append(reversals, lost)
	}
	all := causes{}
	for _, r := range append(reversals, c.reverseDefaults()...) {
		for _, d := range r.differences {
			for end := min(1, len(d.At)); end <= len(d.At); end++ {
				at := field{subjectOf(d).ID, d.At[:end].String(), end < len(d.At)}
				all[at] = append(all[at], undoing{d, r})
			}
		}
	}
	return all
}

// of returns the reversals that take away at least a part of a difference.
func (c causes) of(d object.Difference) (found []*reversal) {
	for _, id := range slices.Compact([]object.ID{subjectOf(d).ID, d.Object().ID}) {
		near := c[field{id, d.At.String(), true}]
		for end := min(1, len(d.At)); end <= len(d.At); end++ {
			near = slices.Concat(near, c[field{id, d.At[:end].String(), false}])
		}
		for _, u := range near {
			if !slices.Contains(found, u.by) && u.undoes(d) {
				found = append(found, u.by)
			}
		}
	}
	isLastResort := func(r *reversal) bool { return r.isLastResort }
	if others := slices.DeleteFunc(slices.Clone(found), isLastResort); len(others) > 0 {
		return others
	}
	return found[:min(len(found), 1)]
}

// undoes reports whether a reversal takes away a word that has come, or brings back one that is gone.
// That it changes the same field proves nothing: a list of arguments has many causes.
func (u undoing) undoes(d object.Difference) bool {
	if len(u.At) > len(d.At) {
		return u.Before == nil || u.After == nil
	}
	reversed, now := wordsIn(d.At[len(u.At):].In(u.Before)), wordsIn(d.At[len(u.At):].In(u.After))
	old, shown := wordsIn(d.Before), wordsIn(d.After)
	come, gone := subtract(shown, old), subtract(old, shown)
	return len(come)+len(gone) == 0 ||
		len(subtract(come, subtract(now, reversed))) < len(come) || len(subtract(gone, subtract(reversed, now))) < len(gone)
}

// wordsIn cuts a value at spaces and commas. A value stays with its name, as in "debug: true".
func wordsIn(value any) (found []string) {
	for _, l := range linesIn(nil, value) {
		found = append(found, strings.Fields(strings.NewReplacer(": ", ":", " = ", "=", ",", " ").Replace(l.text))...)
	}
	return found
}
