package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/rules"
)

const schemaFile = "../../../../docs/helmvet.schema.json"

func TestSchemaAgreesWithLayout(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, rule := range rules.All() {
		names = append(names, rule.Name)
	}
	compare(t, "$", schema, layout(names, nil))
}

func compare(t *testing.T, at string, schema *jsonschema.Schema, want *form) {
	t.Helper()
	if schema == nil {
		t.Errorf("%s is missing from %s", at, schemaFile)
		return
	}
	if schema.Ref != nil {
		schema = schema.Ref
	} else if schema.Description == "" && !strings.HasSuffix(at, "*") {
		t.Errorf("%s has no description", at)
	}
	if kind := kindOf(schema); kind != want.kind {
		t.Errorf("%s is %s, want %s", at, kindNames[kind], kindNames[want.kind])
	}
	if !slices.Equal(schema.Required, want.required) {
		t.Errorf("%s requires %q, want %q", at, schema.Required, want.required)
	}
	if schema.Enum != nil {
		for _, choice := range schema.Enum.Values {
			if !want.valid(fmt.Sprint(choice)) {
				t.Errorf("%s offers %v, but must be %s", at, choice, want.want)
			}
		}
	}
	if want.fields != nil && schema.AdditionalProperties != false {
		t.Errorf("%s allows any key", at)
	}
	for key := range schema.Properties {
		if want.fields[key] == nil {
			t.Errorf("%s.%s is not a key of the configuration", at, key)
		}
	}
	for key, field := range want.fields {
		compare(t, at+"."+key, schema.Properties[key], field)
	}
	if want.each != nil {
		each, isList := schema.Items.(*jsonschema.Schema)
		if !isList {
			each, _ = schema.AdditionalProperties.(*jsonschema.Schema)
		}
		compare(t, at+".*", each, want.each)
	}
}

func kindOf(schema *jsonschema.Schema) yamlpos.Kind {
	var types []string
	if schema.Types != nil {
		types = schema.Types.ToStrings()
	}
	switch {
	case slices.Contains(types, "object"):
		return yamlpos.Mapping
	case slices.Contains(types, "array"):
		return yamlpos.Sequence
	}
	return yamlpos.Scalar
}
