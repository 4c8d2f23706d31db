// Package cluster finds what the API server takes and what then cannot work: a
// reference that leads nowhere, or a value that the next program will refuse.
//
// It sees only objects, never values or templates. A defect becomes a finding
// once blame has shown that it comes and goes with an override.
package cluster

import (
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A Member is an object with its facts.
type Member struct {
	*object.Object
	*Facts
}

// A View holds the objects that one cluster is known to be given. So far, those are one release's.
type View struct {
	members []Member
	byID    map[object.ID][]Member
	users   map[object.ID][]Member
	defects func() []Defect
}

// NewView returns the view of some objects.
func NewView(members []Member) *View {
	v := &View{members: members, byID: map[object.ID][]Member{}, users: map[object.ID][]Member{}}
	for _, m := range members {
		v.byID[m.ID] = append(v.byID[m.ID], m)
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
	case len(parts) == 0:
		return Unknown, nil // A Secret with no keys is filled in once the release runs.
	}
	return Absent, parts
}

// UsersOf returns the objects that refer to one.
func (v *View) UsersOf(id object.ID) []Member { return v.users[id] }

// beside returns the objects in the namespace of one that pass a test.
func (v *View) beside(m Member, test func(Member) bool) []Member {
	return slices.DeleteFunc(slices.Clone(v.members), func(other Member) bool {
		return other.Namespace != m.Namespace || !test(other)
	})
}

// Defects returns those of all objects. Callers must not change the list.
func (v *View) Defects() []Defect { return v.defects() }

func (v *View) findDefects() (all []Defect) {
	for _, m := range v.members {
		found := slices.Concat(m.own, v.serviceDefects(m))
		for _, r := range m.references {
			found = append(found, v.referenceDefects(m, r)...)
		}
		for _, d := range found {
			d.Object = m.Object
			all = append(all, d)
		}
	}
	return all
}
