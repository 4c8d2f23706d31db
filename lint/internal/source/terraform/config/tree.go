package config

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// Limits on the calls from one root module, whose number can grow exponentially.
const (
	maxCalls     = 10_000
	maxCallDepth = 32
)

// ManifestPath is where `terraform init` lists the modules that it has installed.
const ManifestPath = ".terraform/modules/modules.json"

type treeReader struct {
	*Reader
	// installed holds the folders of downloaded modules, by their dotted call path.
	installed map[string]string
	byDir     map[string]*Module
	modules   []*Module
	calls     int
}

// Tree reads the root module in dir and all that it calls. It also returns
// each module once, the root first. The root is nil if dir holds no module.
func (r *Reader) Tree(dir string) (*Module, []*Module) {
	t := &treeReader{Reader: r, installed: map[string]string{}, byDir: map[string]*Module{}}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	file, err := r.Snapshot.Read(path.Join(dir, ManifestPath))
	if err == nil && json.Unmarshal([]byte(file.Content), &manifest) == nil {
		for _, module := range manifest.Modules {
			t.installed["."+module.Key] = workspace.Join(dir, module.Dir)
		}
	}
	return t.read("", []string{dir}), t.modules
}

// read reads the last of dirs, to which the others have led.
func (t *treeReader) read(key string, dirs []string) *Module {
	dir := dirs[len(dirs)-1]
	module := t.byDir[dir]
	if module == nil {
		paths := slices.DeleteFunc(t.List(dir), func(file string) bool { return !IsModuleFile(file) })
		if len(paths) == 0 {
			return nil
		}
		module = t.Module(dir, paths...)
		t.byDir[dir], t.modules = module, append(t.modules, module)
	}
	tree := *module // What a module calls depends on the path of calls that leads to it.
	tree.Children = map[string]*Module{}
	for _, call := range module.All("module") {
		if child := t.call(call, key+"."+call.Name(), dirs); child != nil {
			tree.Children[call.Name()] = child
		}
	}
	return &tree
}

func (t *treeReader) call(call *Block, key string, dirs []string) *Module {
	at := call.SourcePlace()
	report := func(p *problem.Problem) { t.Problems = append(t.Problems, *p) }
	dir, isLocal := call.LocalSource(dirs[len(dirs)-1])
	if !isLocal {
		dir = t.installed[key]
	}
	switch t.calls++; {
	case t.calls > maxCalls+1:
		return nil
	case t.calls > maxCalls || len(dirs) > maxCallDepth:
		report(problem.OverLimit(at, "this module was not read: a root module may make %d calls, %d deep", maxCalls, maxCallDepth))
		return nil
	case slices.Contains(dirs, dir):
		report(problem.OverLimit(at, "this module was not read: it calls itself without end"))
		return nil
	case dir != "":
		if child := t.read(key, append(slices.Clip(dirs), dir)); child != nil {
			return child
		}
	}
	if isLocal {
		p := problem.Unchecked(at, "%s holds no Terraform files, so any release in module %s went unchecked", dir, call.Name())
		p.Cause = "a module's folder is missing" // One step of a build may fetch them all.
		report(p)
	} else {
		t.Uninstalled = append(t.Uninstalled, call)
		report(problem.Skipped(at, "module %s is not installed, so any release in it went unchecked; `terraform get` installs it", call.Name()))
	}
	return nil
}

// LocalSource returns the folder that a module block in dir calls, if it names one.
func (b *Block) LocalSource(dir string) (string, bool) {
	source := strings.ReplaceAll(b.Literal("source"), `\`, "/")
	return workspace.Join(dir, source), strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// SourcePlace returns where a module block has its source, or else its header.
func (b *Block) SourcePlace() text.Place {
	if source := b.Attribute("source"); source != nil {
		return source.Value.Place()
	}
	return b.Header.Place()
}
