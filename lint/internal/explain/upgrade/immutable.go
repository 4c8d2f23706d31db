package upgrade

import (
	"regexp"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Refusal is an update that the API refuses.
type Refusal struct {
	// Fields are those that it refuses, and Cause is that of the first.
	Fields []string
	Cause  string
	Object render.ID
	// Changed are the fields that differ, which may lie within those.
	Changed []Address
	// Culprits are the changed overrides that bring it about. With none, the chart does.
	Culprits []lint.Path
	// InDoubt says that it may only come of not knowing the old values.
	InDoubt bool
	// IsHook marks a hook that is not deleted first, and Expires a Job that may be gone by then.
	IsHook, Expires bool
}

// Refusals returns the updates that the API refuses.
func (c *Comparison) Refusals() (refusals []Refusal) {
	asUpgrade := sync.OnceValue(func() output {
		documents, err := c.after.Analysis.Renderer().AsUpgrade(c.after.values)
		if err != nil {
			return c.after.output
		}
		return c.after.outputOf(documents)
	})
	for _, o := range c.after.output.sorted() {
		old := c.before.output[o.ID]
		if old == nil || old.document.Content == o.document.Content || !isUpdated(old, o) || c.before.refuses(old) {
			continue
		}
		for _, refusal := range c.checkUpdate(old, o) {
			// Each revision may have a Job of its own, and a real upgrade may leave the object out.
			if c.isNamedAfterTime(o) || c.isNamedAfterRevision(o, asUpgrade) {
				break
			}
			r := c.explain(old, o, refusal)
			switch last := len(refusals) - 1; {
			case len(r.Changed) == 0 || slices.ContainsFunc(r.Culprits, c.isUnknown):
			case last >= 0 && refusals[last].Object == o.ID && len(refusals[last].Culprits)+len(r.Culprits) == 0 && refusals[last].InDoubt == r.InDoubt:
				refusals[last].Fields, refusals[last].Changed = append(refusals[last].Fields, r.Fields...), append(refusals[last].Changed, r.Changed...)
			default:
				refusals = append(refusals, r)
			}
		}
	}
	return refusals
}

func (c *Comparison) checkUpdate(old, o *object) []kube.Refusal {
	renderer, before, after := c.after.Analysis.Renderer(), old.document.Manifest(), o.document.Manifest()
	if len(renderer.CheckUpdate(before, after)) == 0 {
		return nil
	}
	// Finding what varies takes more renders. A chart mostly looks such a value up in the cluster, and keeps it.
	for _, s := range []*side{c.before, c.after} {
		before, after = s.steady(o.ID, before), s.steady(o.ID, after)
	}
	return renderer.CheckUpdate(before, after)
}

func (c *Comparison) explain(old, o *object, refusal kube.Refusal) Refusal {
	r := Refusal{Fields: []string{refusal.Field.String()}, Cause: refusal.Cause, Object: o.ID, IsHook: o.isHook()}
	r.Expires = old.Kind == "Job" && old.get("spec", "ttlSecondsAfterFinished") != nil
	at := o.addressOf(refusal.Field)
	for _, d := range fieldDifferences(old, o) {
		// The server knows a Secret's stringData as data.
		if d.at.meets(at) || o.Kind == "Secret" && at.meets(Address{{Name: "data"}}) && d.at.has("stringData") {
			r.Changed = append(r.Changed, d.at)
		}
	}
	isRefused := func(other output) bool {
		return other[o.ID] != nil && slices.ContainsFunc(c.checkUpdate(old, other[o.ID]), func(still kube.Refusal) bool {
			return slices.Equal(still.Field, refusal.Field)
		})
	}
	r.Culprits, r.InDoubt = c.culprits(o.ID, at, isRefused), c.mayComeOfMigration(isRefused)
	return r
}

// addressOf returns the address of a field, as far as the first list.
func (o *object) addressOf(field lint.Path) (at Address) {
	for _, step := range field {
		if step.IsIndex {
			break
		}
		at = at.with(Step{Name: step.Key})
	}
	return at
}

// refuses reports whether the API refuses an object by itself, so that it never came to be.
func (s *side) refuses(o *object) bool {
	return slices.ContainsFunc(s.result.Failures, func(f *render.Failure) bool { return f.Document == o.document && !f.Fault.Deploys })
}

// isUpdated reports whether an object is still there when its new state is applied.
func isUpdated(old, o *object) bool {
	options := o.annotation("argocd.argoproj.io/sync-options")
	if slices.Contains(options, "Force=true") && slices.Contains(options, "Replace=true") {
		return false
	}
	if !old.isHook() && !o.isHook() {
		return true
	}
	// Helm deletes a hook before it creates it, unless the hook names other times for that.
	const policy = "helm.sh/hook-delete-policy"
	events := o.annotation("helm.sh/hook")
	return (slices.Contains(events, "pre-upgrade") || slices.Contains(events, "post-upgrade")) && len(o.annotation(policy)) > 0 &&
		!slices.Contains(o.annotation(policy), "before-hook-creation") && !slices.Contains(old.annotation(policy), "hook-succeeded")
}

var timeInName = regexp.MustCompile(`\d{6}|\d{4}-\d\d-\d\d`)

// isNamedAfterTime is for a name that two renders within one second agree on.
func (c *Comparison) isNamedAfterTime(o *object) bool {
	return timeInName.MatchString(o.Name) && c.after.chart.Variation(c.after.values) == templates.ByClock
}

func (c *Comparison) isNamedAfterRevision(o *object, asUpgrade func() output) bool {
	return (o.Kind == "Job" || o.Kind == "Pod" || o.isConfiguration()) && asUpgrade()[o.ID] == nil
}
