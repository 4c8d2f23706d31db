package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A View says how to show changes.
type View struct {
	// AreSideBySide says that the two states are releases of their own,
	// so that no pod restarts and both have their text at hand.
	AreSideBySide bool
	// OldDecoy and Decoy are the two renders with decoys for the secrets. What differs from them is masked.
	OldDecoy, Decoy *render.Result
	// Names masks all but the values of fields, and Fields what decoys cannot find in those.
	Names, Fields present.Presenter
}

// A describer tells the changes of one release.
type describer struct {
	*Comparison
	View
	causes causes
	// oldStandIns and standIns are those of the two sides.
	oldStandIns, standIns []standIn
}

// Changes returns all that will be different in the cluster, given the overrides that are retired.
func (c *Comparison) Changes(retired []Retired, view View) (changes []lint.ChangedObject) {
	d := describer{c, view, c.findCauses(retired), c.before.standIns(), c.after.standIns()}
	// paired holds the old objects by their new IDs.
	paired := map[object.ID]*object.Object{}
	for _, old := range c.before.output.All() {
		if heir := c.heirOf(old.ID); heir != nil && heir.Kind == old.Kind && paired[heir.ID] == nil {
			paired[heir.ID] = old
		} else {
			changes = append(changes, d.whole(lint.Removed, object.Difference{Old: old}))
		}
	}
	for _, o := range c.after.output.All() {
		if was := paired[o.ID]; was == nil {
			changes = append(changes, d.whole(lint.Added, object.Difference{New: o}))
		} else if change := d.changeOf(was, o); was.ID != o.ID || len(change.Fields)+change.Folded > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

// Describe names an object of a release in some namespace.
func Describe(o *object.Object, status lint.Status, namespace string, names present.Presenter) lint.ChangedObject {
	change := lint.ChangedObject{Object: names.Text(o.String()), Status: status}
	if o.Namespace != namespace {
		change.Namespace = names.Text(o.Namespace)
	}
	return change
}

// whole tells of an object that is added, removed or renamed.
func (d describer) whole(status lint.Status, of object.Difference) lint.ChangedObject {
	change := Describe(subjectOf(of), status, d.after.Renderer.Namespace(), d.Names)
	change.Causes = d.causesOf(of, nil)
	return change
}

func (d describer) changeOf(old, o *object.Object) lint.ChangedObject {
	change := Describe(o, lint.Changed, d.after.Renderer.Namespace(), d.Names)
	if old.ID != o.ID {
		change = d.whole(lint.Renamed, object.Difference{Old: old, New: o})
		change.Old = d.Names.Text(old.String())
	}
	withDecoys := map[string]object.Difference{}
	for _, other := range d.knownDifferences(d.OldDecoy.Objects().Get(old.ID), d.Decoy.Objects().Get(o.ID)) {
		withDecoys[other.At.String()] = other
	}
	var previous object.Address
	for _, diff := range d.knownDifferences(old, o) {
		if runsPods(o) && diff.At.Meets(object.Address{{Name: "spec"}, {Name: "template"}}) {
			change.Restarts = !d.AreSideBySide
		}
		shown := diff
		if i := slices.Index(diff.At, object.Step{Name: "openAPIV3Schema"}); i >= 0 {
			shown = object.Difference{At: diff.At[:i]} // A CRD's schema has thousands of lines.
		}
		switch {
		case diff.Noise == object.Checksum || isVersionLabel(diff):
			change.Folded++
		case !slices.Equal(shown.At, previous) && diff.At.String() != "metadata.name":
			field := d.fieldOf(o, shown, withDecoys[shown.At.String()])
			field.Causes = d.causesOf(diff, change.Causes)
			change.Fields, previous = append(change.Fields, field), shown.At
		}
	}
	return change
}

func (d describer) fieldOf(o *object.Object, diff, withDecoys object.Difference) lint.ChangedField {
	var path lint.Path
	for _, step := range diff.At {
		path = path.Key(step.Name)
	}
	isSecret := o.Kind == "Secret" && (path[0].Key == "data" || path[0].Key == "stringData")
	return lint.ChangedField{
		Field:  d.Names.Text(diff.At.String()),
		Before: d.Fields.Field(path, secret.HideDiffering(diff.Before, withDecoys.Before), isSecret),
		After:  d.Fields.Field(path, secret.HideDiffering(diff.After, withDecoys.After), isSecret),
	}
}

// causesOf presents the causes of a difference. With none of its own, it has those of its object, if any.
func (d describer) causesOf(diff object.Difference, ofObject []lint.Cause) (shown []lint.Cause) {
	for _, r := range d.causes.of(diff) {
		cause := lint.Cause{Kind: r.kind, Key: d.Names.Text(r.key.String()), Retired: r.isRetired}
		merged := d.after.Merged
		if d.AreSideBySide && values.Find(merged.Root, r.key) == nil {
			merged = d.before.Merged
		}
		if o := values.Find(merged.Root, r.key); o != nil && r.kind == lint.ByOverride {
			cause.Location = d.Names.Location(merged.KeyPlace(o).Span)
		}
		shown = append(shown, cause)
	}
	switch {
	case shown != nil:
		return shown
	case ofObject != nil:
		return ofObject
	case d.chartChanged():
		return []lint.Cause{{Kind: lint.ByTemplate}}
	}
	return []lint.Cause{{Kind: lint.ByRelease}}
}

// A standIn is a value that a render has in place of one that is unknown, missing or wrong.
type standIn struct {
	text   string
	fields object.Fields
}

func (s *side) standIns() (all []standIn) {
	for _, path := range values.Differences(nil, s.Merged.Values, s.values) {
		value, isSet := path.In(s.values)
		if !isSet {
			value, _ = path.In(s.chart.Defaults)
		}
		found := standIn{fmt.Sprint(value), object.Fields{}}
		if other := s.Run(s.setting.Supplying(path, values.Varied(value))); other != nil {
			for _, d := range s.Compare(s.result, other) {
				found.fields.Add(d)
			}
		}
		all = append(all, found)
	}
	return all
}

// knownDifferences compares two objects, of which either may be nil, with what stand-ins print as unknown.
func (d describer) knownDifferences(old, o *object.Object) []object.Difference {
	if old == nil || o == nil {
		return nil
	}
	return d.fieldDifferences(withUnknowns(old, d.oldStandIns), withUnknowns(o, d.standIns))
}

func withUnknowns(o *object.Object, standIns []standIn) *object.Object {
	known := *o
	for _, s := range standIns {
		for _, field := range s.fields.Of(o) {
			printed, _ := field.In(known.Manifest())
			shown, _ := printed.(string)
			if strings.Count(shown, s.text) != 1 {
				shown = s.text
			}
			manifest := object.Fill(known.Manifest(), []lint.Path{field}, strings.Replace(shown, s.text, text.StandIn, 1))
			known.Manifest = func() map[string]any { return manifest }
		}
	}
	return &known
}

var versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version"}

func isVersionLabel(d object.Difference) bool {
	last := len(d.At) - 1
	return last > 0 && d.At[last-1].Name == "labels" && slices.Contains(versionLabels, d.At[last].Name) &&
		!d.At.Has("volumeClaimTemplates")
}
