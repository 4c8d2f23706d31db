package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// Changes are what will be different in the cluster. No field holds a secret.
type Changes struct {
	Releases []ChangedRelease `json:"releases"`
	// Unchanged counts the releases of which Helm is given just what it was before.
	Unchanged int `json:"unchanged"`
	// Findings are the errors, and the warnings about the upgrade.
	Findings []lint.Finding `json:"-"`
}

// A Status says what happens to a release or an object.
type Status string

// The statuses. Only an object can be Renamed, and only a release Uncompared.
const (
	Added      Status = "added"
	Removed    Status = "removed"
	Changed    Status = "changed"
	Renamed    Status = "renamed"
	Uncompared Status = "uncompared"
)

// A ChangedRelease is one release that is not what it was.
type ChangedRelease struct {
	Name     string        `json:"name"`
	Location lint.Location `json:"location,omitzero"`
	Status   Status        `json:"status"`
	// OldChart and Chart are a name and a version.
	OldChart string          `json:"old_chart,omitempty"`
	Chart    string          `json:"chart,omitempty"`
	Objects  []ChangedObject `json:"objects"`
}

// A ChangedObject is one object that will be different.
type ChangedObject struct {
	// Object is kind/name, and so is Old for one that is Renamed. Namespace is empty for the release's.
	Object    string `json:"object"`
	Old       string `json:"old,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Status    Status `json:"status"`
	// Causes are those of the status. There are none if that is Changed, or the status of the whole release.
	Causes []Cause        `json:"causes,omitempty"`
	Fields []ChangedField `json:"fields"`
	// Folded counts the checksums and version labels that change too.
	Folded int `json:"folded"`
	// Restarts says that its pods are replaced.
	Restarts bool `json:"restarts"`
}

// A ChangedField is one field that will be different.
type ChangedField struct {
	// Field names list items where it can, as in containers[web].image.
	Field string `json:"field"`
	// Before and After are one line of JSON, or empty for nothing. Of a list of
	// words or a text of several lines, they hold only what differs.
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
	Causes []Cause         `json:"causes"`
}

// A Cause is what brings a change about.
type Cause struct {
	Kind CauseKind `json:"kind"`
	Key  string    `json:"key,omitempty"`
	// Location is that of an override, unless it was taken out.
	Location lint.Location `json:"location,omitzero"`
	// Retired marks an override that has lost its effect.
	Retired bool `json:"retired,omitempty"`
}

// A CauseKind says where a cause lies.
type CauseKind string

// The kinds. A change is the doing of a template if no value explains it.
const (
	ByOverride CauseKind = "override"
	ByDefault  CauseKind = "default"
	ByTemplate CauseKind = "template"
)

// Changes compares the releases with what they were, by [Options.From] or [Options.Since].
func (s *Session) Changes(ctx context.Context, options Options) (*Changes, error) {
	if options.From+options.Since == "" {
		return nil, errors.New("say what to compare with: --since REF, or --from OLD for one chart")
	}
	r, err := s.newRunWithPast(ctx, options)
	if err != nil {
		return nil, err
	}
	o, err := r.discover(r.snapshot)
	if err != nil {
		return nil, err
	}
	r.widen(o)
	selected, isSame := len(o.Selection.Releases), func(found *fleet.Release) bool {
		return o.was[found].isSame && !found.IsDefaults
	}
	o.Selection.Releases = slices.DeleteFunc(o.Selection.Releases, isSame)
	o.unchanged += selected - len(o.Selection.Releases)
	if err := r.narrow(o); err != nil {
		return nil, err
	}
	changed := make([]ChangedRelease, len(o.Selection.Releases))
	err = r.inspectSelected(o, func(i int, before, after *inspect.Inspection) {
		changed[i] = r.changesOf(o, o.Selection.Releases[i], before, after)
	})
	if err != nil {
		return nil, err
	}
	for i, before := range r.inspectRemoved(o) {
		gone := ChangedRelease{Name: o.nameOf(o.removed[i]), Status: Removed}
		if before != nil && before.IsWhole() && o.removed[i].Foreign == "" {
			gone.OldChart, gone.Objects = chartOf(before), wholeObjects(before, Removed)
		}
		changed = slices.Insert(changed, len(changed), gone)
	}
	o.collect()
	for i, found := range o.Selection.Releases {
		changed[i].Name, changed[i].Status = o.nameOf(found), cmp.Or(changed[i].Status, Uncompared)
		changed[i].Location = o.presenter().Location(found.At.Span)
	}
	for _, p := range o.Problems {
		p.Fixes = nil // They are not tried.
	}
	findings := slices.DeleteFunc(o.result().Findings, func(f lint.Finding) bool {
		isUncompared := f.Rule == rule.NotChecked.String() && f.Key == ""
		return f.Severity != lint.Error && !rule.Named(f.Rule).IsAboutUpgrade() && !isUncompared
	})
	return &Changes{Releases: changed, Unchanged: o.unchanged, Findings: findings}, nil
}

func (o *outcome) nameOf(found *fleet.Release) string {
	name := found.Title()
	if report := o.Reports[found]; report != nil {
		name = report.Name
	}
	return o.presenter().Text(o.NameOf(found, name))
}

func chartOf(s *inspect.Inspection) string {
	return s.Evaluation.Chart.Name() + " " + s.Evaluation.Chart.Version()
}

func wholeObjects(s *inspect.Inspection, status Status) (objects []ChangedObject) {
	d := describer{Presenter: present.Presenter{Secrets: s.Report.Secrets}, after: s}
	for _, o := range s.Analysis.Output.Objects().All() {
		if o.IsApplied {
			objects = append(objects, ChangedObject{Object: d.Text(o.String()), Namespace: d.namespaceOf(o.ID), Status: status})
		}
	}
	return objects
}

func (r *run) changesOf(o *outcome, found *fleet.Release, before, after *inspect.Inspection) (changed ChangedRelease) {
	switch was := o.was[found].Release; {
	case found.Foreign != "" || was != nil && was.Foreign != "" || !after.IsWhole():
		return changed
	case was == nil:
		return ChangedRelease{Status: Added, Chart: chartOf(after), Objects: wholeObjects(after, Added)}
	case after.Comparison == nil:
		return changed
	}
	changed = ChangedRelease{Status: Changed, OldChart: chartOf(before), Chart: chartOf(after)}
	oldDecoy, decoy := before.Decoy(), after.Decoy()
	decoy.Kept.Merge(oldDecoy.Kept)
	after.Report.Secrets.Merge(before.Report.Secrets)
	d := describer{
		Presenter: present.Presenter{Secrets: after.Report.Secrets, Snapshot: r.snapshot},
		fields:    present.Presenter{Secrets: decoy.Kept}, after: after,
	}
	for _, change := range after.Comparison.Changes(after.Retired, oldDecoy.Output, decoy.Output) {
		changed.Objects = append(changed.Objects, d.object(change))
	}
	return changed
}

// A describer presents the changes of one release.
type describer struct {
	present.Presenter
	// fields masks what decoys cannot find.
	fields present.Presenter
	after  *inspect.Inspection
}

func (d describer) object(change upgrade.Change) ChangedObject {
	id := cmp.Or(change.New, change.Old)
	o := ChangedObject{
		Object: d.Text(id.String()), Namespace: d.namespaceOf(id), Causes: d.causes(change.Causes), Folded: change.Folded,
		Restarts: change.Restarts,
	}
	switch {
	case change.Old == object.ID{}:
		o.Status = Added
	case change.New == object.ID{}:
		o.Status = Removed
	case change.Old != change.New:
		o.Status, o.Old = Renamed, d.Text(change.Old.String())
	default:
		o.Status, o.Causes = Changed, nil
	}
	for _, field := range change.Fields {
		var path lint.Path
		for _, step := range field.Field {
			path = path.Key(step.Name)
		}
		isSecret := id.Kind == "Secret" && (path[0].Key == "data" || path[0].Key == "stringData")
		o.Fields = append(o.Fields, ChangedField{
			Field: d.Text(field.Field.String()), Causes: d.causes(field.Causes),
			Before: d.fields.Field(path, field.Before, isSecret), After: d.fields.Field(path, field.After, isSecret),
		})
	}
	return o
}

// namespaceOf returns that of an object, or "" for the release's.
func (d describer) namespaceOf(id object.ID) string {
	if id.Namespace == d.after.Analysis.Renderer.Namespace() {
		return ""
	}
	return d.Text(id.Namespace)
}

func (d describer) causes(causes []upgrade.Cause) (shown []Cause) {
	if len(causes) == 0 {
		return []Cause{{Kind: ByTemplate}}
	}
	for _, cause := range causes {
		own := Cause{Kind: ByOverride, Key: d.Text(cause.Key.String()), Retired: cause.IsRetired}
		if cause.IsDefault {
			own.Kind = ByDefault
		} else if o := values.Find(d.after.Merged.Root, cause.Key); o != nil {
			own.Location = d.Location(d.after.Merged.KeyPlace(o).Span)
		}
		shown = append(shown, own)
	}
	return shown
}
