package eval

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// metaArguments are Terraform's own, and no part of a block's value.
var metaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}

// Block returns a block as an object. Its nested blocks become a list of
// objects under their type, with dynamic ones expanded, so that both of a
// provider's syntaxes give the same value.
func (s *Scope) Block(body *config.Body) *Value {
	var entries []Entry
	for _, attribute := range body.Attributes {
		if !slices.Contains(metaArguments, attribute.Name) {
			entries = append(entries, Entry{bareKey(attribute.Name, attribute.Key), s.Eval(attribute.Value)})
		}
	}
	nested := map[string][]*Value{}
	for _, block := range body.Blocks {
		if !slices.Contains(metaArguments, block.Type) {
			nested[block.Makes()] = append(nested[block.Makes()], s.expandBlock(block)...)
		}
	}
	for _, blockType := range slices.Sorted(maps.Keys(nested)) {
		entries = append(entries, named(blockType, tuple(nested[blockType], body.Nested(blockType)[0].Header.Place())))
	}
	v := object(entries, body.Header.Place())
	v.body = body
	return v
}

func (s *Scope) expandBlock(block *config.Block) []*Value {
	if block.Type != "dynamic" {
		return []*Value{s.Block(block.Body)}
	}
	forEach, contents := block.Attribute("for_each"), block.Nested("content")
	if forEach == nil || len(contents) != 1 {
		return []*Value{s.run.fail(block.Header.Place(), "a dynamic block needs for_each and one content block")}
	}
	entries, isKnown := s.entries(s.Eval(forEach.Value), forEach.Value)
	if !isKnown {
		return []*Value{unknown(forEach.Value.Place())}
	}
	iterator := block.Makes()
	if renamed := block.Attribute("iterator"); renamed != nil {
		iterator = renamed.Value.Reference()
	}
	blocks := make([]*Value, len(entries))
	for i, entry := range entries {
		blocks[i] = s.with(iterator, entry.asObject()).Block(contents[0].Body)
	}
	return blocks
}
