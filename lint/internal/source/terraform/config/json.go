package config

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// jsonBlocks says which properties of a block are blocks, and with how many
// labels. JSON does not show it. A provider's own blocks stay attributes,
// which is how its newer versions take them anyway.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "variable": 1, "output": 1, "module": 1, "provider": 1, "locals": 0, "terraform": 0,
	},
	"terraform": {"required_providers": 0, "backend": 1, "cloud": 0},
	"resource":  {"dynamic": 1},
	"data":      {"dynamic": 1},
	"provider":  {"dynamic": 1},
	"dynamic":   {"content": 0},
}

func parseJSONFile(path string, t text.Text) (*Body, *problem.Problem) {
	dialect := JSON
	if !IsModuleFile(path) {
		dialect = Data
	}
	root, failure := ParseJSON(t, dialect)
	if failure != nil {
		return nil, failure
	}
	object := root.Object()
	switch {
	case object == nil:
		return nil, &problem.Problem{Rule: rule.FileSyntax, At: root.Place(), Message: "Terraform needs a JSON object here"}
	case dialect == Data:
		return object, nil
	}
	return jsonBody("", object), nil
}

func jsonBody(blockType string, object *Body) *Body {
	body := &Body{Part: object.Part}
	for _, property := range object.Attributes {
		if labels, isBlock := jsonBlocks[blockType][property.Name]; isBlock {
			body.Blocks = append(body.Blocks, jsonBlocksIn(property, Block{Type: property.Name}, labels)...)
			continue
		}
		if blockType == "variable" && property.Name == "default" {
			property.Value.Source = &Source{Text: object.Source.Text, Dialect: Data}
		}
		if property.Name != "//" {
			body.Attributes = append(body.Attributes, property)
		}
	}
	return body
}

// jsonBlocksIn returns the blocks under a property. At each level, JSON may
// have one object or a list of them.
func jsonBlocksIn(property *Attribute, block Block, labels int) []*Block {
	var blocks []*Block
	for _, item := range append(property.Value.List(), property.Value) {
		object := item.Object()
		switch {
		case object == nil:
		case len(block.Labels) == labels:
			body := jsonBody(block.Type, object)
			body.Header = property.Key
			blocks = append(blocks, &Block{block.Type, block.Labels, body})
		default:
			for _, label := range object.Attributes {
				labelled := Block{Type: block.Type, Labels: append(slices.Clip(block.Labels), label.Name)}
				blocks = append(blocks, jsonBlocksIn(label, labelled, labels)...)
			}
		}
	}
	return blocks
}
