package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// Changes are what will be different in the cluster. No field holds a secret.
type Changes struct {
	Releases []ChangedRelease `json:"releases"`
	// Unchanged counts the releases of which Helm is given just what it was before.
	Unchanged int `json:"unchanged"`
	// IsBetween says that they are those of [Options.Between].
	IsBetween bool `json:"-"`
	// Findings are the errors, and the warnings about the upgrade.
	Findings []lint.Finding `json:"-"`
}

// A ChangedRelease is one release that is not what it was.
type ChangedRelease struct {
	// Old is the release that it is compared with, if that is another.
	Old      string        `json:"old,omitempty"`
	Name     string        `json:"name"`
	Location lint.Location `json:"location,omitzero"`
	Status   lint.Status   `json:"status"`
	// Guessed says that nothing is known to deploy it, and that its values are no environment's.
	Guessed bool `json:"guessed,omitempty"`
	// OldChart and Chart are a name and a version.
	OldChart string               `json:"old_chart,omitempty"`
	Chart    string               `json:"chart,omitempty"`
	Objects  []lint.ChangedObject `json:"objects"`
}

// Changes compares the releases with what they were, by [Options.From] or [Options.Since],
// or with others by [Options.Between].
func (s *Session) Changes(ctx context.Context, options Options) (*Changes, error) {
	isBetween := options.Between != nil
	if isBetween && len(options.Between) != 2 || isBetween == (options.From+options.Since != "") {
		return nil, errors.New("say what to compare with: --since REF, --from OLD for one chart, or --between A B")
	}
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	o, err := r.discover(r.snapshot)
	if err != nil {
		return nil, err
	}
	if !isBetween {
		r.widen(o)
	} else if err := r.pairBetween(o); err != nil {
		return nil, err
	}
	selected, isSame := len(o.Selection.Releases), func(found *fleet.Release) bool {
		return o.was[found].isSame && !found.IsDefaults
	}
	o.Selection.Releases = slices.DeleteFunc(o.Selection.Releases, isSame)
	o.unchanged += selected - len(o.Selection.Releases)
	if err := r.narrow(o); err != nil {
		return nil, err
	}
	changed := make([]ChangedRelease, len(o.Selection.Releases))
	err = r.inspectSelected(o, func(found *fleet.Release, before, after *inspect.Inspection) {
		changed[slices.Index(o.Selection.Releases, found)] = r.changesOf(o, found, before, after)
	})
	if err != nil {
		return nil, err
	}
	for i, before := range r.inspectRemoved(o) {
		gone := ChangedRelease{Name: o.nameOf(o.removed[i]), Status: lint.Removed, Guessed: isSample(o.removed[i])}
		if before != nil && before.IsWhole() && o.removed[i].Foreign == "" {
			gone.OldChart, gone.Objects = chartOf(before), wholeObjects(before, lint.Removed)
		}
		changed = slices.Insert(changed, len(changed), gone)
	}
	o.collect()
	for i, found := range o.Selection.Releases {
		changed[i].Name, changed[i].Status = o.nameOf(found), cmp.Or(changed[i].Status, lint.Uncompared)
		changed[i].Guessed = isSample(found)
		changed[i].Old, changed[i].Location = o.was[found].name, o.presenter().Location(found.At.Span)
	}
	findings := slices.DeleteFunc(o.findingsWithoutFixes(), func(f lint.Finding) bool {
		isUncompared := f.Rule == rule.NotChecked.String() && f.Key == ""
		if rule.Named(f.Rule).IsAboutUpgrade() {
			return isBetween
		}
		return f.Severity != lint.Error && !isUncompared
	})
	all := len(changed)
	changed = slices.DeleteFunc(changed, func(c ChangedRelease) bool {
		return isBetween && c.Status == lint.Changed && c.Objects == nil
	})
	o.unchanged += all - len(changed)
	return &Changes{Releases: changed, Unchanged: o.unchanged, IsBetween: isBetween, Findings: findings}, nil
}

func (o *outcome) nameOf(found *fleet.Release) string {
	name := found.Title()
	if report := o.Reports[found]; report != nil {
		name = report.Name
	}
	return o.presenter().Text(o.NameOf(found, name))
}

func isSample(found *fleet.Release) bool { return found.Guessed && !found.IsEnvironment }

func chartOf(s *inspect.Inspection) string {
	return s.Evaluation.Chart.Name() + " " + s.Evaluation.Chart.Version()
}

func wholeObjects(s *inspect.Inspection, status lint.Status) (objects []lint.ChangedObject) {
	names := present.Presenter{Secrets: s.Report.Secrets}
	for _, o := range s.Analysis.Output.Objects().All() {
		if o.IsApplied {
			objects = append(objects, upgrade.Describe(o, status, s.Analysis.Renderer.Namespace(), names))
		}
	}
	return objects
}

func (r *run) changesOf(o *outcome, found *fleet.Release, before, after *inspect.Inspection) (changed ChangedRelease) {
	switch was := o.was[found].Release; {
	case found.Foreign != "" || was != nil && was.Foreign != "" || !after.IsWhole():
		return changed
	case was == nil:
		return ChangedRelease{Status: lint.Added, Chart: chartOf(after), Objects: wholeObjects(after, lint.Added)}
	case after.Comparison == nil:
		return changed
	}
	changed = ChangedRelease{Status: lint.Changed, OldChart: chartOf(before), Chart: chartOf(after)}
	oldDecoy, decoy := before.Decoy(), after.Decoy()
	decoy.Kept.Merge(oldDecoy.Kept)
	after.Report.Secrets.Merge(before.Report.Secrets)
	changed.Objects = after.Comparison.Changes(after.Retired, upgrade.View{
		OldDecoy: oldDecoy.Output, Decoy: decoy.Output, Fields: present.Presenter{Secrets: decoy.Kept},
		Names: present.Presenter{Secrets: after.Report.Secrets, Snapshot: r.snapshot}, AreSideBySide: r.Between != nil,
	})
	return changed
}
