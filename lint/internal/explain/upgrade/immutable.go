package upgrade

import (
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Refusals returns the updates that the API refuses.
func (c *Comparison) Refusals() (refusals []lint.Refusal) {
	for _, o := range c.after.output.All() {
		old := c.before.output.Get(o.ID)
		if old == nil || old.Content == o.Content || !c.isUpdated(old, o) || c.isHookInTheWay(old, o) {
			continue
		}
		refused := c.checkUpdate(old, o)
		if len(refused) > 0 && !c.isNamedAnew(o) {
			refusals = append(refusals, c.explainAll(old, o, refused)...)
		}
	}
	return refusals
}

func (c *Comparison) checkUpdate(old, o *object.Object) []kube.Refusal {
	if len(c.after.Renderer.CheckUpdate(old, o, nil)) == 0 {
		return nil
	}
	// Finding the random fields takes more renders. A chart mostly looks such a value up in the cluster, and keeps it.
	return c.after.Renderer.CheckUpdate(old, o, slices.Concat(c.before.random().Of(old), c.after.random().Of(o)))
}

// explainAll traces what is refused of one object. It makes one refusal of the fields that only the chart changes.
func (c *Comparison) explainAll(old, o *object.Object, refused []kube.Refusal) (refusals []lint.Refusal) {
	for _, refusal := range refused {
		r, isKnown := c.explain(old, o, refusal)
		isAlike := func(other lint.Refusal) bool {
			return other.Culprits == nil && r.Culprits == nil && other.InDoubt == r.InDoubt
		}
		if !isKnown {
			continue
		}
		if i := slices.IndexFunc(refusals, isAlike); i >= 0 {
			refusals[i].Fields = append(refusals[i].Fields, r.Fields...)
			refusals[i].Changed = append(refusals[i].Changed, r.Changed...)
		} else {
			refusals = append(refusals, r)
		}
	}
	return refusals
}

func (c *Comparison) explain(old, o *object.Object, refusal kube.Refusal) (r lint.Refusal, isKnown bool) {
	r = lint.Refusal{Fields: []string{refusal.Field.String()}, Cause: refusal.Cause, IsHook: c.after.isHook(o)}
	r.MayDeploy = refusal.IsOfApply && c.after.Evaluation.Spec.AssumesHelmVersion
	r.Expires = expires(old)
	at := addressOf(refusal.Field)
	// The server knows a Secret's stringData as data.
	isSecretData := o.Kind == "Secret" && at.Meets(object.Address{{Name: "data"}})
	for _, d := range c.fieldDifferences(old, o) {
		if d.At.Meets(at) || refusal.IsOfApply && d.At.Meets(at[:len(at)-1]) || isSecretData && d.At.Has("stringData") {
			r.Changed = append(r.Changed, d.At.String())
		}
	}
	r.Update, isKnown = c.updateOf(o.ID, at, func(others *object.Set) bool {
		isSame := func(still kube.Refusal) bool { return slices.Equal(still.Field, refusal.Field) }
		other := others.Get(o.ID)
		return other != nil && slices.ContainsFunc(c.checkUpdate(old, other), isSame)
	})
	return r, isKnown && len(r.Changed) > 0
}

// addressOf returns the address of a field, as far as the first list.
func addressOf(field lint.Path) (at object.Address) {
	for _, step := range field {
		if step.IsIndex {
			break
		}
		at = at.With(object.Step{Name: step.Key})
	}
	return at
}

// refuses reports whether the API refuses an object by itself, so that it never came to be.
func (s *side) refuses(o *object.Object) bool {
	return slices.ContainsFunc(s.result.Failures, func(f *render.Failure) bool {
		_, isIn := f.FieldIn(o)
		return isIn && !f.Fault.Deploys
	})
}

var timeInName = regexp.MustCompile(`\d{6}|\d{4}-\d\d-\d\d`)

// isNamedAnew reports whether each upgrade names an object after its time or its revision, or leaves it out.
func (c *Comparison) isNamedAnew(o *object.Object) bool {
	// Two renders within one second agree on such a name.
	isAfterTime := timeInName.MatchString(o.Name) && c.after.chart.Variation(c.after.values) == templates.ByClock
	mayBeMadeAnew := o.Kind == "Job" || o.Kind == "Pod" || isConfiguration(o)
	return isAfterTime || mayBeMadeAnew && c.asUpgrade().Get(o.ID) == nil
}
