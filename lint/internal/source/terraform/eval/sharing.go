package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// This file tells whether anything else reads a literal, so that a fix must leave it alone.

// IsShared reports whether something else may read the literal behind v.
func (v *Value) IsShared() bool { return slices.ContainsFunc(v.trail, text.Stop.IsShared) }

// AsData is Text for a use that is not that of a values file. Any program may read a file of data.
func (v *Value) AsData() text.Text {
	t := v.Text()
	return t.SharedIf(func() bool { return t.Place().File != v.at.File })
}

// isOnlyUse reports whether a reference is the only one to the value that it leads to.
func (s *Scope) isOnlyUse(use config.Expr, reference hcl.Traversal, v *Value) bool {
	root := reference.RootName()
	if s.bound(root) != nil || s.module == nil {
		mentions, isKnown := use.Source.Mentions(reference, use.Part)
		return isKnown && mentions == 1
	}
	isNamed := root == "var" || root == "local"
	if !isNamed || !s.run.isOwnFile(v.at.File) || s.run.hasTests() {
		return false
	}
	total := 0
	for _, file := range s.module.Files {
		mentions, isKnown := file.Source.Mentions(reference, config.Part{})
		if total += mentions; !isKnown {
			return false
		}
	}
	return total == 1
}

// hasTests reports whether `terraform test` has files for the root module, which may read any of its values.
func (r *Run) hasTests() bool {
	files := slices.Concat(r.Reader.List(r.Dir), r.Reader.List(path.Join(r.Dir, "tests")))
	return slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, "test.hcl") })
}

// isOwnFile reports whether no other root module can read a file. Any may be given a file of variables.
func (r *Run) isOwnFile(file *text.File) bool {
	if file == nil || strings.Contains(path.Base(file.Path), ".tfvars") {
		return false
	}
	if path.Ext(file.Path) == ".hcl" && (r.Unit == nil || path.Dir(file.Path) != r.Unit.Dir) {
		return false
	}
	return r.IsLinked == nil || !r.IsLinked(file.Path)
}

// isReadElsewhere reports whether a module names a file again, outside its releases.
func (m *Module) isReadElsewhere(file string, call text.Place) bool {
	name := path.Base(file)
	for _, body := range m.Files {
		for _, block := range body.Blocks {
			mentions := strings.Count(block.String(), name)
			if block.Holds(call) {
				mentions--
			}
			if mentions > 0 && !strings.HasPrefix(block.Label(0), "helm_") {
				return true
			}
		}
	}
	return false
}
