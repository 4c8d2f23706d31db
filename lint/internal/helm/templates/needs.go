package templates

import (
	"path"
	"slices"
	"strings"
	"text/template/parse"
)

// Needs returns the files, apart from partials, that a render of one template
// needs: itself, and those that hold something which it includes.
//
// It misses what only a tpl text or a computed name includes, so a caller
// checks that the result renders alike.
func (s *Set) Needs(name string) []string {
	if s.files[name] == nil {
		return nil
	}
	needed := []string{name}
	for reached := range s.reach(name) {
		for _, tree := range s.Defined()[reached] {
			if file := tree.File.Path; !IsPartial(file) && !slices.Contains(needed, file) {
				needed = append(needed, file)
			}
		}
	}
	slices.Sort(needed)
	return needed
}

// reach returns the names of the templates that a file names, directly or
// through others, and its own.
func (s *Set) reach(file string) map[string]bool {
	remembered, _ := s.reached.Load(file)
	if reached, ok := remembered.(map[string]bool); ok {
		return reached
	}
	basePath := file[:max(strings.LastIndex(file, "/templates/"), 0)] + "/templates/"
	reached := map[string]bool{}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !reached[name] {
			reached[name] = true
			for _, tree := range s.Defined()[name] {
				queue = append(queue, s.namedIn(tree.Root, basePath)...)
			}
		}
	}
	s.reached.Store(file, reached)
	return reached
}

// namedIn returns the templates whose names occur in a tree. A file is named
// by what follows .Template.BasePath.
func (s *Set) namedIn(root parse.Node, basePath string) (names []string) {
	walk(root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.TemplateNode:
			names = append(names, node.Name)
		case *parse.StringNode:
			for _, name := range []string{node.Text, path.Join(basePath, strings.TrimPrefix(node.Text, "%s"))} {
				if s.Defined()[name] != nil {
					names = append(names, name)
				}
			}
		}
	})
	return names
}

// Callers returns the templates that can get to a line of a partial.
func (s *Set) Callers(partial string, line int) (callers []string) {
	file := s.files[partial]
	if file == nil {
		return nil
	}
	for defined, span := range file.defineSpans() {
		if line < file.LineAt(span.Start) || line > file.LineAt(span.End) {
			continue
		}
		for _, name := range s.names {
			if !IsPartial(name) && s.reach(name)[defined] {
				callers = append(callers, name)
			}
		}
	}
	slices.Sort(callers)
	return slices.Compact(callers)
}

// LinesOf returns the lines of a define and of those that it names.
func (s *Set) LinesOf(define string) (sites []Site) {
	if s.Defined()[define] == nil {
		return nil
	}
	for name := range s.reach(define) {
		for _, tree := range s.Defined()[name] {
			for _, pipe := range nodesIn[*parse.PipeNode](tree.Root) {
				sites = append(sites, Site{File: tree.File, Line: tree.File.LineAt(int(pipe.Pos))})
			}
		}
	}
	return sites
}
