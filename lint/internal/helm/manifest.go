package helm

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"helm.sh/helm/v3/pkg/releaseutil"
	"sigs.k8s.io/yaml"
)

// IsNotes reports whether a template's output is for people, and no manifest.
func IsNotes(template string) bool { return strings.HasSuffix(template, "NOTES.txt") }

// ReadHead returns the error with which Helm refuses a rendered document, or nil.
func ReadHead(document string) error {
	return yaml.Unmarshal([]byte(document), &releaseutil.SimpleHead{})
}

var parserLine = regexp.MustCompile(`line \d+: `)

// ParseCause returns an error of ReadHead without its place.
func ParseCause(err error) string {
	return parserLine.ReplaceAllString(strings.TrimPrefix(err.Error(), "error converting YAML to JSON: yaml: "), "")
}

// A Manifest is one document that Helm would deploy.
type Manifest struct {
	// Template is the name that Helm gives the template: chart/templates/x.yaml.
	Template string `json:"template"`
	Content  string `json:"content"`
	IsHook   bool   `json:"hook"`
}

// Manifests returns the documents in the output of templates, in the order in
// which helm template prints them.
func (c Chart) Manifests(files map[string]string) ([]Manifest, error) {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name, _ string) bool { return IsNotes(name) })
	return c.library.sort(files)
}

// Print returns manifests as helm template prints them.
func Print(manifests []Manifest) string {
	var ordinary, hooks strings.Builder
	for _, m := range manifests {
		out := &ordinary
		if m.IsHook {
			out = &hooks
		}
		fmt.Fprintf(out, "---\n# Source: %s\n%s\n", m.Template, m.Content)
	}
	return strings.TrimSpace(ordinary.String()) + "\n" + hooks.String()
}
