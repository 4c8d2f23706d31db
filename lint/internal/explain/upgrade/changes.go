package upgrade

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Change is what happens to one object. Old is the zero ID for one that is
// added, and New for one that is removed.
type Change struct {
	Old, New object.ID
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
	Field         object.Address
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
	var removed []*object.Object
	// paired holds the old objects by their new IDs.
	paired := map[object.ID]*object.Object{}
	for _, old := range c.before.output.All() {
		if heir := c.heirOf(old.ID); heir != nil && heir.Kind == old.Kind && paired[heir.ID] == nil {
			paired[heir.ID] = old
		} else {
			removed = append(removed, old)
		}
	}
	changed := c.differencesFrom(func(id object.ID) *object.Object { return paired[id] })
	causes := causes(c.reverseOverrides(""))
	for _, r := range retired {
		lost := reversal{Cause: Cause{Key: r.Override.Path, IsRetired: true}}
		for _, m := range r.marks {
			lost.differences = append(lost.differences, object.Difference{New: m.object, At: m.at})
		}
		causes = append(causes, lost)
	}
	causes = append(causes, c.reverseDefaults(changed)...)
	for _, gone := range removed {
		changes = append(changes, Change{Old: gone.ID, Causes: causes.of(gone.ID, gone.ID, nil)})
	}
	for _, o := range c.after.output.All() {
		if was := paired[o.ID]; was == nil {
			changes = append(changes, Change{New: o.ID, Causes: causes.of(o.ID, o.ID, nil)})
		} else if change := c.changeOf(was, o, causes); was.ID != o.ID || len(change.Fields)+change.Folded > 0 {
			c.hideSecrets(change.Fields, oldDecoy.Objects().Get(was.ID), decoy.Objects().Get(o.ID))
			changes = append(changes, change)
		}
	}
	return changes
}

func (c *Comparison) changeOf(old, o *object.Object, causes causes) Change {
	change := Change{Old: old.ID, New: o.ID}
	if old.ID != o.ID {
		change.Causes = causes.of(old.ID, o.ID, nil)
	}
	for _, d := range c.fieldDifferences(old, o) {
		if runsPods(o) && d.At.Meets(object.Address{{Name: "spec"}, {Name: "template"}}) {
			change.Restarts = true
		}
		field := FieldChange{Field: d.At, Before: d.Before, After: d.After}
		if i := slices.Index(d.At, object.Step{Name: "openAPIV3Schema"}); i >= 0 {
			field = FieldChange{Field: d.At[:i]} // A CRD's schema has thousands of lines.
		}
		isRepeat := len(change.Fields) > 0 && slices.Equal(change.Fields[len(change.Fields)-1].Field, field.Field)
		switch {
		case d.Noise == object.Checksum || isVersionLabel(d):
			change.Folded++
		case !isRepeat && d.At.String() != "metadata.name":
			if field.Causes = causes.of(old.ID, o.ID, d.At); field.Causes == nil {
				field.Causes = change.Causes
			}
			change.Fields = append(change.Fields, field)
		}
	}
	return change
}

// hideSecrets masks what is otherwise in the same change between two objects with decoys. Either may be nil.
func (c *Comparison) hideSecrets(fields []FieldChange, old, o *object.Object) {
	var others []object.Difference
	if old != nil && o != nil {
		others = c.fieldDifferences(old, o)
	}
	for i := range fields {
		field := &fields[i]
		var other object.Difference
		at := slices.IndexFunc(others, func(d object.Difference) bool { return slices.Equal(d.At, field.Field) })
		if at >= 0 {
			other = others[at]
		}
		field.Before = secret.HideDiffering(field.Before, other.Before)
		field.After = secret.HideDiffering(field.After, other.After)
	}
}

var versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version"}

func isVersionLabel(d object.Difference) bool {
	last := len(d.At) - 1
	return last > 0 && d.At[last-1].Name == "labels" && slices.Contains(versionLabels, d.At[last].Name) &&
		!d.At.Has("volumeClaimTemplates")
}

type causes []reversal

// of returns the causes of a field, or of the whole object, which has an old ID and a new one.
func (c causes) of(old, id object.ID, at object.Address) (found []Cause) {
	for _, r := range c {
		if r.IsRetired && r.touches(old, at) || !r.IsRetired && r.touches(id, at) {
			found = append(found, r.Cause)
		}
	}
	return found
}
