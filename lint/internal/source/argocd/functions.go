package argocd

import (
	"strings"
	"sync"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
)

// functions returns those of an ApplicationSet's templates.
var functions = sync.OnceValue(func() template.FuncMap {
	funcs := gotemplate.Sprig()
	for _, removed := range []string{"env", "expandenv", "getHostByName"} {
		delete(funcs, removed)
	}
	funcs["slugify"] = gotemplate.Unknown
	funcs["normalize"] = normalize
	funcs["toYaml"] = gotemplate.ToYAML
	funcs["fromYaml"] = fromYAML[map[string]any]
	funcs["fromYamlArray"] = fromYAML[[]any]
	return funcs
})

func fromYAML[T any](s string) (value T, err error) {
	err = yaml.Unmarshal([]byte(s), &value)
	return value, err
}

// normalize makes a DNS name of any text.
func normalize(name string) string {
	const maxLength = 253
	name = strings.Map(func(char rune) rune {
		if char == '.' || 'a' <= char && char <= 'z' || '0' <= char && char <= '9' {
			return char
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), maxLength)], "-.")
}
