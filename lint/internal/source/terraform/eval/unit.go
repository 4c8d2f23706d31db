package eval

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A Unit is a folder with a terragrunt.hcl, which has Terraform run on a module.
type Unit struct {
	*settings
	Dir string
	// Module is the module's folder, or "" if that is not on this machine.
	Module string
	// Reads are the files that its values depend on.
	Reads []string

	// copied is the folder that Terragrunt copies: the one before // in Source.
	copied string
}

// ReadUnit evaluates the unit in the run's folder, and sets up the run for its module.
// Most of a unit has nothing to do with Helm, so what fails in it is just unknown.
func (r *Run) ReadUnit() {
	dir := r.Dir
	u := &Unit{Dir: dir}
	u.Reads = r.Quietly(func() { u.settings = r.readSettings(path.Join(dir, UnitFile), dir) })
	u.findModule()
	r.Unit, r.Dir = u, u.Module

	r.Reader.Generated = map[string]text.Text{}
	added := r.Reader.List(dir)
	for _, name := range slices.Sorted(maps.Keys(u.generated)) {
		block := u.generated[name]
		file := path.Join(dir, block.Get("path").String())
		isKept := block.Get("if_exists").String() == "skip" && r.Reader.Snapshot.Exists(r.Locate(block.Get("path").String()))
		if path.Dir(file) == dir && !isKept && !block.Get("disable").IsTrue() {
			added, r.Reader.Generated[file] = append(added, file), block.Get("contents").Text()
		}
	}
	r.Reader.Added = map[string][]string{u.Module: added}
	r.addArguments(u.arguments)
}

func (u *Unit) findModule() {
	source := u.Source.String()
	root, inner, _ := strings.Cut(source, "//")
	switch {
	case u.Source.IsNull():
		u.Module = u.Dir
	case u.Source.IsKnown() && (filepath.IsAbs(source) || strings.HasPrefix(source, ".")):
		u.copied = workspace.Join(u.Dir, root)
		u.Module = workspace.Join(u.copied, strings.TrimLeft(inner, "/"))
	}
}

// addArguments adds the variables of extra_arguments, beneath those that helmvet is given.
func (r *Run) addArguments(blocks map[string]*Value) {
	var vars, files []string
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		block := blocks[name]
		commands := block.Get("commands")
		if commands.IsList() &&
			!slices.ContainsFunc(commands.Items(), func(command *Value) bool { return command.String() == "apply" }) {
			continue
		}
		var earlier string
		for _, argument := range block.Get("arguments").Items() {
			word := argument.String()
			if earlier == "-var" || earlier == "-var-file" {
				word = earlier + "=" + word
			}
			if earlier = argument.String(); strings.HasPrefix(word, "-var=") {
				vars = append(vars, strings.TrimPrefix(word, "-var="))
			} else if file, found := strings.CutPrefix(word, "-var-file="); found {
				files = append(files, r.Locate(file))
			}
		}
		for _, file := range slices.Concat(block.Get("required_var_files").Items(), block.Get("optional_var_files").Items()) {
			files = append(files, r.Locate(file.String()))
		}
	}
	for _, file := range slices.Backward(files) {
		if r.Reader.Snapshot.Exists(file) {
			r.VarFiles = slices.Insert(slices.Clone(r.VarFiles), 0, file)
		} else if strings.Contains(file, text.StandIn) || r.repository.Ignored(file) {
			r.Unit.inputs = append(r.Unit.inputs, inputLayer{Value: unknown(r.Unit.Source.Place())})
		}
	}
	r.Vars = append(vars, r.Vars...)
}

// locate is Run.Locate in the copy that Terragrunt makes, three folders beneath
// the unit, with the unit's own files laid over the module's.
func (u *Unit) locate(snapshot *workspace.Snapshot, name string) string {
	if u.copied == "" || filepath.IsAbs(name) {
		return workspace.Join(u.Dir, name)
	}
	inCopy := path.Join(relative(u.copied, u.Module), name)
	if own := workspace.Join(u.Dir, name); path.Clean(name) != "." && filepath.IsLocal(name) && snapshot.Exists(own) {
		return own
	} else if !filepath.IsLocal(inCopy) {
		return workspace.Join(u.Dir, path.Join(".terragrunt-cache", "*", "*", inCopy))
	}
	return workspace.Join(u.copied, inCopy)
}

// input returns what the unit and its includes give for a variable, or nil.
func (u *Unit) input(name string) (v *Value) {
	for _, layer := range slices.Backward(u.inputs) {
		switch weaker := layer.Get(name); {
		case layer.IsKnown() && !layer.Has(name):
		case v == nil:
			v = weaker
		case layer.isDeep:
			v = mergeDeep(weaker, v)
		}
	}
	return v
}

// mergeDeep merges maps and joins lists.
func mergeDeep(weaker, stronger *Value) *Value {
	switch {
	case !weaker.IsKnown() && stronger.IsCollection():
		return weaker
	case weaker.IsList() && stronger.IsList():
		return tuple(append(weaker.Items(), stronger.Items()...), stronger.Place())
	case !weaker.IsMap() || !stronger.IsMap():
		return stronger
	}
	entries := weaker.Entries()
	for _, entry := range stronger.Entries() {
		entries = append(entries, Entry{entry.Key, mergeDeep(weaker.Get(entry.Key.name()), entry.Value)})
	}
	return object(entries, stronger.Place())
}

// unitInput returns what a variable makes of an input, which reaches it as the text of TF_VAR_name.
func (m *Module) unitInput(declaration *config.Block, want cty.Type) *Value {
	if m.run.Unit == nil {
		return nil
	}
	v := m.run.Unit.input(declaration.Name())
	switch {
	case v == nil || !v.IsKnown() || v.IsNull():
		return v
	case v.cty.Type() == cty.String:
		return m.parsed(v, declaration, want)
	case declaration.Attribute("type") != nil:
		return v
	}
	at := v.Place()
	at.Trail = append(at.Trail, text.Stop{Span: declaration.Header.Place().Span, Message: "it arrives as text, since this variable has no type; give it one"})
	encoded := jsonEncode(m.Scope().newCall("jsonencode", at, v))
	return fromText(text.Computed(encoded.String(), at), at)
}
