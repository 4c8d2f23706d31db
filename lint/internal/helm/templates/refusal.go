package templates

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"
)

// FormatVerb matches a verb in the format of printf.
var FormatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)

// Refusing returns the line of a partial whose call of fail or required has a
// message that Helm attributes to a template. The result has no File unless that
// line fits better than any other, in the template too.
func (s *Set) Refusing(template, message string) Site {
	const telling = 8 // characters of the message
	var best []Site
	bestLength := telling
	for _, name := range s.names {
		file, mayRun := s.files[name], IsPartial(name) || name == template
		mayRefuse := strings.Contains(file.Content, "fail") || strings.Contains(file.Content, "required")
		if !mayRun || !mayRefuse {
			continue
		}
		for _, tree := range file.Trees() {
			for _, pipe := range nodesIn[*parse.PipeNode](tree.Root) {
				if !slices.ContainsFunc(pipe.Cmds, isRefusal) {
					continue
				}
				site := Site{File: file, Line: file.LineAt(int(pipe.Pos))}
				switch length := sharedText(pipe, message); {
				case length > bestLength:
					best, bestLength = []Site{site}, length
				case length == bestLength && !slices.Contains(best, site):
					best = append(best, site)
				}
			}
		}
	}
	if len(best) != 1 || best[0].File.Path == template {
		return Site{}
	}
	return best[0]
}

func isRefusal(command *parse.CommandNode) bool {
	function, ok := command.Args[0].(*parse.IdentifierNode)
	return ok && (function.Ident == "fail" || function.Ident == "required")
}

// sharedText counts the characters of a pipeline's strings that are in a message.
func sharedText(pipe *parse.PipeNode, message string) (length int) {
	for _, literal := range nodesIn[*parse.StringNode](pipe) {
		for _, piece := range FormatVerb.Split(literal.Text, -1) {
			if strings.Contains(message, piece) {
				length += len(piece)
			}
		}
	}
	return length
}
