package bare

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// A vocabulary holds the keys that a chart knows.
type vocabulary struct {
	// top holds the top-level keys: those of the defaults, those that templates name, and the
	// subcharts. Each has the keys beneath it, or none if any may do.
	top map[string][]string
	// fields are the words that follow a dot in a template.
	fields map[string]bool
}

// fieldChain matches .Values.image.tag, also as in (.Values.image).tag.
var fieldChain = regexp.MustCompile(`(?:\.\w+\)?)+`)

func (c *candidate) readVocabulary() *vocabulary {
	v := &vocabulary{top: map[string][]string{}, fields: map[string]bool{}}
	for _, content := range c.templates() {
		for _, chain := range fieldChain.FindAllString(content, -1) {
			words := strings.FieldsFunc(chain, func(char rune) bool { return char == '.' || char == ')' })
			for i, word := range words {
				if v.fields[word] = true; i > 0 && words[i-1] == "Values" {
					v.top[word] = nil
				}
			}
		}
	}
	for _, entry := range mapIn(c.repository.Snapshot, c.dir+"/values.yaml").Merged() {
		v.top[entry.Key.Value] = keysOf(entry.Value)
	}
	for _, declared := range c.metadata().Dependencies {
		v.top[cmp.Or(declared.Alias, declared.Name)] = nil
	}
	entries, _ := c.repository.Snapshot.ReadDir(c.dir + "/charts") // Most charts have no such folder.
	for _, entry := range entries {
		v.top[entry.Name()] = nil
	}
	return v
}

func keysOf(node *yamlpos.Node) (keys []string) {
	for _, entry := range node.Merged() {
		keys = append(keys, entry.Key.Value)
	}
	return keys
}

func (v *vocabulary) has(key string) bool {
	_, isKnown := v.top[key]
	return isKnown
}

// meant returns the top-level key that the chart has for one, or for a slip of it, or "".
func (v *vocabulary) meant(key string) string {
	if v.has(key) {
		return key
	}
	return spelling.Closest(key, slices.Sorted(maps.Keys(v.top)))
}

// isStranger reports whether a file has next to no top-level key that can be
// meant for the chart. One in six may be the same by chance.
func (v *vocabulary) isStranger(top *yamlpos.Node) bool {
	entries := top.Merged()
	shared := slices.DeleteFunc(slices.Clone(entries), func(entry *yamlpos.Entry) bool {
		return entry.Key.Value != "global" && !entry.Value.Aliased && v.meant(entry.Key.Value) == ""
	})
	return 5*len(shared) < len(entries)
}

// isAloneWith reports whether a file has a top-level key that no other of some charts knows.
func (v *vocabulary) isAloneWith(top *yamlpos.Node, charts []*candidate) bool {
	return slices.ContainsFunc(keysOf(top), func(key string) bool {
		return v.has(key) &&
			!slices.ContainsFunc(charts, func(c *candidate) bool { return c.vocabulary() != v && c.vocabulary().has(key) })
	})
}

// share returns how much of a file the chart knows, slips included, from 0 to 1.
// Globals count for nothing, since any chart takes them.
func (v *vocabulary) share(top *yamlpos.Node) float64 {
	var known, all float64
	isAnyExact := false
	for _, entry := range top.Merged() {
		key := v.meant(entry.Key.Value)
		switch {
		case entry.Key.Value == "global", entry.Value.Aliased && key == "":
			continue
		case key != "":
			known += v.shareBeneath(keysOf(entry.Value), v.top[key])
		}
		all, isAnyExact = all+1, isAnyExact || key == entry.Key.Value
	}
	if !isAnyExact {
		return 0
	}
	return known / all
}

// shareBeneath looks one level down, where two charts with the same outline differ.
func (v *vocabulary) shareBeneath(given, usual []string) float64 {
	if len(usual) == 0 || len(given) == 0 {
		return 1
	}
	unknown := slices.DeleteFunc(slices.Clone(given), func(key string) bool {
		return slices.Contains(usual, key) || v.fields[key] || spelling.Closest(key, usual) != ""
	})
	// The key itself is half of the evidence.
	return 1 - float64(len(unknown))/float64(len(given))/2
}
