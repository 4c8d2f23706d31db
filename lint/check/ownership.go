package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/neighbours"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A dispute is an object that one release renders and another has, or had until this change.
type dispute struct {
	id           object.ID
	taker, owner *fleet.Release
	isMove       bool
}

// checkOwnership reports one dispute for each pair of releases. Under Since it also renders the releases
// that are not selected, in each cluster that gets a new object.
func (r *run) checkOwnership(o *outcome) {
	byCluster := map[string][]*fleet.Release{}
	for _, found := range o.Selection.Releases {
		if report := o.Reports[found]; neighbours.IsKnown(found.Spec) && found.Foreign == "" && len(newIn(report)) > 0 {
			byCluster[found.Cluster] = append(byCluster[found.Cluster], found)
		}
	}
	for _, takers := range byCluster {
		for _, d := range r.disputes(o, takers) {
			found, p := d.taker, r.problemOf(d)
			// The blame goes to the release whose override brings the object about.
			if other := (dispute{d.id, d.owner, d.taker, false}); p.Key == nil && slices.Contains(takers, d.owner) && !d.isMove {
				if own := r.problemOf(other); own.Key != nil {
					found, p = d.owner, own
				}
			}
			o.Reports[found].Problems = append(o.Reports[found].Problems, p)
		}
	}
}

func newIn(report *inspect.Report) []object.ID {
	return slices.DeleteFunc(slices.Clone(report.Owned), func(id object.ID) bool {
		return slices.Contains(report.OwnedBefore, id) || strings.Contains(id.Name+id.Namespace, text.StandIn)
	})
}

func (r *run) disputes(o *outcome, takers []*fleet.Release) (all []dispute) {
	members := append(r.inspector.Neighbours.Others(takers[0].Spec), takers[0])
	owned := make([][]object.ID, len(members))
	r.tasks.Each(len(members), func(i int) {
		if report := o.Reports[members[i]]; report != nil {
			owned[i] = report.Owned
		} else if r.Since != "" {
			// If the task is abandoned, a full run says so.
			_ = r.tasks.Do(members[i].Task, func() { owned[i] = inspect.Owned(r.inspector.Neighbours.Members(members[i])) })
		}
	})
	owners, earlier := map[object.ID][]*fleet.Release{}, map[object.ID]*fleet.Release{}
	for i, member := range members {
		for _, id := range owned[i] {
			owners[id] = append(owners[id], member)
		}
		for _, id := range cmp.Or(o.Reports[member], &inspect.Report{}).OwnedBefore {
			earlier[id] = member
		}
	}
	reported := map[[2]*fleet.Release]bool{}
	for _, taker := range slices.Backward(takers) {
		isOther := func(other *fleet.Release) bool { return !neighbours.IsSame(other.Spec, taker.Spec) }
		for _, id := range newIn(o.Reports[taker]) {
			d := dispute{id: id, taker: taker, owner: earlier[id], isMove: true}
			if i := slices.IndexFunc(owners[id], isOther); i >= 0 {
				d.owner, d.isMove = owners[id][i], false
			}
			if d.owner != nil && d.matters() && !reported[[2]*fleet.Release{taker, d.owner}] {
				reported[[2]*fleet.Release{taker, d.owner}], reported[[2]*fleet.Release{d.owner, taker}] = true, true
				all = append(all, d)
			}
		}
	}
	return all
}

func (d dispute) isRefused() bool {
	return d.taker.Deployer.Tool.KeepsRecord() && !d.taker.Deployer.TakesOwnership
}

// matters is false for a move that Argo CD makes, or that a script makes after the owner has let go.
func (d dispute) matters() bool {
	isInOrder := d.taker.At.File == d.owner.At.File && d.owner.At.Start < d.taker.At.Start
	return !d.isMove || d.taker.Deployer.Tool.KeepsRecord() && (!isInOrder || d.taker.Deployer.Tool == release.Flux)
}

func (r *run) problemOf(d dispute) problem.Problem {
	p := problem.Problem{Rule: rule.SharedObject, Severity: lint.Warning, At: d.taker.At, Message: "this release"}
	// If the task is abandoned, the problem stays with the release.
	_ = r.tasks.Do(d.taker.Task, func() {
		s := r.inspector.Explain(r.request(d.taker))
		if o := s.OverrideFor(d.id); o != nil {
			p.Key, p.At, p.Message = o.Path, s.Merged.Place(o), o.Path.String()
		}
	})
	p.Related = []problem.Related{{Message: "the other release is declared here", At: d.owner.At.Span}}
	what := fmt.Sprintf(" renders %s, which the release %s has too, ", d.id, d.owner.Title())
	if p.Help = "give it another name, or switch it off in one of the two"; d.isMove {
		what = fmt.Sprintf(" moves %s here from the release %s, ", d.id, d.owner.Title())
	}
	switch {
	case d.isMove && d.isRefused():
		p.Message += what + "and Helm refuses that until the other has been upgraded"
		p.Help = "upgrade " + d.owner.Title() + " first"
	case d.isMove:
		p.Message += what + "whose upgrade may delete it after that"
		p.Help = "first deploy it with the annotation helm.sh/resource-policy: keep"
	case d.taker.Deployer.Tool == release.OtherTool:
		p.Severity, p.Message = lint.Error, p.Message+what+"so kustomize refuses the build"
	case d.isRefused():
		p.Severity, p.Message = lint.Error, p.Message+what+"so Helm refuses to install the second of the two"
	default:
		p.Message += what + "so each deploy takes it from the other"
	}
	return p
}
