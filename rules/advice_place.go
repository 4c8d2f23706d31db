package rules

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// How far a key may be from its place. A level that is left out counts 1, and one that has to be added counts 2.
const maxDetour, maxDetourOfFix = 4, 3

// maxPlaces is the number of equally good places past which a key, such as enabled, points nowhere.
const maxPlaces = 3

// misplacedKey looks for the nearest place in the chart where a value is put to use, also under a similar key.
func misplacedKey(p *lint.Pass, o *lint.Override) advice {
	byDetour := map[int][]lint.Path{}
	core := stem(o.Path.Last().Key)
	for _, place := range p.Paths() {
		if !strings.Contains(strings.ToLower(withoutSeparators(place.Last().Key+place.Parent().Last().Key)), core) {
			continue // That spares most of them the slower test.
		}
		if n := detour(p, o, place); n <= maxDetour && fits(p, o, place) {
			byDetour[n] = append(byDetour[n], place)
		}
	}
	for _, n := range slices.Sorted(maps.Keys(byDetour)) {
		if len(byDetour[n]) > maxPlaces {
			break
		}
		places := slices.DeleteFunc(byDetour[n], func(place lint.Path) bool { return !matters(p, o, place) })
		if len(places) > 0 && n > maxDetourOfFix {
			return advice{clause: "; the chart has " + oneOf(places)} // The same key may well belong to a part.
		} else if len(places) > 0 {
			return pointTo(o, places, "; did you mean %s?", false)
		}
	}
	if len(o.Children) != 1 || o.Shape() != lint.Map {
		return advice{}
	}
	found := misplacedKey(p, o.Children[0])
	if len(found.fixes) > 0 {
		change := found.fixes[0].Changes[0]
		found.clause = fmt.Sprintf("; did you mean %s for %s?", change.MoveTo, change.Override.Path)
	}
	return found
}

// detour measures the way from the path of an override to another place with its key.
func detour(p *lint.Pass, o *lint.Override, place lint.Path) (n int) {
	key, other := o.Path.Last().Key, place.Last().Key
	isSwapped := len(o.Path) > 1 && slices.Equal(place, o.Path.Parent().Parent().Key(key).Key(o.Path.Parent().Last().Key))
	switch {
	case isSwapped:
		return 0
	case slices.Equal(place, o.Path), key != other && (stem(key) == "" || stem(key) != stem(other)):
		return math.MaxInt
	case key != other:
		n++
	}
	added, dropsKnown := slices.Clone(place.Parent()), false
	for i, step := range o.Path.Parent() {
		if at := slices.Index(added, step); at >= 0 {
			added = slices.Delete(added, at, at+1)
		} else {
			n, dropsKnown = n+1, dropsKnown || mayUse(p, o.Path[:i+1])
		}
	}
	// What is set for one part of a chart is not meant for another, and mesh.telemetry.enabled not for all of the mesh.
	if dropsKnown && (len(added) > 0 || isSwitchKey(o) || key != other) {
		return math.MaxInt
	}
	// Under a parent of another name, a switch is another thing's, and so is a key whose old parent is gone.
	if len(added) > 0 && place.Parent().Last() != o.Path.Parent().Last() && (isSwitchKey(o) || n > 0 && key == other) {
		return math.MaxInt
	}
	return n + 2*len(added)
}

// keyOfSubchart finds a value that stands beside a subchart's switch, and not under its name.
func keyOfSubchart(p *lint.Pass, o *lint.Override) advice {
	var places []lint.Path
	for _, subchart := range p.Subcharts {
		place := subchart.Path.Key(o.Path.Last().Key)
		isBeside := func(path lint.Path) bool { return len(path) > 1 && slices.Equal(path.Parent(), o.Path.Parent()) }
		if slices.ContainsFunc(subchart.Switches, isBeside) &&
			isKnown(p, place) && fits(p, o, place) && matters(p, o, place) {
			places = append(places, place)
		}
	}
	return pointTo(o, places, "; a subchart's values go under its name, as in %s", false)
}

// matters reports whether an override would be put to use at a path, if only once its own block is on.
func matters(p *lint.Pass, o *lint.Override, path lint.Path) bool {
	effect := p.Try(lint.Change{Override: o, MoveTo: path})
	isDefault := fmt.Sprint(defaultAt(p, path)) == fmt.Sprint(o.Value) && p.Usage(path).Read
	isOfOtherBlock := func(s lint.Switch) bool { return !slices.Contains(o.Path, s.Path.Parent().Last()) }
	isParked := p.Usage(path).Needs != nil && !slices.ContainsFunc(p.Usage(path).Needs, isOfOtherBlock)
	return effect.Renders && (isDefault || isParked || !effect.None()) && !slices.Equal(path, o.Path)
}

// needlessLevel finds a key that wraps known ones, such as the chart's own name.
func needlessLevel(p *lint.Pass, o *lint.Override) advice {
	fix := lint.Suggestion{Title: "Take the key " + o.Path.Last().Key + " out"}
	var places []lint.Path
	for _, child := range o.Children {
		place := o.Path.Parent().Key(child.Path.Last().Key)
		// The switch of a part that is gone is not meant for the whole.
		isOwnSwitch := isSwitchKey(child) && len(o.Children) == 1 && len(o.Path) > 1
		if isOwnSwitch || !isKnown(p, place) || !fits(p, child, place) || !matters(p, child, place) {
			return advice{}
		}
		places, fix.Changes = append(places, place), append(fix.Changes, lint.Change{Override: child, MoveTo: place})
	}
	if len(places) == 0 {
		return advice{}
	}
	return advice{fmt.Sprintf("; what is under it belongs one level up, as in %s", places[0]), []lint.Suggestion{fix}}
}
