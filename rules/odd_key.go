package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// oddKeyOut finds a slip in a map that the chart passes on whole, by the keys that most of its peers have.
func oddKeyOut(p *lint.Pass) {
	byPeers := map[string]map[string][]*lint.Override{}
	for o := range p.Overrides {
		if key, peers := o.Path.Last().Key, peersOf(o); key != "" && len(o.Path) > 1 {
			if byPeers[peers] == nil {
				byPeers[peers] = map[string][]*lint.Override{}
			}
			byPeers[peers][key] = append(byPeers[peers][key], o)
		}
	}
	for o := range p.Overrides {
		key, byKey := o.Path.Last().Key, byPeers[peersOf(o)]
		if own := len(byKey[key]); own == 0 || own > maxOdd || len(byKey) > maxPeerKeys {
			continue
		}
		usual := slices.DeleteFunc(slices.Sorted(maps.Keys(byKey)), func(other string) bool {
			return hasSibling(o, other) || len(byKey[other]) <= len(byKey[key]) || byKey[other][0].Shape() != o.Shape()
		})
		if meant := p.Slip(key, usual); meant != "" && !isKnown(p, o.Path) && p.Prints(key) {
			p.Report(lint.Diagnostic{
				Override: o, AtKey: true, Fixes: []lint.Suggestion{move(o, o.Path.Parent().Key(meant), false)},
				Message: fmt.Sprintf("%s is spelt otherwise than in %d maps like it; did you mean %s?", o.Path, len(byKey[meant]), meant),
			})
		}
	}
}

// A slip is made in up to maxOdd maps. Past maxPeerKeys, the keys are names and no fields.
const maxOdd, maxPeerKeys = 2, 100

// peersOf returns what is equal for the keys of like maps: the items of a list, or the entries of a map.
func peersOf(o *lint.Override) string {
	if o.Path.HasIndex() {
		return o.Path.Parent().WithoutIndexes().String()
	}
	return o.Path.Parent().Parent().String() + ".*"
}
