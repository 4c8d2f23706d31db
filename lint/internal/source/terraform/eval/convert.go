package eval

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// convertTo converts v as Terraform does, and keeps the origins within it.
func (v *Value) convertTo(want cty.Type) (*Value, error) {
	if want == cty.DynamicPseudoType || v.cty.Type().Equals(want) {
		return v, nil
	}
	converted, err := convert.Convert(v.cty, want)
	switch {
	case err == nil && converted.IsKnown() == v.IsKnown():
		return retrace(converted, v, v.at), nil
	case len(v.items) > 0 && !want.IsPrimitiveType() && !v.cty.IsWhollyKnown():
		// Terraform knows the types of the unknown parts, and we do not.
		return v, nil
	}
	return unknown(v.Place()), err
}

// unified returns v in the type that all of some types fit into, or as it is if it cannot have that.
func (v *Value) unified(types ...cty.Type) *Value {
	if common, _ := convert.UnifyUnsafe(types); common != cty.NilType {
		if converted, err := v.convertTo(common); err == nil {
			return converted
		}
	}
	return v
}

var noModel = &Value{cty: cty.NullVal(cty.DynamicPseudoType)}

// retrace returns a value that go-cty has computed, with the origins of a
// model that has the same structure. What the model lacks counts as computed
// at a place. The model may be nil.
func retrace(value cty.Value, model *Value, at text.Place) *Value {
	if model == nil {
		model = noModel
	}
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return retraceScalar(value, model, at)
	}
	isMap := value.Type().IsObjectType() || value.Type().IsMapType()
	models := model.items
	if value.Type().IsSetType() {
		models = equals(value, models)
	}
	var keys, items []*Value
	for it := value.ElementIterator(); it.Next(); {
		key, element := it.Element()
		var like *Value
		if !isMap && len(items) < len(models) {
			like = models[len(items)]
		} else if isMap {
			keys = append(keys, scalar(key, at))
			if i, found := model.position(key.AsString()); found {
				keys[len(keys)-1], like = model.keys[i], model.items[i]
			}
		}
		items = append(items, retrace(element, like, at))
	}
	v := collection(value, keys, items, at)
	if model.IsCollection() {
		v.at, v.trail, v.literal, v.body = model.at, model.trail, model.literal, model.body
	}
	return v
}

func retraceScalar(value cty.Value, model *Value, at text.Place) *Value {
	if isAstronomical(value) {
		return unknown(at)
	}
	fresh := scalar(value, at)
	if model == noModel || model.IsKnown() != value.IsKnown() || len(model.items) > 0 ||
		value.IsKnown() && model.String() != fresh.String() {
		fresh.sensitive = model.sensitive
		return fresh
	}
	same := *model
	same.cty = value
	return &same
}

// isAstronomical reports whether value is a number with too many digits to write out.
func isAstronomical(value cty.Value) bool {
	const maxBits = 4096
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return false
	}
	exponent := value.AsBigFloat().MantExp(nil)
	return exponent > maxBits || exponent < -maxBits
}

// equals returns, for each element of a sequence, the first of the candidates
// that equals it, or nil.
func equals(sequence cty.Value, candidates []*Value) []*Value {
	byValue := map[string]*Value{}
	for _, candidate := range candidates {
		value := candidate.cty
		if sequence.Type().IsCollectionType() {
			if converted, err := convert.Convert(value, sequence.Type().ElementType()); err == nil {
				value = converted
			}
		}
		// Values with unknown parts can look alike without being equal.
		key := value.GoString()
		if _, isSeen := byValue[key]; !isSeen && candidate.IsKnown() {
			byValue[key] = candidate
		} else if !value.IsWhollyKnown() {
			byValue[key] = nil
		}
	}
	var found []*Value
	for _, element := range sequence.AsValueSlice() {
		found = append(found, byValue[element.GoString()])
	}
	return found
}
