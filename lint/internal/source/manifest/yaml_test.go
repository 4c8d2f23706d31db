package manifest

import (
	"reflect"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// FuzzYAML checks that Helm's parser reads a value that was spelt anew as the data it holds.
func FuzzYAML(f *testing.F) {
	for _, seed := range []string{
		"a: 1.10\nb: yes\nc: '1.10'\nd: ~\ne: !!str 5\nf: 0755\ng: 2024-01-01\nh: 1_000\n",
		"base: &b {x: [1, {w: z}]}\nmore:\n  <<: *b\n  text: |\n    two\n    lines\n",
		"\"a: b\": \"\\t\\u00e9 \\\"q\\\"\"\n'<<': '#'\nempty: {}\nnone: []\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		documents, broken := Parse((&text.File{Content: written}).Text())
		var original map[string]any
		if broken != nil || len(documents) != 1 || documents[0].Shape() != lint.Map || yaml.Unmarshal([]byte(written), &original) != nil {
			return
		}
		typedKeys := false
		var findTypedKeys func(*Value)
		findTypedKeys = func(v *Value) {
			for _, field := range v.Fields() {
				typedKeys = typedKeys || field.Key.Shape() != lint.String
				findTypedKeys(field.Value)
			}
			for _, item := range v.Items() {
				findTypedKeys(item)
			}
		}
		if findTypedKeys(documents[0]); typedKeys {
			return // Helm respells such a key, and Data has it as written.
		}
		spelt := documents[0].Without().YAML().String()
		var got map[string]any
		if err := yaml.Unmarshal([]byte(spelt), &got); err != nil || !reflect.DeepEqual(got, documents[0].Data()) {
			t.Errorf("%q is spelt %q, which reads as %#v (%v)", written, spelt, got, err)
		}
	})
}
