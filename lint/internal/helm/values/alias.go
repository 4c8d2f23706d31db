package values

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// findAliases notes the entries that YAML aliases put in several places.
func (m *Merged) findAliases() {
	paths := map[*yamlpos.Entry][]lint.Path{}
	for o := range m.Root.All() {
		if entry := m.origins[o].entry; entry != nil {
			paths[entry] = append(paths[entry], o.Path)
		}
	}
	m.aliases = map[string][]lint.Path{}
	for _, all := range paths {
		for _, path := range all {
			if len(all) > 1 {
				m.aliases[path.String()] = slices.Clip(all)
			}
		}
	}
}

// Aliases returns all the paths of an entry that is written once and stands in
// several places, this one among them. For any other, it returns none.
func (m *Merged) Aliases(path lint.Path) []lint.Path {
	if len(m.aliases) == 0 {
		return nil
	}
	return m.aliases[path.String()]
}
