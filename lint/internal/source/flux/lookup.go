package flux

import (
	"cmp"
	"path"
	"reflect"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// An objectName is the kind and name of objects within a build, within a tree,
// or, if both are nil, in the whole checkout.
type objectName struct {
	kind, name string
	build      *build
	tree       *tree
}

// index makes the objects of a build known to find.
func (f *fleet) index(b *build) {
	for i, object := range b.first.Objects {
		kind, name := object.Kind(), object.Name()
		for _, key := range []objectName{{kind, name, b, nil}, {kind, name, nil, b.tree}, {kind, name, nil, nil}} {
			f.byName[key] = append(f.byName[key], entry{b, i})
		}
	}
}

// find returns the object that a reference in from names, by default in a
// namespace. It looks ever further away, as long as what it finds may go to the
// same cluster. It returns the zero entry if there is none, or several that differ.
func (f *fleet) find(snapshot *workspace.Snapshot, from entry, reference *manifest.Value, namespace string) entry {
	kind, name := reference.Kind(), reference.Get("name").String()
	namespace = cmp.Or(reference.Get("namespace").String(), namespace)
	always := func(*tree) bool { return true }
	referrer := from.first.Object(from.index)
	mayShareCluster := func(other *tree) bool {
		// Another copy of the same object marks another environment.
		return !from.tree.isCluster && !other.isCluster &&
			f.byName[objectName{referrer.Kind(), referrer.Name(), nil, other}] == nil
	}
	isNeighbour := func(other *tree) bool {
		return path.Dir(other.root) == path.Dir(from.tree.root) && mayShareCluster(other)
	}

	for _, scope := range []struct {
		objectName
		admits func(*tree) bool
	}{
		{objectName{kind, name, from.build, nil}, always},
		{objectName{kind, name, nil, from.tree}, always},
		{objectName{kind, name, nil, nil}, isNeighbour},
		{objectName{kind, name, nil, nil}, mayShareCluster},
	} {
		if found, isAny := sole(snapshot, f.byName[scope.objectName], namespace, scope.admits); isAny {
			return found
		}
	}
	if f.written == nil {
		return entry{}
	}
	// Nothing tells which cluster a printed object goes to.
	found, _ := sole(snapshot, f.written().byName[objectName{kind, name, nil, nil}], namespace, always)
	return found
}

// sole returns the candidate in a namespace, or the zero entry if several
// differ. It reports whether there is any.
func sole(
	snapshot *workspace.Snapshot, candidates []entry, namespace string, admits func(*tree) bool,
) (found entry, isAny bool) {
	for _, candidate := range candidates {
		switch {
		case !admits(candidate.tree) || !mayBeSame(namespace, candidate.object(snapshot).Namespace()):
		case found.build == nil:
			found = candidate
		case !reflect.DeepEqual(candidate.object(snapshot).Without("metadata").Data(),
			found.object(snapshot).Without("metadata").Data()):
			return entry{}, true
		}
	}
	return found, found.build != nil
}

// mayBeSame compares namespaces, which are often given only at deploy time.
func mayBeSame(a, b string) bool {
	return a == b || a == "" || b == "" || strings.Contains(a+b, "${") || strings.Contains(a+b, text.StandIn)
}
