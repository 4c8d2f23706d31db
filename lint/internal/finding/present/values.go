package present

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Document holds a release's values, masked.
type Document struct {
	// YAML has the origin of each value in a comment.
	YAML string `json:"-"`
	// Masked says that there was a secret to mask.
	Masked  bool            `json:"masked,omitempty"`
	JSON    json.RawMessage `json:"values"`
	Origins []Origin        `json:"origins"`
}

// An Origin says where a value was written.
type Origin struct {
	// Key is in --set syntax.
	Key string `json:"key"`
	// Location is nowhere for a default of the chart.
	Location lint.Location `json:"location,omitzero"`
	Default  bool          `json:"default,omitempty"`
}

// Values presents the overrides, laid over some defaults, which may be nil.
func (p Presenter) Values(merged *values.Merged, defaults map[string]any) Document {
	all := helm.CloneMap(defaults)
	helm.Overlay(all, merged.Values)
	hidden := p.Secrets.HideValue(nil, all, false)
	w := &valuesWriter{Presenter: p, merged: merged, masked: !helm.Equal(hidden, all)}
	encoded, _ := json.Marshal(w.write(nil, hidden, merged.Root, "")) // Helm's values all came through JSON.
	return Document{YAML: cmp.Or(w.yaml.String(), "{}\n"), JSON: encoded, Origins: w.origins, Masked: w.masked}
}

type valuesWriter struct {
	Presenter
	merged  *values.Merged
	yaml    strings.Builder
	origins []Origin
	masked  bool
}

// write writes what is inside a map or a list, and returns that as it is shown. The
// override is nil where the user wrote nothing. The first line starts with
// margin, which may end in the dash of a list item.
func (w *valuesWriter) write(path lint.Path, container any, o *lint.Override, margin string) any {
	children := map[lint.Step]*lint.Override{}
	var keys []string
	if o != nil {
		for _, child := range o.Children {
			children[child.Path.Last()], keys = child, append(keys, child.Path.Last().Key)
		}
	}
	indent := strings.Repeat(" ", len(margin))
	if items, isList := container.([]any); isList {
		masked := make([]any, len(items))
		for i, item := range items {
			at := path.Index(i)
			masked[i], margin = w.writeValue(at, item, children[at.Last()], margin+"-"), indent
		}
		return masked
	}

	// The user's keys come in the order written, and then the defaults.
	entries, _ := container.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if children[lint.Step{Key: key}] == nil {
			keys = append(keys, key)
		}
	}
	masked := map[string]any{}
	for _, key := range keys {
		at, shownKey := path.Key(key), w.Secrets.Hide(key)
		w.masked = w.masked || shownKey != key
		masked[shownKey] = w.writeValue(at, entries[key], children[at.Last()], margin+yamlpos.Quote(shownKey)+":")
		margin = indent
	}
	return masked
}

// writeValue writes a value after its key or its dash.
func (w *valuesWriter) writeValue(path lint.Path, value any, o *lint.Override, start string) any {
	if !helm.IsEmpty(value) && !lint.ShapeOf(value).IsScalar() {
		if path.Last().IsIndex {
			return w.write(path, value, o, start+" ")
		}
		w.yaml.WriteString(start + "\n")
		indent := len(start) - len(strings.TrimLeft(start, " -"))
		return w.write(path, value, o, strings.Repeat(" ", indent+2))
	}
	origin, comment := Origin{Key: w.Secrets.Hide(path.String()), Default: o == nil}, "default"
	if o != nil {
		origin.Location = w.Location(w.merged.Place(o).Span)
		comment = originComment(origin.Location, o)
	}
	if s, isString := value.(string); isString {
		value = withUnknown(s)
	}
	w.origins = append(w.origins, origin)
	fmt.Fprintf(&w.yaml, "%s %s # %s\n", start, values.FlowYAML(value), comment)
	return value
}

func originComment(at lint.Location, o *lint.Override) string {
	comment := cmp.Or(at.Flag, string(o.Syntax))
	if at.File != "" {
		// A file's name may hold a line break, which would end the comment.
		name := strconv.QuoteToGraphic(at.File)
		comment = fmt.Sprintf("%s:%d", name[1:len(name)-1], at.Line)
	}
	if o.Unknown {
		comment += ", not known here"
	}
	return comment
}

// JSON spells a value whose secrets are masked on one line.
func (p Presenter) JSON(value any) json.RawMessage {
	return json.RawMessage(withUnknown(values.JSON(value)))
}

func withUnknown(s string) string { return strings.ReplaceAll(s, text.StandIn, "(unknown)") }

// Field spells a part of a manifest as JSON, or nothing as nil. It masks the secrets in it, or all of it.
func (p Presenter) Field(path lint.Path, value any, isSecret bool) json.RawMessage {
	if value == nil {
		return nil
	}
	// A text in which a decoy has found the secrets needs no guesses by its look.
	if s, _ := value.(string); isSecret || !strings.Contains(s, secret.Mask) {
		value = p.Secrets.HideValue(path, value, isSecret)
	}
	return json.RawMessage(values.JSON(helm.MapStrings(value, p.echo)))
}
