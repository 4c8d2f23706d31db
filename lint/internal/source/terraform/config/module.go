package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Cache keeps files parsed while fixes to others are tried. The zero Cache
// is ready, and safe for concurrent use.
type Cache struct{ parsed sync.Map }

type parsedFile struct {
	body    *Body
	failure *problem.Problem
}

// A Reader reads one view of the user's files.
type Reader struct {
	FS    *workspace.FS
	Cache *Cache
	// Problems concern the files that were read, and Files are their paths.
	Problems []problem.Problem
	Files    []string
}

// Text returns the content of a file. What `terraform init` has downloaded is
// not the user's to edit.
func Text(file *text.File) text.Text {
	if IsDownloaded(file.Path) {
		return ReadOnly(file.Text())
	}
	return file.Text()
}

// ReadOnly returns t without the means to edit it.
func ReadOnly(t text.Text) text.Text { return text.New(t.String(), text.Origin{Locate: t.Locate}) }

// IsDownloaded reports whether a path lies in one of Terraform's or Terragrunt's caches.
func IsDownloaded(path string) bool {
	return strings.Contains("/"+path, "/.terraform/") || strings.Contains("/"+path, "/.terragrunt-cache/")
}

// File parses a file, or records why it cannot and returns nil.
func (r *Reader) File(path string) *Body {
	r.Files = append(r.Files, path)
	file, err := r.FS.Read(path)
	if err != nil {
		r.Problems = append(r.Problems, Unreadable(path, err, text.Place{Span: (&text.File{Path: path}).Span(0, 0)}))
		return nil
	}
	cached, _ := r.Cache.parsed.Load(file)
	parsed, ok := cached.(parsedFile)
	if !ok {
		parsed.body, parsed.failure = parseFile(path, Text(file))
		r.Cache.parsed.Store(file, parsed)
	}
	if parsed.failure != nil {
		r.Problems = append(r.Problems, *parsed.failure)
	}
	return parsed.body
}

// Unreadable is the problem of a file that could not be read.
func Unreadable(path string, err error, at text.Place) problem.Problem {
	p := problem.Problem{Rule: "unreadable-file", At: at, Message: fmt.Sprintf("the file %s cannot be read: %v", path, err)}
	if errors.Is(err, workspace.ErrTooLarge) {
		p.Rule = "limit-exceeded"
	}
	return p
}

// List returns the paths of the files in a folder, sorted. Terraform reads
// them whether or not Git ignores them.
func (r *Reader) List(dir string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir) // The caller reports a module without files.
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	for unsaved := range r.FS.Overlay() {
		if path.Dir(unsaved) == dir {
			paths = append(paths, unsaved)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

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
