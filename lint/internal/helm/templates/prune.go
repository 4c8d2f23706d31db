package templates

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Unreachable returns, by file, the edits that blank the defines of partials
// which some templates do not name, directly or through one another. Parsing
// them is most of the cost of rendering one template. The edits keep all line numbers.
//
// A computed name or a tpl text may need one of them after all.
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
					edits[name] = append(edits[name], blank(span))
				}
			}
		}
	}
	return edits
}

var defineStart = regexp.MustCompile(`^\{\{-?\s*define\s+"([^"\\]+)"`)

// findDefineSpans returns each define, with the text up to the next define or
// the next part of the file's body. It returns none where that cannot be told for sure.
func (f *File) findDefineSpans() map[string]text.Span {
	nameAt := map[int]string{}
	for name, tree := range f.Trees() {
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
	starts := append(slices.Collect(maps.Keys(nameAt)), len(f.Content))
	if body := f.Trees()[f.Path]; body != nil {
		for _, node := range body.Root.Nodes {
			at := int(node.Position())
			if node.Type() != parse.NodeText {
				at = strings.LastIndex(f.Content[:at], "{{")
			}
			starts = append(starts, at)
		}
	}
	slices.Sort(starts)
	spans := map[string]text.Span{}
	for start, name := range nameAt {
		next, _ := slices.BinarySearch(starts, start+1)
		spans[name] = f.Span(start, starts[next])
	}
	return spans
}

// WithoutBody returns the edits that leave nothing of a file but its defines,
// which other templates may need. They keep all line numbers.
func (f *File) WithoutBody() []text.Edit {
	defines := slices.SortedFunc(maps.Values(f.defineSpans()), func(a, b text.Span) int { return a.Start - b.Start })
	var edits []text.Edit
	done := 0
	for _, define := range defines {
		edits, done = append(edits, blank(f.Span(done, define.Start))), define.End
	}
	return append(edits, blank(f.Span(done, len(f.Content))))
}

func blank(span text.Span) text.Edit {
	return text.Edit{Span: span, With: strings.Repeat("\n", strings.Count(span.String(), "\n"))}
}
