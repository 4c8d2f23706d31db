package check

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/finding/collect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/output/catalog"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// An earlier is what a release was. One that is the same is checked only for new CRDs, comments or settings.
type earlier struct {
	*fleet.Release
	isSame bool
	// name is set for another release that it is compared with.
	name string
}

// widen adds to the selection the releases that the named files reach through a CRD or a manifest, or reached
// before the change. Under Since it then drops those whose verdict cannot have changed.
func (r *run) widen(o *outcome) {
	var groups []string
	if r.Since == "" {
		for _, file := range r.search.Paths {
			groups = append(groups, r.catalog.GroupsIn(file)...)
		}
	}
	asked := setOf(o.Selection.Releases)
	if r.From != "" || r.Since != "" || r.Staged && r.mayMatterToOthers(o.Selection.Releases) {
		groups = append(groups, r.pair(o, asked)...)
	}
	slices.Sort(groups)
	groups = slices.Compact(groups)
	isBesideChange := r.besideChange(o)
	isSelected := make([]bool, len(o.Releases))
	r.tasks.Each(len(o.Releases), func(i int) {
		found := o.Releases[i]
		was := o.was[found]
		isAffected := r.Since == "" || !was.isSame || r.isJudgedOtherwise(found, was.Release)
		// Under Since, a folder limits the run. A file does not, since it may be the CRD.
		mayCount := asked[found] || len(o.Selection.Folders) == 0
		isSelected[i] = asked[found] && isAffected ||
			mayCount && (r.catalog.MayUse(found.Spec, groups) || isBesideChange(found))
	})
	o.Selection.Releases = nil
	for i, found := range o.Releases {
		if isSelected[i] {
			o.Selection.Releases = append(o.Selection.Releases, found)
		} else if asked[found] && !found.IsDefaults {
			o.unchanged++
		}
	}
	if r.From+r.Since == "" {
		o.was, o.removed = nil, nil
	}
}

// besideChange returns the test for a release that has a named or a changed manifest in its part of the cluster.
func (r *run) besideChange(o *outcome) func(*fleet.Release) bool {
	isChanged := o.Selection.Holds
	if r.Since != "" {
		isChanged = func(file string) bool { return r.snapshot.Differs(r.past.snapshot, file, nil) }
	} else if !r.namesManifest() {
		return func(*fleet.Release) bool { return false }
	}
	return func(found *fleet.Release) bool {
		return !found.IsDefaults && slices.ContainsFunc(r.inspector.Neighbours.Files(found.Spec), isChanged)
	}
}

func setOf(releases []*fleet.Release) map[*fleet.Release]bool {
	set := map[*fleet.Release]bool{}
	for _, found := range releases {
		set[found] = true
	}
	return set
}

// mayMatterToOthers spares most commits a second search. A file matters only to the releases that
// read it now, unless it is gone, is an object that one may look up, or changes the CRDs that one installs.
func (r *run) mayMatterToOthers(selected []*fleet.Release) bool {
	mayInstall := func(found *fleet.Release) bool { return catalog.MayInstall(r.inspector.Evaluator, found.Spec) }
	return r.past != nil && len(r.past.deleted) > 0 || r.namesManifest() || slices.ContainsFunc(selected, mayInstall)
}

// isEnough spares a hook the renders of parents whose children cannot read its files.
func (r *run) isEnough(written *fleet.Fleet) bool {
	return r.Since == "" && !written.MayReachFurther() && !r.mayMatterToOthers(written.Select().Releases)
}

// namesManifest reports whether one of the user's paths is a file that may hold a Kubernetes object.
func (r *run) namesManifest() bool {
	return slices.ContainsFunc(r.search.Paths, func(name string) bool {
		file, err := r.snapshot.Read(name)
		return err == nil && path.Ext(name) != ".md" && strings.Contains(file.Content, "apiVersion")
	})
}

// pair notes what each release was, and which are gone. It adds to the asked ones
// those that used to read the user's paths, and returns the API groups whose CRDs have changed.
func (r *run) pair(o *outcome, asked map[*fleet.Release]bool) (groups []string) {
	old := r.past.fleet()
	old.Tie(func(*fleet.Release) bool { return false }) // The problems of its units are compared.
	was, askedBefore := old.Pair(o.Fleet), old.Select(r.past.deleted...).Releases
	wasAsked, stays := setOf(askedBefore), setOf(slices.Collect(maps.Values(was)))
	for _, found := range o.Releases {
		asked[found] = asked[found] || wasAsked[was[found]]
	}
	states, changed := make([]earlier, len(o.Releases)), make([][]string, len(o.Releases))
	r.tasks.Each(len(o.Releases), func(i int) {
		found := o.Releases[i]
		states[i] = earlier{Release: was[found]}
		if r.From != "" || !asked[found] && r.Since == "" {
			return
		}
		if states[i].isSame = r.isSame(found, was[found]); !states[i].isSame {
			// If the task is abandoned, the check of the release says so.
			_ = r.tasks.Do(found.Task, func() { changed[i] = r.catalog.ChangedGroups(found, r.past.catalog, was[found]) })
		}
	})
	o.was = map[*fleet.Release]earlier{}
	for i, found := range o.Releases {
		o.was[found] = states[i]
	}
	o.removed = slices.DeleteFunc(askedBefore, func(old *fleet.Release) bool { return stays[old] })
	if r.Since == "" {
		return slices.Concat(changed...)
	}
	for _, file := range o.Files() {
		if own := r.catalog.GroupsIn(file); own != nil && r.snapshot.Differs(r.past.snapshot, file, nil) {
			groups = append(groups, own...)
		}
	}
	o.Earlier = old
	var problems []problem.Problem
	for _, u := range old.Units {
		problems = append(problems, u.Problems...)
	}
	known := r.tally(problems)
	for _, p := range o.Problems {
		p.IsOld = known.Take(*p)
	}
	return append(groups, slices.Concat(changed...)...)
}

func (r *run) tally(earlier []problem.Problem) collect.Tally {
	return collect.NewTally(r.past.inspector, r.inspector, earlier)
}

// isSame reports whether the deploy tool is given just what it was.
func (r *run) isSame(found, was *fleet.Release) bool {
	if was == nil || found.Digest() != was.Digest() || found.Deployer != was.Deployer || found.Guessed != was.Guessed {
		return false
	}
	known := r.tally(was.Problems)
	isNew := func(p problem.Problem) bool { return !known.Take(p) }
	if len(found.Lost) != len(was.Lost) || slices.ContainsFunc(found.Problems, isNew) ||
		found.NewUnknowns(was.Spec) != nil {
		return false
	}
	local := cmp.Or(found.Chart.Path, r.config.Of(found.Spec).LocalCopy(found.Chart))
	if local != cmp.Or(was.Chart.Path, r.past.config.Of(was.Spec).LocalCopy(was.Chart)) {
		return false
	}
	return local == "" || !r.past.charts.hasChanged(local, found.Chart.ValuesFiles)
}

// isJudgedOtherwise reports whether the user's comments or configuration may have hidden a finding that they now show.
func (r *run) isJudgedOtherwise(found, was *fleet.Release) bool {
	isConfiguredOtherwise := func(file string) bool { return !r.config.For(file).JudgesLike(r.past.config.For(file)) }
	return slices.ContainsFunc(found.Reads, isConfiguredOtherwise) ||
		!slices.Equal(collect.Comments(r.snapshot, found.Reads), collect.Comments(r.past.snapshot, was.Reads))
}
