package eval

// Masked returns v with the parts unknown at which mask, a value of the same
// structure, is true. That is how a plan tells what is known only after apply.
func (v *Value) Masked(mask *Value) *Value {
	switch {
	case mask.IsTrue():
		return unknown(mask.at)
	case mask.IsMap() && v.IsMap():
		entries := v.Entries()
		for _, entry := range mask.Entries() {
			entries = append(entries, Entry{entry.Key, v.Get(entry.Key.name()).Masked(entry.Value)})
		}
		return object(entries, v.at)
	case mask.IsList() && v.IsList():
		items := v.Items()
		for i := range min(len(items), len(mask.items)) {
			items[i] = items[i].Masked(mask.items[i])
		}
		return tuple(items, v.at)
	}
	return v
}

// Selected returns the parts of v at which mask is true.
func (v *Value) Selected(mask *Value) []*Value {
	if mask.IsTrue() {
		return []*Value{v}
	}
	var selected []*Value
	for i, entry := range mask.Entries() {
		if mask.IsMap() {
			selected = append(selected, v.Get(entry.Key.name()).Selected(entry.Value)...)
		} else if i < len(v.items) {
			selected = append(selected, v.items[i].Selected(entry.Value)...)
		}
	}
	return selected
}
