package usage

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// Analyze follows every template that Helm would run, with all subcharts enabled.
func Analyze(set *templates.Set, chart *Chart) *Usage {
	in := newInterpreter(set, chart)
	for _, context := range in.contexts {
		in.guards = nil
		if condition := context.chart.Condition; condition != nil {
			guard := in.usage.root
			for _, step := range condition {
				guard = in.child(guard, step.Key)
			}
			in.guards = []*node{guard}
		}
		for _, name := range context.chart.Templates {
			in.invocation = &invocation{template: name}
			in.call(name, &value{contexts: []*chartContext{context}})
		}
	}
	return in.usage
}

// AnalyzeTexts follows texts as if each chart gave them to tpl.
func AnalyzeTexts(set *templates.Set, chart *Chart, texts []string) *Usage {
	in := newInterpreter(set, chart)
	for _, content := range texts {
		file := templates.NewFile("", content)
		for _, tree := range file.Trees() {
			for _, context := range in.contexts {
				in.run(templates.Tree{File: file, Root: tree.Root}, &value{contexts: []*chartContext{context}})
			}
		}
	}
	return in.usage
}

// MayReadValues reports whether a text could read values if tpl were given it.
func MayReadValues(content string) bool {
	return strings.Contains(content, "{{") &&
		(strings.Contains(content, "Values") || strings.Contains(content, "include") || strings.Contains(content, "template"))
}

// TemplateTexts returns the keys and strings in a Helm value that may read values.
func TemplateTexts(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		if MayReadValues(value) {
			texts = append(texts, value)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, TemplateTexts(item)...)
		}
	case map[string]any:
		for key, item := range value {
			texts = slices.Concat(texts, TemplateTexts(key), TemplateTexts(item))
		}
	}
	return texts
}
