package values

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

func (m *Merged) addYAML(layer *Layer) {
	if layer.IsUnknown() {
		m.leaveOut(unknownLayer(layer))
		return
	}
	if text.IsEncryptedWhole(layer.Text.String()) {
		m.leaveOut(*problem.Skipped(layer.Text.Locate(text.Range{}), "these values are encrypted, so they went unchecked"))
		return
	}
	documents, err := yamlpos.Parse(layer.Text)
	positionErr, _ := errors.AsType[*yamlpos.Error](err)
	// Helm's parser must not be given what is over a limit.
	if positionErr != nil && positionErr.OverLimit && (len(documents) == 0 || layer.ByHelm4) {
		at := layer.Text.Locate(positionErr.Range)
		m.leaveOut(*problem.OverLimit(at, "these values were not read: %s", positionErr.Message))
		return
	}
	if layer.ByHelm4 {
		m.addByHelm4(layer, documents, positionErr)
		return
	}
	var first *yamlpos.Node
	if len(documents) > 0 {
		first, positionErr = documents[0], nil
		m.reportIgnored(documents[1:])
	}
	given := map[string]any{}
	if err := yaml.Unmarshal([]byte(layer.Text.String()), &given); err != nil {
		m.reportYAML(layer, cmp.Or(positionErr, placeError(first, err)), err.Error())
		return
	}
	m.recordDocument(layer, given, first)
	helm.Overlay(m.Values, given)
}

// recordDocument records the values of a document, and drops their ciphertext.
// Its node is nil if only Helm can parse it.
func (m *Merged) recordDocument(layer *Layer, given map[string]any, document *yamlpos.Node) {
	if text.IsEncrypted(layer.Text.String()) {
		dropCiphertext(given)
	}
	m.recordYAML(nil, write{layer: layer, value: given, document: document, node: document})
}

// recordYAML records what lies beneath a value that was itself written by parent.
func (m *Merged) recordYAML(path lint.Path, parent write) {
	descend := func(path lint.Path, w write) {
		m.record(path, w)
		m.recordYAML(path, w)
	}
	// Where the two parsers differ, a value takes the place of its parent.
	inherited := parent
	inherited.entry, inherited.node = nil, nil

	switch container := parent.value.(type) {
	case []any:
		for i, item := range container {
			w := inherited
			if w.value = item; i < len(parent.node.List()) {
				w.node = parent.node.Items[i]
				w.key, w.at = text.Range{}, w.node.Range
				if w.at.Start == w.at.End {
					w.key = text.Range{Start: max(w.at.Start-1, 0), End: w.at.End} // the dash
				}
			}
			descend(path.Index(i), w)
		}
	case map[string]any:
		entries := m.entriesByKey(path, parent)
		for _, key := range slices.Sorted(maps.Keys(container)) {
			w := inherited
			if w.value, w.entry = container[key], entries[key]; w.entry != nil {
				w.node = w.entry.Value
				w.key, w.at = w.entry.Key.Range, w.node.Range
			}
			descend(path.Key(key), w)
		}
	}
}

// entriesByKey returns the entry in force for each key of a mapping, as Helm
// reads it. It reports the keys that are written twice.
func (m *Merged) entriesByKey(path lint.Path, mapping write) map[string]*yamlpos.Entry {
	if mapping.node == nil {
		return nil
	}
	entries := map[string]*yamlpos.Entry{}
	isOwn := func(entry *yamlpos.Entry) bool {
		i, found := slices.BinarySearchFunc(mapping.node.Entries, entry, func(a, b *yamlpos.Entry) int {
			return a.Start - b.Start
		})
		return found && mapping.node.Entries[i] == entry
	}
	for _, entry := range mapping.node.Merged() {
		key := helmKey(entry.Key)
		// Overriding what a merge key brought in is the purpose of merge keys.
		if earlier := entries[key]; earlier != nil && isOwn(earlier) && isOwn(entry) {
			m.reportDuplicate(mapping.layer, path.Key(key), earlier, entry)
		}
		entries[key] = entry
	}
	return entries
}

// maybeTyped matches the plain scalars that YAML 1.1 may not take for strings.
var maybeTyped = regexp.MustCompile(`^([-+.0-9]|(?i:y|n|yes|no|on|off|true|false)$)`)

// helmKey returns the string that Helm makes of a key: "true" for on, "493" for 0755.
func helmKey(key *yamlpos.Node) string {
	if key.Style != yamlpos.Plain || key.Tag == "!!str" || !maybeTyped.MatchString(key.Value) {
		return key.Value
	}
	var parsed map[string]any
	if err := yaml.Unmarshal([]byte(key.Value+": 0"), &parsed); err == nil {
		for name := range parsed {
			return name
		}
	}
	return key.Value
}

func (m *Merged) reportYAML(layer *Layer, cause *yamlpos.Error, helmSays string) {
	p := problem.Problem{
		Rule: rule.ValuesSyntax, Message: cause.Message, At: layer.Text.Locate(cause.Range), HelmSays: helmSays,
	}
	if cause.Repair != nil {
		// Braces that are not Helm's are a placeholder that nothing has filled in.
		written := cause.Of(layer.Text.String())
		safe := !strings.HasPrefix(written, "{{") || strings.HasPrefix(strings.TrimLeft(written, "{- $"), ".") ||
			strings.Contains(written, `include "`)
		p.Fixes = problem.FixIn(layer.Text, cause.Range, cause.Repair.With, cause.Repair.Title, safe)
	}
	m.reportSyntax(layer, p)
}

func (m *Merged) reportSyntax(layer *Layer, p problem.Problem) {
	if layer.Text.IsUnknown() {
		p = unknownLayer(layer) // The text that replaces the stand-in may well make this valid.
	}
	m.leaveOut(p)
}

func unknownLayer(layer *Layer) problem.Problem {
	start := strings.Index(layer.Text.String(), text.StandIn)
	at := layer.Text.Locate(text.Range{Start: start, End: start + len(text.StandIn)})
	return *problem.Skipped(at, "these values are known only at deploy time, so they went unchecked")
}

func (m *Merged) reportDuplicate(layer *Layer, path lint.Path, earlier, later *yamlpos.Entry) {
	s := layer.Text.String()
	if strings.Contains(later.Key.Value, text.StandIn) {
		return
	}
	p := problem.Problem{
		Rule: rule.DuplicateKey, Key: path, At: layer.Text.Locate(later.Key.Range),
		Message: fmt.Sprintf("%s is written twice, and Helm discards the first one whole", path),
		Help:    "merge the two into one",
		Related: []problem.Related{
			{Message: "this one is discarded", Key: path, At: layer.Text.Locate(earlier.Key.Range).Span},
		},
	}
	// A template prints common values and then an app's own, so that those win.
	isLayered := layer.Reprinted && !slices.EqualFunc(p.At.Trail, layer.Text.Locate(earlier.Key.Range).Trail,
		func(a, b text.Stop) bool { return a.Span == b.Span })
	if isLayered || earlier.Of(s) == later.Of(s) || earlier.Value.IsNull() {
		p.Severity = lint.Info
	}
	m.Problems = append(m.Problems, p)
}

// placeError places an error that Helm raises for well-formed YAML. Helm gives
// no line for most of these.
func placeError(document *yamlpos.Node, err error) *yamlpos.Error {
	reason := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "error converting YAML to JSON: "), "yaml: ")
	if document == nil {
		return &yamlpos.Error{Message: reason}
	}
	if document.Kind != yamlpos.Mapping {
		return &yamlpos.Error{Range: document.Range, Message: "values must be a map of `key: value` pairs, and this is not"}
	}
	if found := document.NotJSON(); found != nil {
		return found
	}
	return &yamlpos.Error{Range: text.Range{Start: document.Start, End: document.Start}, Message: reason}
}

// dropCiphertext leaves of a document that SOPS has encrypted what Helm gets
// once it is decrypted: the same keys with unknown values, and no sops block.
func dropCiphertext(document map[string]any) {
	if _, signed := (lint.Path{}).Key("sops").Key("mac").In(document); signed {
		delete(document, "sops")
	}
	for key, value := range document {
		document[key] = helm.MapStrings(value, func(s string) string {
			if text.IsEncrypted(s) {
				return text.StandIn
			}
			return s
		})
	}
}
