// Package object holds sets of Kubernetes objects, and the one way to compare two of them.
package object

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// An ID names an object in a cluster. Group is empty for a built-in kind, and
// Namespace for a kind that has none.
type ID struct{ Group, Kind, Namespace, Name string }

// String returns kind/name.
func (id ID) String() string { return strings.TrimSuffix(id.Kind+"/"+id.Name, "/") }

// Compare orders IDs by kind and name.
func (id ID) Compare(other ID) int {
	return cmp.Or(
		strings.Compare(id.Kind, other.Kind), strings.Compare(id.Name, other.Name),
		strings.Compare(id.Namespace, other.Namespace), strings.Compare(id.Group, other.Group),
	)
}

// Notes stands for the kind of what a chart prints for its user.
const Notes = "NOTES.txt"

// An Object is one manifest, one item of a List, or a chart's notes.
type Object struct {
	ID
	// Template prints the object, in a document that starts at Line of its output.
	Template string
	Line     int
	// Within leads from the top of that document to the object, as items[2] does in a List.
	Within  lint.Path
	Content string
	// IsApplied is false for notes, for what only `helm test` creates, and for an object with no name.
	IsApplied bool
	// Manifest returns the content with a Secret's data decoded, or nil for notes. Callers must not change it.
	Manifest func() map[string]any

	// place is the template, the kind and a number. No value can change it, as one can the name.
	place string
}

// Get returns the field that some keys lead to, or nil.
func (o *Object) Get(keys ...string) any {
	var path lint.Path
	for _, key := range keys {
		path = path.Key(key)
	}
	value, _ := path.In(o.Manifest())
	return value
}

// Annotation returns the words of an annotation such as "pre-install, pre-upgrade".
func (o *Object) Annotation(name string) []string {
	if !strings.Contains(o.Content, name) {
		return nil // That spares parsing it.
	}
	list, _ := o.Get("metadata", "annotations", name).(string)
	return strings.Fields(strings.ReplaceAll(list, ",", " "))
}

// A Set holds the objects of one render. A nil Set is empty.
type Set struct {
	all  []*Object
	byID map[ID]*Object
}

// NewSet makes a set of new objects, which are in the order of their output.
func NewSet(objects []*Object) *Set {
	counts := map[string]int{}
	for _, o := range objects {
		printer := o.Template + " " + o.Kind + " "
		o.place = printer + strconv.Itoa(counts[printer])
		counts[printer]++
	}
	return setOf(objects)
}

func setOf(objects []*Object) *Set {
	s := &Set{all: objects, byID: make(map[ID]*Object, len(objects))}
	for _, o := range objects {
		s.byID[o.ID] = o
	}
	return s
}

// All returns the objects. Callers must not change the list.
func (s *Set) All() []*Object {
	if s == nil {
		return nil
	}
	return s.all
}

// Get returns the last object with an ID, or nil.
func (s *Set) Get(id ID) *Object {
	if s == nil {
		return nil
	}
	return s.byID[id]
}

// Applied returns the objects that a deploy leaves in the cluster, ordered by ID.
func (s *Set) Applied() *Set {
	applied := slices.DeleteFunc(slices.Clone(s.All()), func(o *Object) bool { return !o.IsApplied || s.Get(o.ID) != o })
	slices.SortFunc(applied, func(a, b *Object) int { return a.Compare(b.ID) })
	return setOf(applied)
}

// Without returns the objects whose IDs another set lacks.
func (s *Set) Without(other *Set) []*Object {
	return slices.DeleteFunc(slices.Clone(s.All()), func(o *Object) bool { return other.Get(o.ID) != nil })
}
