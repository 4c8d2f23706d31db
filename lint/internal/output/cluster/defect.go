package cluster

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// A Defect is something wrong with one field of one object.
type Defect struct {
	// Code is lint.Dangling, lint.Unusable, lint.Repeated or lint.Denied.
	Code   lint.Code
	Object Member
	Field  lint.Path
	// Cause is a clause that says what is wrong. It quotes names, and no data.
	Cause string
	// Value is the text of the field, as far as it tells this defect from others.
	Value string
	// Choices are the names that the field could have had.
	Choices []string
	// InDoubt says that what the field names may be made elsewhere. Then the defect
	// is a mistake only if the field finds its target in the release without an override.
	InDoubt bool
	// Near holds the objects that the field leads to, or may be meant to.
	Near []Member
	// Clues are texts in which the guilty override may show, and Key may be its key.
	Clues []string
	Key   string
}

// defect returns one in the node's own text.
func (n node) defect(code lint.Code, format string, arguments ...any) Defect {
	cause := fmt.Sprintf(format, arguments...)
	return Defect{Code: code, Field: n.path, Cause: cause, Value: n.word(), Clues: []string{n.word()}}
}

// among returns the defect of a name that is none of some choices, which some objects offer.
func (d Defect) among(choices []string, near []Member) Defect {
	d.Choices, d.Clues, d.Near = choices, append(d.Clues, choices...), near
	return d
}

// isLike reports whether two defects, maybe of two views, lie in the same field.
func (d Defect) isLike(other Defect) bool {
	return d.Code == other.Code && d.isIn(other.Object) &&
		slices.Equal(d.Field.WithoutIndexes(), other.Field.WithoutIndexes())
}

// isIn reports whether an object, maybe of another view, is printed where that of the defect is.
func (d Defect) isIn(o Member) bool {
	return d.Object.Origin == o.Origin && d.Object.Template == o.Template && d.Object.Kind == o.Kind
}

// Templates returns those of the release that it takes to see the defect, its object's first.
func (d Defect) Templates() (templates []string) {
	for _, m := range append([]Member{d.Object}, d.Near...) {
		if isOwn(m) && !slices.Contains(templates, m.Template) {
			templates = append(templates, m.Template)
		}
	}
	return templates
}

// Has reports whether the view has a defect of another view.
func (v *View) Has(d Defect) bool {
	return slices.ContainsFunc(v.Defects(), func(own Defect) bool {
		return d.isLike(own) && d.Value == own.Value && (len(d.Near) == 0 || len(own.Near) > 0)
	})
}

// EndsIn reports whether another view lacks one of this view's defects, and has not merely got another in its place.
func (v *View) EndsIn(other *View, d Defect) bool {
	like := func(view *View) []Defect {
		return slices.DeleteFunc(slices.Clone(view.Defects()), func(own Defect) bool { return !d.isLike(own) })
	}
	isSame := func(own Defect) bool { return d.Value != "" && own.Value == d.Value }
	if left := like(other); len(left) >= len(like(v)) || slices.ContainsFunc(left, isSame) {
		return false
	}
	return !d.InDoubt || other.Keeps(d)
}

// IsMendedIn is EndsIn for a view in which the defect has not just been switched off, with its field or its objects.
func (v *View) IsMendedIn(other *View, d Defect) bool {
	count := func(view *View) (n int) {
		for _, m := range view.own {
			if m.Kind == d.Object.Kind || len(d.Near) > 0 && m.Kind == d.Near[0].Kind {
				n++
			}
		}
		return n
	}
	return v.EndsIn(other, d) && other.hasField(d, "") && count(other) == count(v)
}

// Keeps reports whether the field of a defect is there, and still says the same.
func (v *View) Keeps(d Defect) bool { return v.hasField(d, d.Value) }

// hasField reports whether the field of a defect is there with a value, or with any for "".
func (v *View) hasField(d Defect, value string) bool {
	return slices.ContainsFunc(v.all, func(m Member) bool {
		if !d.isIn(m) {
			return false
		}
		held, has := d.Field.In(m.Manifest())
		return has && (value == "" || node{value: held}.word() == value)
	})
}
