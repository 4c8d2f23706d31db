package rules

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var valuesExpression = regexp.MustCompile(`\.Values((?:\.\w+)+)`)

// unknownInTpl finds a misspelt key in a text that the chart renders as a
// template, where it prints nothing.
func unknownInTpl(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	if !strings.Contains(s, "{{") || o.Secret {
		return d
	}
	for _, match := range valuesExpression.FindAllStringSubmatch(s, -1) {
		meant := meantExpression(p, strings.Split(match[1][1:], "."))
		corrected := regexp.MustCompile(regexp.QuoteMeta(match[0])+`\b`).ReplaceAllLiteralString(s, meant)
		// If it is printed as it is, it is for some other chart.
		if meant != "" && !p.Prints(match[0]) && len(try(p, o, corrected).Fields) > 0 {
			d.Message = fmt.Sprintf("%s asks for %s, which nothing sets; did you mean %s?", o.Path, match[0], meant)
			d.Fixes = []lint.Suggestion{replace(o, corrected, "Write "+meant, false)}
			break
		}
	}
	return d
}

// meantExpression returns the expression for the value that some keys just miss, or "".
func meantExpression(p *lint.Pass, keys []string) string {
	var path lint.Path
	isMiss := false
	for _, key := range keys {
		if _, isSet := p.Final(path.Key(key)); !isSet {
			parent, _ := p.Final(path)
			entries, _ := parent.(map[string]any)
			// A key that the chart knows is merely not set.
			if isKnown(p, path.Key(key)) {
				return ""
			}
			if key, isMiss = p.Closest(key, slices.Sorted(maps.Keys(entries))), true; key == "" {
				return ""
			}
		}
		path = path.Key(key)
	}
	if !isMiss {
		return ""
	}
	return ".Values." + path.String()
}
