package present

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

// Manifests masks the data of Secrets, and the secrets that reach other
// objects. A line that the release also prints with other secrets holds none,
// whatever words are in it.
func (p Presenter) Manifests(manifests []helm.Manifest, withOtherSecrets map[string]string) []helm.Manifest {
	innocent := map[string]map[string]bool{}
	for template, output := range withOtherSecrets {
		innocent[template] = map[string]bool{}
		for line := range strings.Lines(output) {
			innocent[template][strings.TrimSpace(line)] = true
		}
	}
	masked := slices.Clone(manifests)
	for i, m := range masked {
		var content strings.Builder
		for line := range strings.Lines(withoutSecretData(m.Content)) {
			if !innocent[m.Template][strings.TrimSpace(line)] && !nameField.MatchString(line) {
				line = p.Secrets.HideEcho(line)
			}
			content.WriteString(line)
		}
		masked[i].Content = quoteMasks(content.String())
	}
	return masked
}

// nameField matches a line that names an object. A key such as adminSecret
// often holds the name of a Secret, and not its content.
var nameField = regexp.MustCompile(`^[ -]*(name|secretName): ["']?[a-z][a-z\d.-]*["']?\s*$`)

var bareMask = regexp.MustCompile(`(?m)^( *(?:- +)*(?:[^\s"'#][^\n:]*: +)?)(` + regexp.QuoteMeta(secret.Mask) + `[^\r\n"\\]*)`)

// quoteMasks keeps a manifest valid, in which a bare * would start an alias.
func quoteMasks(content string) string {
	if !strings.Contains(content, secret.Mask) || helm.ReadHead(content) == nil {
		return content
	}
	return bareMask.ReplaceAllString(content, `$1"$2"`)
}

// withoutSecretData masks the values of the Secrets in a manifest, which may
// also be items of a list.
func withoutSecretData(content string) string {
	if !strings.Contains(content, "Secret") {
		return content
	}
	file := &text.File{Content: content}
	documents, err := yamlpos.Parse(file.Text())
	if err != nil {
		return strings.Join(secret.HideValues(strings.Split(content, "\n")), "\n")
	}
	var edits []text.Edit
	masked := map[*yamlpos.Node]bool{} // An alias names a node twice.
	for queue := documents; len(queue) > 0; queue = append(queue[1:], queue[0].Get("items").List()...) {
		object := queue[0]
		if object.Get("kind").String() != "Secret" {
			continue
		}
		for _, entry := range slices.Concat(object.Get("data").Merged(), object.Get("stringData").Merged()) {
			if value := entry.Value; (value.String() != "" || value.Kind != yamlpos.Scalar) && !masked[value] {
				masked[value] = true
				edits = append(edits, text.Edit{Span: file.Span(value.Start, value.End), With: strconv.Quote(secret.Mask)})
			}
		}
	}
	changed, ok := text.Apply(edits)
	switch {
	case !ok:
		return strings.Join(secret.HideValues(strings.Split(content, "\n")), "\n")
	case len(edits) == 0:
		return content
	}
	return changed[file.Path].Content
}
