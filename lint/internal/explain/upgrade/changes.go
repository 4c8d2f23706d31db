package upgrade

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Change is what happens to one object. Old is the zero ID for one that is
// added, and New for one that is removed.
type Change struct {
	Old, New render.ID
	// Causes are those of an object that comes, goes or is renamed.
	Causes []Cause
	Fields []FieldChange
	// Folded counts the checksums and version labels that change too, and Restarts
	// says that the object's pods are replaced.
	Folded   int
	Restarts bool
}

// A FieldChange is one field that differs. Of a list of words or a text of
// several lines, Before and After hold only the items or lines that do.
type FieldChange struct {
	Field         Address
	Before, After any
	Causes        []Cause
}

// A Cause is a value that has changed, or that has lost its effect. With no
// cause, a difference is the doing of the templates.
type Cause struct {
	Key lint.Path
	// IsDefault marks one of the chart's, and IsRetired an override that it no longer reads.
	IsDefault, IsRetired bool
}

// Changes returns all that will be different in the cluster, given the overrides that are retired.
// It masks what differs from the two renders with decoys for the secrets.
func (c *Comparison) Changes(retired []Retired, oldDecoy, decoy *render.Result) (changes []Change) {
	old, now := c.before.output, c.after.output
	oldDecoys, decoys := c.before.outputOf(oldDecoy.Documents), c.after.outputOf(decoy.Documents)
	// paired holds the old objects by their new IDs.
	paired, removed := maps.Clone(old), output{}
	for _, gone := range old.without(now) {
		delete(paired, gone.ID)
		if heir := c.heirs()[gone.ID]; heir != nil && heir.Kind == gone.Kind && paired[heir.ID] == nil {
			paired[heir.ID] = gone
		} else {
			removed[gone.ID] = gone
		}
	}
	causes := causes{c.reverseOverrides(""), c.reverseDefaults(differences(paired, now)), retired}
	for _, gone := range removed.sorted() {
		changes = append(changes, Change{Old: gone.ID, Causes: causes.of(gone.ID, gone.ID, nil)})
	}
	for _, o := range now.sorted() {
		if was := paired[o.ID]; was == nil {
			changes = append(changes, Change{New: o.ID, Causes: causes.of(o.ID, o.ID, nil)})
		} else if change := changeOf(was, o, causes); was.ID != o.ID || len(change.Fields)+change.Folded > 0 {
			hideSecrets(change.Fields, oldDecoys[was.ID], decoys[o.ID])
			changes = append(changes, change)
		}
	}
	return changes
}

func changeOf(old, o *object, causes causes) Change {
	change := Change{Old: old.ID, New: o.ID}
	if old.ID != o.ID {
		change.Causes = causes.of(old.ID, o.ID, nil)
	}
	for _, d := range fieldDifferences(old, o) {
		change.Restarts = change.Restarts || o.runsPods() && d.at.meets(Address{{Name: "spec"}, {Name: "template"}})
		field := FieldChange{Field: d.at, Before: d.before, After: d.after}
		if i := slices.Index(d.at, Step{Name: "openAPIV3Schema"}); i >= 0 {
			field = FieldChange{Field: d.at[:i]} // A CRD's schema has thousands of lines.
		}
		isRepeat := len(change.Fields) > 0 && slices.Equal(change.Fields[len(change.Fields)-1].Field, field.Field)
		switch {
		case d.isChecksum() || d.isVersionLabel():
			change.Folded++
		case !isRepeat && d.at.String() != "metadata.name":
			if field.Causes = causes.of(old.ID, o.ID, d.at); field.Causes == nil {
				field.Causes = change.Causes
			}
			change.Fields = append(change.Fields, field)
		}
	}
	return change
}

// hideSecrets masks what is otherwise in the same change between two objects with decoys. Either may be nil.
func hideSecrets(fields []FieldChange, old, o *object) {
	var others []difference
	if old != nil && o != nil {
		others = fieldDifferences(old, o)
	}
	for i := range fields {
		field := &fields[i]
		var other difference
		if at := slices.IndexFunc(others, func(d difference) bool { return slices.Equal(d.at, field.Field) }); at >= 0 {
			other = others[at]
		}
		field.Before, field.After = secret.HideDiffering(field.Before, other.before), secret.HideDiffering(field.After, other.after)
	}
}

var versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version"}

func (d difference) isVersionLabel() bool {
	last := len(d.at) - 1
	return last > 0 && d.at[last-1].Name == "labels" && slices.Contains(versionLabels, d.at[last].Name) && !d.at.has("volumeClaimTemplates")
}

type causes struct {
	overrides, defaults []reversal
	retired             []Retired
}

// of returns the causes of a field, or of the whole object, which has an old ID and a new one.
func (c causes) of(old, id render.ID, at Address) (found []Cause) {
	for _, r := range c.overrides {
		if r.touches(id, at) {
			found = append(found, Cause{Key: r.path})
		}
	}
	for _, r := range c.retired {
		if slices.ContainsFunc(r.effects, func(e effect) bool { return e.touches(old, at) }) {
			found = append(found, Cause{Key: r.Override.Path, IsRetired: true})
		}
	}
	for _, r := range c.defaults {
		if r.touches(id, at) {
			found = append(found, Cause{Key: r.path, IsDefault: true})
		}
	}
	return found
}

func (e effect) touches(id render.ID, at Address) bool {
	return slices.ContainsFunc(e.marks, func(m mark) bool { return difference{object: m.object, at: m.at}.meets(id, at) })
}
