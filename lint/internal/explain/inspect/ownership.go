package inspect

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Owned returns the objects among some that a release owns. A hook belongs to no release.
func Owned(members []cluster.Member) (ids []object.ID) {
	for _, m := range members {
		if m.IsApplied && m.Annotation("helm.sh/hook") == nil {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// OverrideFor returns an override without which the release renders, and does not have an object. It may be nil.
func (s *Inspection) OverrideFor(id object.ID) *lint.Override {
	a := s.Analysis
	has := func(result *render.Result) bool { return result.Objects().Get(id) != nil }
	if a == nil || !has(a.Output) {
		return nil
	}
	fault := experiment.Fault{Scope: a.Scope(a.Output.Objects().Get(id).Template), IsIn: has}
	needed := slices.DeleteFunc(a.Needs(fault, a.Base.Pieces(s.Merged.Root)), func(o *lint.Override) bool {
		without := a.Run(a.Base.Without(o))
		return without == nil || has(without)
	})
	// A name says more than a switch.
	if i := slices.IndexFunc(needed, func(o *lint.Override) bool { return o.Shape() == lint.String }); i >= 0 {
		return needed[i]
	}
	return cmp.Or(needed...)
}
