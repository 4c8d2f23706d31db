package eval

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// UnitFile is the name of the file that makes a folder a unit of Terragrunt.
const UnitFile = "terragrunt.hcl"

// maxReadDepth bounds files that read each other.
const maxReadDepth = 16

// A reading is one file of Terragrunt under evaluation. Its functions give paths by it.
type reading struct {
	file string
	// unit is the folder that get_terragrunt_dir() gives, and parent that of the included file.
	unit, parent string
	depth        int
}

// A settings is what one file of Terragrunt says, with those that it includes.
type settings struct {
	// Source is where the module comes from. It is null for one in the unit's own folder.
	Source *Value
	// Included are the files that it includes.
	Included  []string
	IsSkipped bool

	locals *Value
	// inputs are weakest first.
	inputs []inputLayer
	// generated holds the generate blocks, and arguments the extra_arguments, by name.
	generated, arguments map[string]*Value
}

// An inputLayer is the inputs of one file.
type inputLayer struct {
	*Value
	// isDeep says that stronger inputs are merged into these.
	isDeep bool
}

// readSettings evaluates a file for a unit and, unless the file is included itself, those that it includes.
func (r *Run) readSettings(file, unit string) *settings {
	at := text.Place{Span: (&text.File{Path: file}).Span(0, 0)}
	s := &settings{locals: unknown(at), Source: null(at), generated: map[string]*Value{}, arguments: map[string]*Value{}}
	outer, dir := r.reading, path.Dir(file)
	m := r.module(&config.Module{})
	if outer.depth < maxReadDepth && r.Reader.Snapshot.Exists(file) {
		m.Module = r.Reader.Module(dir, file)
	}
	if len(m.Files) == 0 {
		s.inputs = []inputLayer{{Value: unknown(at)}}
		return s
	}
	r.reading = reading{file: file, unit: unit, parent: dir, depth: outer.depth + 1}
	defer func() { r.reading = outer }()

	if dir == unit {
		m.include(s)
	}
	var locals []Entry
	for _, name := range slices.Sorted(maps.Keys(m.Locals)) {
		value, _ := m.resolve("local", name, nil, at)
		locals = append(locals, named(name, value))
	}
	s.locals = object(locals, at)
	m.addOwnSettings(s)
	return s
}

// include adds the settings of the files that a unit includes.
func (m *Module) include(s *settings) {
	var exposed []Entry
	for _, block := range m.All("include") {
		arguments := m.Scope().Block(block.Body)
		file, strategy := m.run.Locate(arguments.Get("path").String()), arguments.Get("merge_strategy").String()
		included := m.run.readSettings(file, m.Dir)
		s.Included = append(s.Included, file)
		if whole := included.asObject(); len(block.Labels) == 0 {
			exposed = append(exposed, whole.Entries()...)
		} else {
			exposed = append(exposed, named(block.Name(), whole))
		}
		if strategy == "no_merge" {
			continue
		}
		for _, layer := range included.inputs {
			s.inputs = append(s.inputs, inputLayer{layer.Value, strategy == "deep"})
		}
		if !included.Source.IsNull() {
			s.Source = included.Source
		}
		maps.Copy(s.generated, included.generated)
		maps.Copy(s.arguments, included.arguments)
	}
	if m.includes = object(exposed, text.Place{}); len(s.Included) > 0 {
		m.run.reading.parent = path.Dir(s.Included[0])
	}
}

func (m *Module) addOwnSettings(s *settings) {
	top, file := m.Scope(), m.Files[0]
	if inputs := file.Attribute("inputs"); inputs != nil {
		s.inputs = append(s.inputs, inputLayer{Value: top.Eval(inputs.Value)})
	}
	for _, block := range m.All("terraform") {
		if source := block.Attribute("source"); source != nil {
			s.Source = top.Eval(source.Value)
		}
		for _, extra := range block.Nested("extra_arguments") {
			s.arguments[extra.Name()] = top.Block(extra.Body)
		}
	}
	for _, block := range m.All("generate") {
		s.generated[block.Name()] = top.Block(block.Body)
	}
	s.IsSkipped = m.isSet(&config.Block{Body: file}, "skip", "true") ||
		slices.ContainsFunc(m.All("exclude"), func(block *config.Block) bool { return m.isSet(block, "if", "true") })
}

// asObject returns the settings as another file sees them.
func (s *settings) asObject() *Value {
	at := s.locals.at
	var inputs []Entry
	for _, layer := range s.inputs {
		inputs = append(inputs, layer.Entries()...)
	}
	merged := object(inputs, at)
	if slices.ContainsFunc(s.inputs, func(layer inputLayer) bool { return !layer.IsKnown() }) {
		merged = unknown(at)
	}
	return object([]Entry{
		named("locals", s.locals), named("inputs", merged),
		named("terraform", object([]Entry{named("source", s.Source)}, at)),
	}, at)
}

// terragruntPaths are Terragrunt's functions that give the path of a folder.
var terragruntPaths = map[string]func(*Run) string{
	"get_terragrunt_dir":          func(r *Run) string { return workspace.Absolute(r.reading.unit) },
	"get_original_terragrunt_dir": func(r *Run) string { return workspace.Absolute(r.Dir) },
	"get_parent_terragrunt_dir":   func(r *Run) string { return workspace.Absolute(r.reading.parent) },
	"path_relative_to_include":    func(r *Run) string { return relative(r.reading.parent, r.reading.unit) },
	"path_relative_from_include":  func(r *Run) string { return relative(r.reading.unit, r.reading.parent) },
	"get_repo_root":               func(r *Run) string { return workspace.Absolute(r.repository.Root) },
	"get_path_from_repo_root":     func(r *Run) string { return relative(r.repository.Root, r.reading.unit) },
	"get_path_to_repo_root":       func(r *Run) string { return relative(r.reading.unit, r.repository.Root) },
}

// terragruntFunction finds one of Terragrunt's functions about paths and files.
// The others ask a cloud, the environment or a command, and so are unknown.
func terragruntFunction(name string) (builtin, bool) {
	switch name {
	case "find_in_parent_folders":
		return builtin{0, findInParentFolders}, true
	case "read_terragrunt_config":
		return builtin{1, ofPath(readTerragruntConfig)}, true
	}
	path, found := terragruntPaths[name]
	return builtin{0, func(c *call) *Value { return fromText(text.Computed(path(c.run), c.at), c.at) }}, found
}

func relative(from, to string) string {
	between, err := filepath.Rel(workspace.Absolute(from), workspace.Absolute(to))
	if err != nil {
		return workspace.Absolute(to)
	}
	return filepath.ToSlash(between)
}

func findInParentFolders(c *call) *Value {
	name := UnitFile
	if len(c.args) > 0 {
		if name = c.text(0).String(); !c.text(0).IsKnown() {
			return unknown(c.at)
		}
	}
	for dir := range workspace.Upward(c.run.reading.unit) {
		if file := workspace.Join(dir, name); dir != c.run.reading.unit && c.run.Reader.Snapshot.Exists(file) {
			return scalar(cty.StringVal(workspace.Absolute(file)), c.at)
		}
		if dir == c.run.repository.Root {
			break
		}
	}
	if len(c.args) > 1 {
		return c.args[1]
	}
	return c.run.fail(c.at, "no folder above has %s", name)
}

func readTerragruntConfig(c *call, file string) *Value {
	switch snapshot := c.run.Reader.Snapshot; {
	case snapshot.IsFolder(file):
		file = path.Join(file, UnitFile)
	case !snapshot.Exists(file) && len(c.args) > 1 && !c.run.repository.Ignored(file):
		return c.args[1]
	}
	return c.run.readSettings(file, path.Dir(file)).asObject()
}
