package config

import (
	"regexp"
	"slices"
	"strings"
)

// A Module is the configuration in one folder, with override files applied.
type Module struct {
	Dir    string
	Blocks []*Block
	Locals map[string]Expr
	// Files are the ones that parse.
	Files []*Body
	// Children holds the called modules that could be read, by the call's name.
	Children map[string]*Module

	byAddress map[string]*Block
}

// Block returns the block of a type and name, such as a variable, or nil.
func (m *Module) Block(blockType, name string) *Block { return m.byAddress[blockType+"."+name] }

// All returns the blocks of a type.
func (m *Module) All(blockType string) []*Block { return (&Body{Blocks: m.Blocks}).Nested(blockType) }

// Name returns how a module refers to a block: a provider's alias is part of it.
func (b *Block) Name() string {
	if alias := b.Literal("alias"); alias != "" && b.Type == "provider" {
		return b.Label(0) + "." + alias
	}
	return strings.Join(b.Labels, ".")
}

var (
	overrideFile = regexp.MustCompile(`(^|[/_])override\.(tf|tofu)(\.json)?$`)
	tfExtension  = regexp.MustCompile(`\.tf(\.json)?$`)
)

// IsModuleFile reports whether Terraform or OpenTofu loads a file as part of
// the module in its folder.
func IsModuleFile(path string) bool {
	name := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".json")
	return (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tofu")) && name[0] != '.'
}

// Module reads some files as the module in a folder.
func (r *Reader) Module(dir string, paths ...string) *Module {
	m := &Module{Dir: dir, Locals: map[string]Expr{}, byAddress: map[string]*Block{}}
	for _, overrides := range []bool{false, true} {
		for _, file := range paths {
			// OpenTofu reads a .tofu file in place of the .tf file of its name.
			tofu := tfExtension.ReplaceAllString(file, ".tofu$1")
			if overrideFile.MatchString(file) != overrides || tofu != file && slices.Contains(paths, tofu) {
				continue
			}
			if body := r.File(file); body != nil {
				m.add(body, overrides)
			}
		}
	}
	return m
}

func (m *Module) add(file *Body, overrides bool) {
	m.Files = append(m.Files, file)
	for _, block := range file.Blocks {
		address := block.Type + "." + block.Name()
		switch earlier := m.byAddress[address]; {
		case block.Type == "locals":
			for _, local := range block.Attributes {
				m.Locals[local.Name] = local.Value
			}
		case overrides && earlier != nil && len(block.Labels) > 0:
			earlier.Body = earlier.overridden(block.Body)
		default:
			own := *block // The parsed one is shared with other runs.
			m.Blocks, m.byAddress[address] = append(m.Blocks, &own), &own
		}
	}
}
