package present

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Outputs hold what each template prints in three renders of a release.
type Outputs struct {
	// Shown is what Helm prints, and Steady the same with fixed text for what is random.
	Shown, Steady map[string]string
	// Decoy is Steady with other values for the secrets.
	Decoy map[string]string
}

// plainMask stands for the mask while a manifest is parsed, since a * would start an alias.
const plainMask = "helmvet-masked"

// refusedLabel has a value that no label may have, so the API refuses an object that has it.
const refusedLabel = `helmvet/masked: "` + secret.Mask + `"`

// Manifests masks the data of Secrets, and whatever comes from a secret in other objects.
func (p Presenter) Manifests(manifests []helm.Manifest, outputs Outputs) []helm.Manifest {
	hidden := map[string][]text.Range{}
	for template, output := range outputs.Shown {
		hidden[template] = secret.Differing(output, outputs.Steady[template], outputs.Decoy[template])
	}
	masked := slices.Clone(manifests)
	for i, m := range masked {
		output := outputs.Shown[m.Template]
		start := strings.Index(output, m.Content)
		part := text.Range{Start: start, End: start + len(m.Content)}
		content := p.Secrets.HideEchoWith(secret.HideRanges(output, part, hidden[m.Template], plainMask), plainMask)
		masked[i].Content = strings.ReplaceAll(maskObjects(content), plainMask, secret.Mask)
	}
	return masked
}

// maskObjects masks the values of the Secrets in a manifest, which may also be
// items of a list. It keeps the manifest valid YAML, but no valid object.
func maskObjects(content string) string {
	if !strings.Contains(content, "Secret") && !strings.Contains(content, plainMask) {
		return content
	}
	file := &text.File{Content: content}
	documents, err := yamlpos.Parse(file.Text())
	// An alias names a node twice, and a later edit of a node replaces an earlier one.
	with := map[text.Range]string{}
	for queue := documents; len(queue) > 0; queue = append(queue[1:], queue[0].Get("items").List()...) {
		object, count := queue[0], len(with)
		quoteMasks(object, with)
		for _, entry := range slices.Concat(object.Get("data").Merged(), object.Get("stringData").Merged()) {
			isEmpty := entry.Value.Kind == yamlpos.Scalar && entry.Value.String() == ""
			if object.Get("kind").String() == "Secret" && !isEmpty {
				with[entry.Value.Range] = strconv.Quote(secret.Mask)
			}
		}
		if len(with) > count || strings.Contains(object.Of(content), plainMask) {
			addRefusedLabel(object.Get("metadata"), with)
		}
	}
	var edits []text.Edit
	for r, replacement := range with {
		edits = append(edits, text.Edit{Span: file.Span(r.Start, r.End), With: replacement})
	}
	switch changed, ok := text.Apply(edits); {
	case err != nil || !ok:
		return strings.Join(secret.HideValues(strings.Split(content, "\n")), "\n")
	case len(edits) > 0:
		return changed[file.Path].Content
	}
	return content
}

func quoteMasks(node *yamlpos.Node, with map[text.Range]string) {
	if node.Kind == yamlpos.Scalar && node.Style == yamlpos.Plain && strings.HasPrefix(node.Value, plainMask) {
		with[node.Range] = strconv.Quote(node.Value)
	}
	for _, entry := range node.Entries {
		quoteMasks(entry.Key, with)
		quoteMasks(entry.Value, with)
	}
	for _, item := range node.Items {
		quoteMasks(item, with)
	}
}

func addRefusedLabel(metadata *yamlpos.Node, with map[text.Range]string) {
	const labels = "labels: {" + refusedLabel + "}"
	prepend := func(mapping *yamlpos.Node, entry string) {
		first, separator := mapping.Entries[0], ", "
		if mapping.Style != yamlpos.Flow {
			separator = "\n" + strings.Repeat(" ", first.Key.Indent())
		}
		with[text.Range{Start: first.Start, End: first.Start}] = entry + separator
	}
	switch own := metadata.Entry("labels"); {
	case own != nil && len(own.Value.Entries) > 0:
		prepend(own.Value, refusedLabel)
	case own != nil:
		with[own.Range] = labels
	case len(metadata.Merged()) > 0:
		prepend(metadata, labels)
	}
}
