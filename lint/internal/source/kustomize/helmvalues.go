package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"path"
	"reflect"
	"slices"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// The choices of valuesMerge.
const (
	override = "override"
	merge    = "merge"
	replace  = "replace"
)

// addValues adds the file that kustomize generates for Helm, and the additional ones that beat it.
func (c *inflation) addValues() {
	inline, name := c.entry.Get("valuesInline"), c.entry.Get("valuesFile")
	switch mode := cmp.Or(c.entry.Get("valuesMerge").String(), override); {
	case len(inline.Fields()) == 0 && name.String() != "":
		source.AddValuesFile(c.checkout.Snapshot, c.Spec, c.dir, name.Text())
	case len(inline.Fields()) == 0:
	case mode == replace:
		c.AddYAML(inline.YAML())
	case name.String() != "":
		// The file is added for its own problems, and gives way to the merge if it parses.
		source.AddValuesFile(c.checkout.Snapshot, c.Spec, c.dir, name.Text())
		c.addMerged(inline, c.Layers[0].Text, mode, false)
	case c.Chart.Path == "" && mode == merge:
		c.GiveUp(problem.Unchecked(c.entry.Get("valuesMerge").Place(), "this release went unchecked: its values are merged under the chart's own, which are not in the checkout"))
	default:
		defaults := text.Plain("{}")
		if file, err := c.checkout.Snapshot.Read(path.Join(c.Chart.Path, "values.yaml")); err == nil && c.Chart.Path != "" {
			defaults = file.Text()
		}
		c.addMerged(inline, defaults, mode, true)
	}
	for _, name := range c.entry.Get("additionalValuesFiles").Items() {
		source.AddValuesFile(c.checkout.Snapshot, c.Spec, c.dir, name.Text())
	}
}

// addMerged has kustomize's own code merge inline values and a values file, which may be the chart's defaults.
func (c *inflation) addMerged(inline *manifest.Value, content text.Text, mode string, isDefaults bool) {
	written, broken := manifest.First(manifest.Parse(content))
	if broken != nil || content.IsUnknown() {
		c.AddYAML(inline.WithoutNulls().YAML()) // The file's layer, or loading the chart, reports it.
		return
	}
	file := written.AsYAML12()
	merged, err := mergeValues(inline, content.String(), mode)
	if err != nil {
		c.GiveUp(clash(inline, file, err))
		return
	}
	c.Layers = nil
	c.noteLost(inline, merged, mode)
	c.noteAliases(written, merged, isDefaults)
	if isDefaults {
		dropDefaults(merged, written, inline)
		c.AddYAML(manifest.Relocate(merged, inline.Place(), inline, file).YAML())
		return
	}
	// As layers the two keep their own text, in which any fix can be spelt.
	layers := []*manifest.Value{file, inline}
	if mode == merge {
		slices.Reverse(layers)
	}
	asLayers := map[string]any{}
	for _, layer := range layers {
		own, _ := layer.Data().(map[string]any)
		helm.Overlay(asLayers, own)
	}
	if !reflect.DeepEqual(asLayers, merged) {
		layers = []*manifest.Value{manifest.Relocate(merged, inline.Place(), layers[1], layers[0])}
	}
	for _, layer := range layers {
		c.AddYAML(layer.YAML())
	}
}

// mergeValues takes the steps of kustomize's generator, which is not public.
func mergeValues(inline *manifest.Value, file, mode string) (merged map[string]any, err error) {
	skipSchemas()
	given, _ := inline.Data().(map[string]any)
	stronger, inlineErr := kyaml.FromMap(given)
	weaker, fileErr := kyaml.Parse(file)
	if err := cmp.Or(inlineErr, fileErr); err != nil {
		return nil, err
	}
	if mode == merge {
		stronger, weaker = weaker, stronger
	}
	node, err := merge2.Merge(stronger, weaker.Copy(), kyaml.MergeOptions{})
	if err != nil {
		return nil, err
	}
	decoded, err := node.Map()
	spelt, spellErr := json.Marshal(decoded)
	return merged, cmp.Or(err, spellErr, json.Unmarshal(spelt, &merged))
}

// clash reports the key that has another shape in the file than inline.
func clash(inline, file *manifest.Value, cause error) *problem.Problem {
	if errors.Is(cause, io.EOF) {
		return problem.Invalid(inline.Place(), "kustomize cannot merge valuesInline with a values file that is empty").
			WithHelp("write {} in that file, or use valuesMerge: replace")
	}
	found := problem.Invalid(inline.Place(), "kustomize cannot merge valuesInline with the values file: %v", cause)
	inline.Walk(func(key lint.Path, field manifest.Field) {
		theirs, _ := key.In(file.Data())
		own, other := field.Value.Shape(), lint.ShapeOf(theirs)
		bothAreSet, bothAreScalars := own != lint.Null && other != lint.Null, own.IsScalar() && other.IsScalar()
		if found.Key == nil && own != other && bothAreSet && !bothAreScalars {
			found = problem.Invalid(field.Value.Place(), "kustomize cannot merge %s, which is %s here and %s in %s", key, own, other, file.Place().File.Path)
			found.Key, found.Help = key, "write it as "+string(other)
		}
	})
	return found
}

// noteLost notes the inline values that are not in the merge.
func (c *inflation) noteLost(inline *manifest.Value, merged map[string]any, mode string) {
	inline.Walk(func(key lint.Path, field manifest.Field) {
		kept, isKept := key.In(merged)
		lost := release.Lost{Key: key, Value: field.Value.Data(), At: field.Value.Place()}
		switch {
		case field.Value.Shape() == lint.Map, field.Value.IsBlank(), isKept && helm.Equal(kept, lost.Value):
		case mode == override:
			lost.Why, lost.Help = "kustomize's own merge uses up a null, and Helm puts the default back", "put the null in one of additionalValuesFiles, or use valuesMerge: replace"
			c.Lost = append(c.Lost, lost)
		case c.entry.Get("valuesFile") == nil:
			lost.Why, lost.Help = "with valuesMerge: merge, the chart's own values beat valuesInline", "leave valuesMerge out"
			c.Lost = append(c.Lost, lost)
		}
	})
}

// noteAliases notes the aliases in a values file that are not in the merge. Helm puts a default back.
func (c *inflation) noteAliases(file *manifest.Value, merged map[string]any, isDefaults bool) {
	file.Walk(func(key lint.Path, field manifest.Field) {
		_, hasParent := key.Parent().In(merged)
		if _, isKept := key.In(merged); hasParent && !isKept && !isDefaults && field.Value.Written().Aliased {
			c.Lost = append(c.Lost, release.Lost{
				Key: key, Value: field.Value.Data(), At: field.Key.Place(), Why: "kustomize drops a YAML alias when it merges valuesInline",
				Help: "write the value out, or name the file under additionalValuesFiles",
			})
		}
	})
}

// dropDefaults takes out what only repeats the chart's defaults, since Helm adds those anyway.
func dropDefaults(merged map[string]any, defaults, inline *manifest.Value) {
	for key, value := range merged {
		usual, given := defaults.Get(key), inline.Get(key)
		inner, isMap := value.(map[string]any)
		if isMap && usual.Shape() == lint.Map {
			dropDefaults(inner, usual, given)
		}
		isEmptied, isGiven := isMap && len(inner) == 0, given != nil && helm.Equal(value, given.Data())
		if addsNothing := isEmptied || helm.Equal(value, usual.Data()); usual != nil && addsNothing && !isGiven {
			delete(merged, key)
		}
	}
}
