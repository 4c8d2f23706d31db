package templates

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/text"
)

// Unreachable returns, by file, the edits that blank the defines of partials
// which some templates do not name, directly or through one another. Parsing
// them is most of the cost of rendering one template. The edits keep all line numbers.
//
// A computed name or a tpl text may need one of them after all. [IsUndefined]
// tells the error that follows.
func (s *Set) Unreachable(from []string) map[string][]text.Edit {
	reached := map[string]bool{}
	for _, file := range from {
		maps.Copy(reached, s.reach(file))
	}
	edits := map[string][]text.Edit{}
	for _, name := range s.names {
		if file := s.files[name]; IsPartial(name) && !reached[name] {
			for defined, span := range file.defineSpans() {
				if !reached[defined] {
					edits[name] = append(edits[name], text.Edit{Span: span, With: strings.Repeat("\n", strings.Count(span.String(), "\n"))})
				}
			}
		}
	}
	return edits
}

// IsUndefined reports whether an error of the engine is for want of a named template.
func IsUndefined(message string) bool {
	return strings.Contains(message, "no template ") || strings.Contains(message, " not defined")
}

var defineStart = regexp.MustCompile(`^\{\{-?\s*define\s+"([^"\\]+)"`)

// findDefineSpans returns each define of a partial, with the text up to the
// next one. It returns none where that cannot be told for sure.
func (f *File) findDefineSpans() map[string]text.Span {
	trees := f.Trees()
	nameAt := map[int]string{}
	for name, tree := range trees {
		if name == f.Path {
			continue
		}
		// The body starts after the action that opens it, and perhaps after comments.
		at := int(tree.Root.Pos)
		for at = strings.LastIndex(f.Content[:at], "{{"); at >= 0; at = strings.LastIndex(f.Content[:at], "{{") {
			if match := defineStart.FindStringSubmatch(f.Content[at:]); match != nil && match[1] == name {
				break
			}
		}
		if at < 0 {
			return nil
		}
		nameAt[at] = name
	}
	if body := trees[f.Path]; body != nil && !parse.IsEmptyTree(body.Root) {
		return nil
	}
	spans := map[string]text.Span{}
	starts := append(slices.Sorted(maps.Keys(nameAt)), len(f.Content))
	for i, start := range starts[:len(starts)-1] {
		spans[nameAt[start]] = f.Span(start, starts[i+1])
	}
	return spans
}
