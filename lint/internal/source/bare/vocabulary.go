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
	defaults *yamlpos.Node
	// top holds the top-level keys: those of the defaults, those that templates
	// name, and the subcharts.
	top map[string]bool
	// subcharts take keys that nothing here tells.
	subcharts []string
	// fields are the words that follow a dot in a template.
	fields map[string]bool
}

// fieldChain matches .Values.image.tag, also as in (.Values.image).tag.
var fieldChain = regexp.MustCompile(`(?:\.\w+\)?)+`)

func (c *candidate) readVocabulary() *vocabulary {
	v := &vocabulary{
		defaults: mapIn(c.repository.Snapshot, c.dir+"/values.yaml"), top: map[string]bool{}, fields: map[string]bool{},
	}
	for _, entry := range v.defaults.Merged() {
		v.top[entry.Key.Value] = true
	}
	for _, declared := range c.metadata().Dependencies {
		v.subcharts = append(v.subcharts, cmp.Or(declared.Alias, declared.Name))
	}
	entries, _ := c.repository.Snapshot.ReadDir(c.dir + "/charts") // Most charts have no such folder.
	for _, entry := range entries {
		v.subcharts = append(v.subcharts, entry.Name())
	}
	for _, name := range v.subcharts {
		v.top[name] = true
	}
	for _, content := range c.templates() {
		for _, chain := range fieldChain.FindAllString(content, -1) {
			words := strings.FieldsFunc(chain, func(char rune) bool { return char == '.' || char == ')' })
			for i, word := range words {
				if v.fields[word] = true; i > 0 && words[i-1] == "Values" {
					v.top[word] = true
				}
			}
		}
	}
	return v
}

// meant returns the top-level key that the chart has for one, or for a slip of it, or "".
func (v *vocabulary) meant(key string) string {
	if v.top[key] {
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
	return slices.ContainsFunc(top.Merged(), func(entry *yamlpos.Entry) bool {
		key := entry.Key.Value
		return v.top[key] &&
			!slices.ContainsFunc(charts, func(c *candidate) bool { return c.vocabulary() != v && c.vocabulary().top[key] })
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
		case slices.Contains(v.subcharts, key):
			known++
		case key != "":
			known += v.shareBeneath(entry.Value, v.defaults.Get(key))
		}
		all, isAnyExact = all+1, isAnyExact || key == entry.Key.Value
	}
	if !isAnyExact {
		return 0
	}
	return known / all
}

// shareBeneath looks one level down, where two charts with the same outline differ.
func (v *vocabulary) shareBeneath(given, usual *yamlpos.Node) float64 {
	var keys []string
	for _, entry := range usual.Merged() {
		keys = append(keys, entry.Key.Value)
	}
	entries := given.Merged()
	if len(keys) == 0 || len(entries) == 0 {
		return 1
	}
	unknown := slices.DeleteFunc(slices.Clone(entries), func(entry *yamlpos.Entry) bool {
		return slices.Contains(keys, entry.Key.Value) || v.fields[entry.Key.Value] ||
			spelling.Closest(entry.Key.Value, keys) != ""
	})
	// The key itself is half of the evidence.
	return 1 - float64(len(unknown))/float64(len(entries))/2
}
