package templates

import (
	"path"
	"slices"
	"strings"
)

// Needs returns the files, apart from partials, that a render of one template
// may need: itself, those that define something, and those that it or a
// partial of its chart includes by file name.
//
// It only looks at the text, so a caller checks that the result renders alike.
func (s *Set) Needs(name string) []string {
	if s.files[name] == nil {
		return nil
	}
	needed := []string{name}
	prefix, _, _ := strings.Cut(name[strings.LastIndex(name, "/charts/")+1:], "/templates/")
	var searched []string
	for _, other := range s.names {
		switch {
		case IsPartial(other) && strings.Contains(other, prefix+"/templates/"):
			searched = append(searched, other)
		case !IsPartial(other) && other != name && s.files[other].defines():
			needed = append(needed, other)
		}
	}
	for searched = append(searched, needed...); len(searched) > 0; searched = searched[1:] {
		content := s.files[searched[0]].Content
		if !strings.Contains(content, "BasePath") && !strings.Contains(content, "/templates/") {
			continue
		}
		for _, other := range s.names {
			_, relative, inChart := strings.Cut(other, prefix+"/templates")
			if inChart && !slices.Contains(needed, other) && !IsPartial(other) &&
				(strings.Contains(content, relative+`"`) || strings.Contains(content, `"`+path.Base(other)+`"`)) {
				needed, searched = append(needed, other), append(searched, other)
			}
		}
	}
	return needed
}

func (f *File) defines() bool { return strings.Contains(f.Content, `define "`) }
