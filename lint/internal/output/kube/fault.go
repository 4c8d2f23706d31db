package kube

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
)

// A Fault is one thing wrong with one field. [lint.Failure] explains most of it.
type Fault struct {
	// Stage is lint.Decoding, lint.UnknownField or lint.Validation.
	Stage lint.Stage
	// Kind and Name are the object's, which may be an item of the manifest.
	Kind, Name string
	// Field leads as far as it can along what the manifest holds.
	Field lint.Path
	Code  lint.Code
	// Want and Cause are for people: code goes by Code and Shape.
	Want, Cause string
	// Shape is that of the field, for lint.BadShape.
	Shape lint.Shape
	// Absent says that the fault is something left out.
	Absent bool
	// Known lists the valid choices, or the fields that exist beside an unknown one.
	Known []string
	// Subject is the name that is repeated or not found. It tells the fault from
	// the same one in another item of the list.
	Subject string
	// Value is the text that is not valid. It may be a secret.
	Value string

	// IsOfApply says that the field is a default of the old object, which server-side apply leaves in place.
	IsOfApply bool

	Deploys bool
	When    string
}

func badValue(want string) *Fault { return &Fault{Code: lint.BadValue, Want: want} }

func badShape(shape lint.Shape) *Fault {
	return &Fault{Code: lint.BadShape, Want: string(shape), Shape: shape}
}

// onlyFrom marks a refusal that takes a newer version than the cluster may have.
func (f *Fault) onlyFrom(minor uint) {
	if !f.Deploys {
		f.Deploys, f.When = true, fmt.Sprintf("in newer versions, such as 1.%d", minor)
	}
}

// IsRemark reports whether the server takes the object in any case, and only warns.
func (f Fault) IsRemark() bool { return f.Code == lint.Deprecated || f.Code == lint.Discouraged }

// IsAt reports whether two faults lie in the same field.
func (f Fault) IsAt(other Fault) bool { return slices.Equal(f.Field, other.Field) }

func failsToDecode(faults []Fault) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool { return f.Stage == lint.Decoding })
}

// addNew adds the faults of fields that have none yet. The server often says
// the same thing twice.
func addNew(faults []Fault, more ...Fault) []Fault {
	for _, fault := range more {
		if !slices.ContainsFunc(faults, fault.IsAt) {
			faults = append(faults, fault)
		}
	}
	return faults
}

// agreed takes the faults that each of several CRDs finds. Any of those may be
// the cluster's, so only a field that all of them find fault with counts.
func agreed(each [][]Fault) (faults []Fault) {
	for i, own := range each {
		if i == 0 {
			faults = slices.Clone(own)
		}
		faults = slices.DeleteFunc(faults, func(f Fault) bool { return !slices.ContainsFunc(own, f.IsAt) })
	}
	return faults
}

// blameMisspellings makes one fault of a field that is missed and the unknown
// one that was meant for it, as with secretKeyRef.key and secretKeyRef.kye.
func blameMisspellings(faults []Fault) []Fault {
	var kept []Fault
	unknown := slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return f.Stage != lint.UnknownField })
	for _, missed := range faults {
		i := slices.IndexFunc(unknown, func(f Fault) bool {
			meant := spelling.Closest(f.Field.Last().Key, f.Known)
			// The server may miss any of several fields, as it does a probe's handler.
			return meant != "" &&
				(missed.Field.Within(f.Field.Parent().Key(meant)) || slices.Equal(missed.Field, f.Field.Parent()))
		})
		switch {
		case missed.Stage == lint.UnknownField:
		case i >= 0 && missed.Absent && !missed.Deploys:
			unknown[i].Code, unknown[i].Deploys = lint.BadKey, false
		default:
			kept = append(kept, missed)
		}
	}
	return append(kept, unknown...)
}

func toJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // A manifest holds only what JSON does, and so do the server's types.
	return encoded
}

func kindOf(manifest object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(text(manifest, "apiVersion"), text(manifest, "kind"))
}

func text(o object, key string) string {
	s, _ := o[key].(string)
	return s
}

func child(o object, key string) object {
	inner, _ := o[key].(object)
	return inner
}

// itemsOf returns the items of a list of maps, with nil for any other item.
func itemsOf(list any) []object {
	items, _ := list.([]any)
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i], _ = item.(object)
	}
	return objects
}

// with returns a copy of o with one more entry.
func with(o object, key string, value any) object {
	copied := object{}
	maps.Copy(copied, o)
	copied[key] = value
	return copied
}
