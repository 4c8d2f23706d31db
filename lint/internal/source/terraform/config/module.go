package config

import (
	"path"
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

// Alone reads one file as a module, which is how Terragrunt's are evaluated. It
// returns nil if the file cannot be read.
func (r *Reader) Alone(file string) *Tree {
	body := r.File(file)
	if body == nil {
		return nil
	}
	m := &Module{Dir: path.Dir(file), Locals: map[string]Expr{}, byAddress: map[string]*Block{}}
	m.add(body, false)
	return &Tree{Module: m}
}

// module reads the module in a folder. It returns nil if there is none.
func (r *Reader) module(dir string) *Module {
	paths := slices.DeleteFunc(r.List(dir), func(path string) bool { return !IsModuleFile(path) })
	if len(paths) == 0 {
		return nil
	}
	m := &Module{Dir: dir, Locals: map[string]Expr{}, byAddress: map[string]*Block{}}
	for _, overrides := range []bool{false, true} {
		for _, file := range paths {
			if isOverride(file) != overrides || isShadowed(file, paths) {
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

func isOverride(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".json")
	return strings.HasSuffix("_"+strings.TrimSuffix(name, path.Ext(name)), "_override")
}

// isShadowed reports whether OpenTofu reads a .tofu file in place of this one.
func isShadowed(file string, sorted []string) bool {
	at := strings.LastIndex(file, ".tf")
	if at < 0 {
		return false
	}
	_, found := slices.BinarySearch(sorted, file[:at]+".tofu"+file[at+len(".tf"):])
	return found
}
