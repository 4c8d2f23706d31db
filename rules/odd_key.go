package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

// oddKeyOut finds a slip in a map that the chart passes on whole, by the keys that its peers have.
func oddKeyOut(p *lint.Pass) {
	for o := range p.Overrides {
		key := o.Path.Last().Key
		if len(o.Path) < 2 || key == "" || p.Usage(o.Path).Direct || isKnown(p, o.Path) {
			continue
		}
		meant := p.Closest(key, keysOfPeers(o))
		// With host1 and host2, or host and hosts, each is a near miss of the other.
		isVariant := digitsOf(key) != digitsOf(meant) || key == meant+"s" || meant == key+"s"
		if meant != "" && !isVariant && p.Prints(key) {
			p.Report(lint.Diagnostic{
				Override: o, AtKey: true, Fixes: []lint.Suggestion{move(o, o.Path.Parent().Key(meant), false)},
				Message: fmt.Sprintf("%s is the only one of its kind that is spelt so; did you mean %s?", o.Path, meant),
			})
		}
	}
}

// minPeers is the number of other items that have to agree on a key, and maxPeers the number that are asked.
const minPeers, maxPeers = 2, 20

// keysOfPeers returns the keys that the map of an override lacks, and that several maps beside
// it have. It returns none if one of those has the override's own key.
func keysOfPeers(o *lint.Override) (keys []string) {
	own, _ := o.Parent.Value.(map[string]any)
	counts, peers := map[string]int{}, o.Parent.Parent.Children
	for _, peer := range peers[:min(len(peers), maxPeers)] {
		for _, entry := range peer.Children {
			key := entry.Path.Last().Key
			if entry != o && key == o.Path.Last().Key {
				return nil
			}
			if _, isOwn := own[key]; !isOwn {
				if counts[key]++; counts[key] == minPeers {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}
