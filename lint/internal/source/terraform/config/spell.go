package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// EscapeTemplate spells a fragment of a heredoc or of a template file.
func EscapeTemplate(fragment string) string {
	return strings.ReplaceAll(strings.ReplaceAll(fragment, "${", "$${"), "%{", "%%{")
}

// Escape spells a fragment of a quoted string.
func Escape(fragment string) string {
	quoted := hclwrite.TokensForValue(cty.StringVal(fragment)).Bytes()
	return string(quoted[1 : len(quoted)-1])
}

// Key spells the key of an object.
func Key(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return Spell(name)
}

// Spell writes a Helm value as one line of HCL.
func Spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return `"` + Escape(value) + `"`
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		for _, item := range value {
			parts = append(parts, Spell(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		if len(value) == 0 {
			return "{}"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, Key(key)+" = "+Spell(value[key]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return fmt.Sprint(value)
}
