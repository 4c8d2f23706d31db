package flux

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

func (reference referenced) targetPath() string { return reference.Get("targetPath").String() }

// addTargetPath hands path and content to the --set parser, as Flux does.
func (r *reader) addTargetPath(reference referenced, inline *manifest.Value, earlier, later []referenced) {
	// Anything in the cluster may read the same key of a ConfigMap or a Secret.
	target, content := reference.Get("targetPath").Text(), reference.content.SharedIf(text.Always)
	layer, value := values.Layer{Syntax: lint.Set, OneKey: true}, content
	switch s := content.String(); {
	case reference.Get("literal").IsTrue():
		escaped := strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`).Replace(s)
		layer.Syntax, value = lint.SetString, text.Computed(escaped, content.Place())
	case s != "" && s[0] == s[len(s)-1] && strings.Contains(quotes, s[:1]):
		start := len(s) - len(strings.TrimLeft(s, quotes))
		layer.Syntax, value = lint.SetString, content.Slice(start, max(start, len(strings.TrimRight(s, quotes))))
		fallthrough
	default:
		layer.Respell = func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
			if pair != layer.Text.All() || len(with) != 1 || with[0].Syntax != lint.Set && with[0].Syntax != lint.SetString {
				return nil, false
			}
			spelt := with[0].Value
			if with[0].Syntax == lint.SetString {
				spelt = `"` + spelt + `"`
			}
			edits, ok := content.Edit(content.All(), spelt)
			if with[0].Key == target.String() {
				return edits, ok
			}
			renamed, renames := target.Edit(target.All(), with[0].Key)
			return append(edits, renamed...), ok && renames
		}
	}
	layer.Text = text.Concat(target, text.Plain("="), value)
	r.Layers = append(r.Layers, layer)

	if path, _ := values.ParsePath(target.String()); !content.IsUnknown() && isContested(path, inline, earlier, later) {
		p := problem.Skipped(target.Place(), "%s went unchecked, since it is also set elsewhere and Flux does not always let targetPath win", path)
		p.Key = path
		r.Report(p)
		r.Layers = append(r.Layers, values.Layer{
			Syntax: lint.Set, Text: text.Concat(target, text.Plain("="), text.Unknown(target.Place())),
		})
	}
}

const quotes = `"'`

// isContested reports whether something may override a targetPath.
//
// Flux documents that targetPath wins, but merges the inline values once more
// at the end. So it wins only by changing one of their own maps or lists, and an
// earlier entry makes it work on a copy of the maps.
func isContested(path lint.Path, inline *manifest.Value, earlier, later []referenced) bool {
	if _, isInline := path.In(inline.Data()); isInline {
		return !path.HasIndex() && (len(path) == 1 || len(earlier) > 0)
	}
	return slices.ContainsFunc(later, func(other referenced) bool {
		document, _ := manifest.First(manifest.Parse(other.content))
		_, sets := path.In(document.Data())
		return other.targetPath() == "" && sets
	})
}
