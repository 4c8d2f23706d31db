// Package cluster finds what the API server takes and what then cannot work: a reference that leads nowhere,
// a value that the next program will refuse, or a pod that its namespace does not admit.
//
// It sees only objects, never values or templates. A defect becomes a finding
// once blame has shown that it comes and goes with an override.
package cluster

import (
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A View holds the objects of one release, and those that its cluster is known to be given beside them.
type View struct {
	own, all, gates []Member
	server          kube.Cluster
	byID            map[object.ID][]Member
	users           map[object.ID][]Member
	defects         func() []Defect
}

// NewView returns the view of a release's objects among others.
func NewView(own, others []Member, server kube.Cluster) *View {
	v := &View{
		own: own, all: slices.Concat(own, others), server: server,
		byID: map[object.ID][]Member{}, users: map[object.ID][]Member{},
	}
	for _, m := range v.all {
		v.byID[m.Provides()] = append(v.byID[m.Provides()], m)
		if m.gate != nil {
			v.gates = append(v.gates, m)
		}
		for _, r := range m.references {
			v.users[r.target(m)] = append(v.users[r.target(m)], m)
		}
	}
	v.defects = sync.OnceValue(v.findDefects)
	return v
}

// Provides reports whether the cluster is known to have an object. Anyone else may make one that the view lacks.
func (v *View) Provides(id object.ID) bool { return v.byID[id] != nil }

// UsersOf returns the objects that refer to one.
func (v *View) UsersOf(id object.ID) []Member { return v.users[id] }

// Wanted returns the objects that references name, and that the view lacks.
func (v *View) Wanted() (ids []object.ID) {
	for id, users := range v.users {
		if v.byID[id] == nil && slices.ContainsFunc(users, isOwn) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Defects returns those of which the release is one end. Callers must not change the list.
func (v *View) Defects() []Defect { return v.defects() }

// SureDefects counts those that do not hang on what may be made elsewhere.
func (v *View) SureDefects() int {
	return len(slices.DeleteFunc(slices.Clone(v.Defects()), func(d Defect) bool { return d.InDoubt }))
}

func (v *View) findDefects() (all []Defect) {
	for _, m := range v.all {
		found := v.selectorDefects(m)
		for _, r := range m.references {
			found = append(found, v.referenceDefects(m, r)...)
		}
		if isOwn(m) {
			found = slices.Concat(m.own, found, v.denials(m))
		}
		for _, d := range found {
			if d.Object = m; isOwn(m) || slices.ContainsFunc(d.Near, isOwn) {
				all = append(all, d)
			}
		}
	}
	return all
}
