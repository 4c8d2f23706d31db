package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// misplacedKey looks for the same key further out, and then under a sibling.
func misplacedKey(p *lint.Pass, o *lint.Override) advice {
	parent := o.Path.Parent()
	var above []lint.Path
	for depth := range slices.Backward(parent) {
		above = append(above, parent[:depth])
	}
	places := placesFor(p, o, above)
	// Further out, mesh.telemetry.enabled would switch all of the mesh.
	if len(places) == 0 || slices.Contains([]string{"enabled", "enable", "create"}, o.Path.Last().Key) {
		places = placesFor(p, o, under(p, parent))
	}
	return pointTo(o, places, "; did you mean %s?", false)
}

// keyOfSubchart finds a value that stands beside a subchart's switch, and not under its name.
func keyOfSubchart(p *lint.Pass, o *lint.Override) advice {
	var homes []lint.Path
	for _, subchart := range p.Subcharts {
		if slices.ContainsFunc(subchart.Switches, func(path lint.Path) bool {
			return len(path) > 1 && slices.Equal(path.Parent(), o.Path.Parent())
		}) {
			homes = append(homes, subchart.Path)
		}
	}
	return pointTo(o, placesFor(p, o, homes), "; a subchart's values go under its name, as in %s", false)
}

// distantKey looks two levels further in, where the same key may well belong to
// a part. So it offers no fix.
func distantKey(p *lint.Pass, o *lint.Override) advice {
	places := placesFor(p, o, under(p, under(p, o.Path.Parent())...))
	return advice{clause: pointTo(o, places, "; the chart has %s", false).clause}
}

func under(p *lint.Pass, homes ...lint.Path) (inner []lint.Path) {
	for _, home := range homes {
		for _, key := range p.Keys(home) {
			inner = append(inner, home.Key(key))
		}
	}
	return inner
}

// placesFor returns where among some maps an override's key is at home. A key
// that is everywhere, such as enabled, points nowhere.
func placesFor(p *lint.Pass, o *lint.Override, homes []lint.Path) (places []lint.Path) {
	for _, home := range homes {
		if place := home.Key(o.Path.Last().Key); isKnown(p, place) && fits(p, o, place) && !slices.Equal(place, o.Path) {
			places = append(places, place)
		}
	}
	if len(places) > 3 {
		return nil
	}
	return slices.DeleteFunc(places, func(place lint.Path) bool { return !matters(p, o, place) })
}

// matters reports whether an override would render at a path, and be more than tolerated.
func matters(p *lint.Pass, o *lint.Override, path lint.Path) bool {
	_, declared := p.Default(path)
	effect := p.Try(lint.Change{Override: o, MoveTo: path})
	return effect.Renders && (declared || p.Usage(path).Off != nil || !effect.None())
}

// templatePrefix finds a key that was copied from a template, .Values and all.
func templatePrefix(p *lint.Pass, o *lint.Override) advice {
	if !strings.EqualFold(o.Path.String(), "Values") {
		return advice{}
	}
	return needlessLevel(p, o)
}

// needlessLevel finds a key that wraps known ones, such as the chart's own name.
func needlessLevel(p *lint.Pass, o *lint.Override) advice {
	fix := lint.Suggestion{Title: "Take the key " + o.Path.Last().Key + " out"}
	var places []lint.Path
	for _, child := range o.Children {
		place := o.Path.Parent().Key(child.Path.Last().Key)
		if !isKnown(p, place) || !fits(p, child, place) || !matters(p, child, place) {
			return advice{}
		}
		places, fix.Changes = append(places, place), append(fix.Changes, lint.Change{Override: child, MoveTo: place})
	}
	if len(places) == 0 {
		return advice{}
	}
	return advice{fmt.Sprintf("; what is under it belongs one level up, as in %s", places[0]), []lint.Suggestion{fix}}
}
