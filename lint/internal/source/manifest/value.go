// Package manifest holds Kubernetes objects on their way through a GitOps tool.
//
// Patches, templates and variables put one object together from several files.
// A [Value] is the outcome, and each of its parts still knows where it was
// written.
package manifest

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// A Value is a scalar, a list or a map. It never changes once it is made. A nil
// Value is absent and reads like null, so look-ups can be chained.
type Value struct {
	// data is the value as a JSON decoder would give it.
	data   any
	text   text.Text // of a scalar
	fields []Field
	items  []*Value
	at     text.Place

	// node is the YAML that a fix would replace. It is nil if there is none.
	node *yamlpos.Node
	// verbatim says that Helm's parser would make just this value of node.
	verbatim bool
}

// absent is what a nil Value reads like.
var absent = &Value{}

// A Field is one entry of a map.
type Field struct{ Key, Value *Value }

// String returns a string with the origin of its text.
func String(content text.Text) *Value {
	return &Value{data: content.String(), text: content, at: content.Place()}
}

// Plain returns a string that no user wrote.
func Plain(content string) *Value { return String(text.Plain(content)) }

// List returns a list that is declared at a place.
func List(at text.Place, items ...*Value) *Value {
	data := make([]any, len(items))
	for i, item := range items {
		data[i] = item.Data()
	}
	return &Value{data: data, items: items, at: at}
}

// Map returns a map that is declared at a place. Of two fields with one key,
// the later takes the position of the earlier.
func Map(at text.Place, fields ...Field) *Value {
	data := make(map[string]any, len(fields))
	m := &Value{data: data, at: at}
	for _, field := range fields {
		key := field.Key.String()
		if _, repeated := data[key]; repeated {
			m.fields[m.index(key)] = field
		} else {
			m.fields = append(m.fields, field)
		}
		data[key] = field.Value.Data()
	}
	return m
}

var typedWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null", "~"}

// bare returns a scalar that is written without quotes, typed as YAML 1.1 types it.
func bare(content text.Text) *Value {
	v, s := String(content), content.String()
	// Asking the parser is slow, and most strings cannot be anything else.
	isWord := s == "" || slices.ContainsFunc(typedWords, func(word string) bool { return strings.EqualFold(word, s) })
	mayBeNumber := strings.IndexAny(s, "+-.0123456789") == 0 && !strings.ContainsAny(s, " \n")
	if isWord || mayBeNumber {
		var data any
		err := yaml.Unmarshal([]byte(s), &data)
		if shape := lint.ShapeOf(data); err == nil && (shape == lint.Null || shape == lint.Boolean || shape == lint.Number) {
			v.data = data
		}
	}
	return v
}

// LooksTyped reports whether YAML would take s for a number or a boolean, if it
// had no quotes.
func LooksTyped(s string) bool {
	shape := bare(text.Plain(s)).Shape()
	return shape == lint.Number || shape == lint.Boolean
}

// Data returns the value as a JSON decoder would give it. Do not change it.
func (v *Value) Data() any { return cmp.Or(v, absent).data }

// Shape returns the shape of the value.
func (v *Value) Shape() lint.Shape { return lint.ShapeOf(v.Data()) }

// IsNull reports whether the value is absent or null.
func (v *Value) IsNull() bool { return v.Data() == nil }

// IsTrue reports whether the value is the boolean true.
func (v *Value) IsTrue() bool { return v.Data() == true }

// Text returns a scalar's content, and nothing for null or any other value.
func (v *Value) Text() text.Text { return cmp.Or(v, absent).text }

// String returns a scalar's content, and "" for null or any other value.
func (v *Value) String() string { return v.Text().String() }

// Place returns where the user wrote the value.
func (v *Value) Place() text.Place { return cmp.Or(v, absent).at }

// Written returns the YAML that the value is, or nil if something has changed it.
func (v *Value) Written() *yamlpos.Node {
	if v == nil || !v.verbatim {
		return nil
	}
	return v.node
}

// Items returns the items of a list.
func (v *Value) Items() []*Value { return cmp.Or(v, absent).items }

// Strings returns the content of the scalars in a list.
func (v *Value) Strings() (all []string) {
	for _, item := range v.Items() {
		all = append(all, item.String())
	}
	return all
}

// Fields returns the entries of a map, in order.
func (v *Value) Fields() []Field { return cmp.Or(v, absent).fields }

// Field returns one entry of a map, or the zero Field.
func (v *Value) Field(key string) Field {
	if i := v.index(key); i >= 0 {
		return v.fields[i]
	}
	return Field{}
}

func (v *Value) index(key string) int {
	return slices.IndexFunc(v.Fields(), func(field Field) bool { return field.Key.String() == key })
}

// Get follows keys down through maps. It returns nil if one is absent.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		v = v.Field(key).Value
	}
	return v
}

// Opened returns a map of which it is said, at a place, that it may have more keys at deploy time.
// The mark is a key, so it survives a merge.
func (v *Value) Opened(at text.Place) *Value { return v.With(String(text.Unknown(at)), text.StandIn) }

// IsOpen reports whether a map may have more keys at deploy time.
func (v *Value) IsOpen() bool { return v.Get(text.StandIn) != nil }

// Kind returns the kind of an object.
func (v *Value) Kind() string { return v.Get("kind").String() }

// Name returns the name of an object.
func (v *Value) Name() string { return v.Get("metadata", "name").String() }

// Namespace returns the namespace of an object, if it states one.
func (v *Value) Namespace() string { return v.Get("metadata", "namespace").String() }

// Is reports whether an object is of a kind, in any version of an API group.
func (v *Value) Is(group, kind string) bool {
	return v.Kind() == kind && strings.HasPrefix(v.Get("apiVersion").String(), group+"/")
}

// Content returns that of a ConfigMap or a Secret, by key. What is
// encrypted is unknown.
func (v *Value) Content() map[string]text.Text {
	data := map[string]text.Text{}
	v = v.Hide(text.IsEncrypted)
	for _, field := range v.Get("data").Fields() {
		content := field.Value.Text()
		if v.Kind() == "Secret" {
			content = text.Unknown(field.Value.Place())
			decoded, err := base64.StdEncoding.DecodeString(field.Value.String())
			if err == nil && !text.IsEncrypted(string(decoded)) {
				content = text.Computed(string(decoded), field.Value.Place())
			}
		}
		data[field.Key.String()] = content
	}
	for _, field := range v.Get("stringData").Fields() {
		data[field.Key.String()] = field.Value.Text()
	}
	return data
}

// Parts returns v and all the values within it, in the order of the text.
func (v *Value) Parts() []*Value {
	parts := []*Value{v}
	for _, field := range v.Fields() {
		parts = append(parts, field.Value.Parts()...)
	}
	for _, item := range v.Items() {
		parts = append(parts, item.Parts()...)
	}
	return parts
}

// Scalars returns the strings and numbers within a value, for hiding them.
func (v *Value) Scalars() (all []text.Text) {
	for _, part := range v.Parts() {
		if shape := part.Shape(); shape == lint.String || shape == lint.Number {
			all = append(all, part.Text())
		}
	}
	return all
}

// ScalarsIn returns the Scalars of some YAML, or all of it if it does not parse.
func ScalarsIn(content text.Text) []text.Text {
	documents, broken := Parse(content)
	if broken != nil {
		return []text.Text{content}
	}
	return List(text.Place{}, documents...).Scalars()
}
