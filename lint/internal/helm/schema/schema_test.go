package schema_test

import (
	"fmt"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"helm.sh/helm/v3/pkg/chartutil"
	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint/internal/helm/schema"
)

var headers = []string{
	``, `"$id": "https://example.com/values.json",`, `"$id": "values.schema.json",`,
	`"$schema": "http://json-schema.org/draft-04/schema#",`, `"$schema": "http://json-schema.org/draft-07/schema#",`,
	`"$schema": "https://json-schema.org/draft/2020-12/schema",`, `"$schema": "http://json-schema.org/schema#",`,
}

func subschema(t *rapid.T, depth int) string {
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return rapid.SampledFrom([]string{
			`{"$ref": "#/definitions/port"}`, `{"$ref": "#/definitions/port", "type": "string"}`, `{}`, `false`,
			`{"type": "string"}`, `{"type": ["array", "null"]}`, `{"enum": [80, "x"]}`, `{"required": ["a"]}`,
			`{"pattern": "^x"}`, `{"format": "ipv4"}`, `{"$ref": "#/definitions/none"}`, `{"type": "text"}`,
		}).Draw(t, "schema")
	}
	return fmt.Sprintf(rapid.SampledFrom([]string{
		`{"anyOf": [%s, %s]}`, `{"oneOf": [%s, %s]}`, `{"allOf": [%s, {"not": %s}]}`, `{"if": %s, "then": %s}`,
		`{"properties": {"a": %s}, "additionalProperties": %s}`, `{"items": %s, "contains": %s}`,
	}).Draw(t, "form"), subschema(t, depth-1), subschema(t, depth-1))
}

var schemas = rapid.Custom(func(t *rapid.T) string {
	return fmt.Sprintf(`{%s "definitions": {"port": {"type": "integer", "minimum": 1}}, "properties": {"a": %s}}`,
		rapid.SampledFrom(headers).Draw(t, "header"), subschema(t, 2))
})

var samples = []any{nil, "x", 80.0, int64(0), 1.5, []any{"x", 80.0}, map[string]any{"a": 80.0}, map[string]any{"b": "x"}}

// helmAccepts asks the validator as Helm calls it.
func helmAccepts(content string, validator schema.Validator, values map[string]any) bool {
	if validator == schema.Current {
		return chartutil.ValidateAgainstSingleSchema(values, []byte(content)) == nil
	}
	result, err := gojsonschema.Validate(gojsonschema.NewStringLoader(content), gojsonschema.NewGoLoader(values))
	return err == nil && result.Valid()
}

func TestVerdictsAgreeWithHelm(t *testing.T) {
	for seed := range 150 {
		content := schemas.Example(seed)
		for _, validator := range []schema.Validator{schema.Current, schema.Legacy} {
			compiled := new(schema.Cache).Compile([]byte(content), validator)
			for _, sample := range samples {
				values := map[string]any{"a": sample}
				accepted := compiled.Invalid == nil && len(compiled.Validate(values)) == 0
				if accepted != helmAccepts(content, validator, values) {
					t.Fatalf("legacy %v: accepted is %v for %v, unlike Helm, with %s", validator, accepted, values, content)
				}
			}
		}
	}
}

func TestOtherDocumentsCauseNoUntrueViolation(t *testing.T) {
	const remote = `"$ref": "https://example.invalid/types.json#/definitions/x"`
	for content, wantViolations := range map[string]int{
		`{"properties": {"a": {` + remote + `}, "b": {"type": "string"}}}`:                                                 1,
		`{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"a": {` + remote + `, "type": "boolean"}}}`: 0,
		`{"if": {` + remote + `}, "then": {"required": ["c"]}}`:                                                            0,
		`{"allOf": [{` + remote + `}], "unevaluatedProperties": false}`:                                                    0,
		`{"oneOf": [{` + remote + `}, {"type": "object"}]}`:                                                                0,
		`{"$id": "https://example.invalid/values.json", "properties": {"a": {"$ref": "types.json"}}}`:                      0,
	} {
		for _, validator := range []schema.Validator{schema.Current, schema.Legacy} {
			compiled := new(schema.Cache).Compile([]byte(content), validator)
			violations := compiled.Validate(map[string]any{"a": 1.0, "b": 1.0})
			if compiled.Invalid != nil || len(compiled.Unreachable) != 1 || len(violations) != wantViolations {
				t.Errorf("legacy %v: %s gives %+v and %v", validator, content, compiled, violations)
			}
		}
	}
}

func TestRelativeReferenceFailsAsInHelm(t *testing.T) {
	const content = `{"properties": {"a": {"$ref": "no-such-types.json"}}}`
	for _, validator := range []schema.Validator{schema.Current, schema.Legacy} {
		if new(schema.Cache).Compile([]byte(content), validator).Invalid == nil || helmAccepts(content, validator, map[string]any{}) {
			t.Errorf("legacy %v: the schema is accepted", validator)
		}
	}
}
