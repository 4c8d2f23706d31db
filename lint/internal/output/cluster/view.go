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

// A Presence says whether the cluster will have something.
type Presence int

// The presences. Absent takes proof: the object is there, and lacks the key or the port.
// What the view merely lacks is Unknown, since anyone else may make it.
const (
	Absent Presence = iota
	Unknown
	Present
)

// Find looks for an object or, unless part is empty, for one of its keys or ports. It also returns all of those.
func (v *View) Find(id object.ID, part string) (presence Presence, parts []string) {
	for _, m := range v.byID[id] {
		parts = append(parts, m.parts...)
	}
	switch {
	case v.byID[id] == nil:
		return Unknown, nil
	case part == "" || slices.Contains(parts, part):
		return Present, parts
	case slices.ContainsFunc(v.byID[id], func(m Member) bool { return len(m.parts) == 0 }):
		return Unknown, nil // A Secret with no keys is filled in once the release runs.
	}
	return Absent, parts
}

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
	return len(slices.DeleteFunc(slices.Clone(v.Defects()), func(d Defect) bool { return d.Target == Unknown }))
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
