package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
)

// Advice is a guess at which key a user meant.
type advice struct {
	// clause continues a message.
	clause string
	fixes  []lint.Suggestion
}

func (a advice) addTo(d *lint.Diagnostic) { d.Message, d.Fixes = d.Message+a.clause, a.fixes }

// adviseOn asks each explanation for a stray key in turn, the surest first.
func adviseOn(p *lint.Pass, o *lint.Override) advice {
	for _, explain := range []func(*lint.Pass, *lint.Override) advice{
		strayCharacters, dottedKey, splitKey, aliasedSubchart, lineOfText, misspeltKey, needlessLevel,
		keyOfSubchart, similarKey, missingSwitch, misplacedKey, misspeltParent,
	} {
		if found := explain(p, o); found.clause != "" && renders(p, found) {
			return found
		}
	}
	return advice{}
}

// renders reports whether following some advice keeps the release from failing.
// If it fails anyway, there is no telling.
func renders(p *lint.Pass, found advice) bool {
	return len(found.fixes) == 0 || p.Try(found.fixes[0].Changes...).Renders || !p.Try().Renders
}

func isKnown(p *lint.Pass, path lint.Path) bool {
	return slices.Contains(p.Keys(path.Parent()), path.Last().Key)
}

func mayUse(p *lint.Pass, path lint.Path) bool { return isKnown(p, path) || p.Usage(path).Read }

// fits reports whether all that the user wrote under o would be known at path.
func fits(p *lint.Pass, o *lint.Override, path lint.Path) bool {
	return !slices.ContainsFunc(o.Children, func(child *lint.Override) bool {
		return !mayUse(p, slices.Concat(path, child.Path[len(o.Path):]))
	})
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "").Replace

// rename is safe where the two keys differ only in how they are written.
func rename(o *lint.Override, key string) lint.Suggestion {
	return move(o, o.Path.Parent().Key(key),
		strings.EqualFold(withoutSeparators(cleanKey(o.Path.Last().Key)), withoutSeparators(key)))
}

// cleanKey removes what quoting and pasting leave in a key.
func cleanKey(key string) string {
	return strings.TrimSpace(strings.Map(func(char rune) rune {
		if unicode.In(char, unicode.Cf, unicode.Quotation_Mark) {
			return -1
		}
		return char
	}, key))
}

func strayCharacters(p *lint.Pass, o *lint.Override) advice {
	key := o.Path.Last().Key
	clean := cleanKey(key)
	switch {
	case strings.HasPrefix(key, "\u00a0"):
		return advice{clause: "; the line is indented with no-break spaces, which YAML takes for part of the key"}
	case clean == key || !isKnown(p, o.Path.Parent().Key(clean)):
		return advice{}
	case o.Syntax != lint.YAML && (strings.ContainsAny(key, `"'“‘`) || strings.HasPrefix(o.Text, " ")):
		// The value has its share of them, which a rename would leave behind.
		return advice{clause: "; quotes or spaces became part of the key " + clean}
	}
	return advice{"; it is " + clean + " with a quote, a space or an invisible character", []lint.Suggestion{rename(o, clean)}}
}

func dottedKey(p *lint.Pass, o *lint.Override) advice {
	keys := strings.Split(o.Path.Last().Key, ".")
	meant := o.Path.Parent()
	for _, key := range keys {
		meant = meant.Key(key)
	}
	if strings.Contains(o.KeyText, "]") && o.Syntax == lint.YAML {
		return advice{clause: "; dots and indexes are the syntax of --set, and in a file they are part of one name"}
	}
	if len(keys) == 1 || !isKnown(p, meant[:len(o.Path)]) || !mayUse(p, meant) {
		return advice{}
	}
	nest := move(o, meant, true)
	nest.Title = "Nest the keys"
	return advice{fmt.Sprintf("; here the dots are part of one name, so it is not %s", meant), []lint.Suggestion{nest}}
}

// splitKey finds log: {level: x} where the chart has the one key log.level.
func splitKey(p *lint.Pass, o *lint.Override) advice {
	for inner := range o.All() {
		var keys []string
		for _, step := range inner.Path[len(o.Path)-1:] {
			keys = append(keys, step.Key)
		}
		if meant := o.Path.Parent().Key(strings.Join(keys, ".")); isKnown(p, meant) {
			fix := move(inner, meant, true)
			fix.Title = "Write it as the one key " + meant.String()
			return advice{fmt.Sprintf("; the chart's key has a dot in its name: %s", meant), []lint.Suggestion{fix}}
		}
	}
	return advice{}
}

func aliasedSubchart(p *lint.Pass, o *lint.Override) advice {
	var aliases []lint.Path
	for _, subchart := range p.Subcharts {
		if subchart.Name == o.Path.Last().Key && slices.Equal(subchart.Path.Parent(), o.Path.Parent()) {
			aliases = append(aliases, subchart.Path)
		}
	}
	return pointTo(o, aliases, "; that subchart goes by its alias, %s", true)
}

// pointTo names the places that may be meant, and offers a fix if there is just one.
func pointTo(o *lint.Override, places []lint.Path, clause string, safe bool) advice {
	if len(places) == 0 {
		return advice{}
	}
	found := advice{clause: fmt.Sprintf(clause, oneOf(places))}
	if len(places) == 1 {
		found.fixes = []lint.Suggestion{move(o, places[0], safe)}
	}
	return found
}

func misspeltKey(p *lint.Pass, o *lint.Override) advice {
	parent := o.Path.Parent()
	fitting := slices.DeleteFunc(p.Keys(parent), func(sibling string) bool {
		return p.Closest(o.Path.Last().Key, []string{sibling}) == "" || !fits(p, o, parent.Key(sibling))
	})
	return didYouMean(o, p.Closest(o.Path.Last().Key, fitting))
}

// misspeltParent is misspeltKey for a map that has another mistake inside.
func misspeltParent(p *lint.Pass, o *lint.Override) advice {
	return didYouMean(o, p.Closest(o.Path.Last().Key, p.Keys(o.Path.Parent())))
}

func didYouMean(o *lint.Override, key string) advice {
	// A switch is not a slip for that of some part, such as uiEnabled.
	if key == "" || isSwitchKey(o) && len(key) > len(o.Path.Last().Key)+1 {
		return advice{}
	}
	return advice{"; did you mean " + key + "?", []lint.Suggestion{rename(o, key)}}
}

// idleWords can be added to a key, or left out, without making it another thing.
// The dns of dnsConfig cannot.
var idleWords = regexp.MustCompile(`^(additional|extra|custom|common|existing|default)|(name|count|list|vars?|override|s)+$`)

// stem returns what is left of a key without such words.
func stem(key string) string {
	return idleWords.ReplaceAllString(strings.ToLower(withoutSeparators(key)), "")
}

// similarKey finds a sibling that was guessed or renamed: username for user,
// replicas for replicaCount, labels for additionalLabels.
func similarKey(p *lint.Pass, o *lint.Override) advice {
	given := stem(o.Path.Last().Key)
	var places []lint.Path
	for _, key := range p.Keys(o.Path.Parent()) {
		if given != "" && stem(key) == given && key != o.Path.Last().Key {
			places = append(places, o.Path.Parent().Key(key))
		}
	}
	isScalar := func(place lint.Path) bool { return defaultShape(p, place).IsScalar() }
	fitting := slices.DeleteFunc(slices.Clone(places), func(place lint.Path) bool {
		hasOtherShape := defaultAt(p, place) != nil && isScalar(place) != o.Shape().IsScalar()
		return hasOtherShape || !p.Try(lint.Change{Override: o, MoveTo: place}).Renders
	})
	i := slices.IndexFunc(places, isScalar)
	if len(fitting) == 0 && i >= 0 && o.Shape() == lint.List && len(o.Children) == 1 && o.Children[0].Shape().IsScalar() {
		return advice{clause: fmt.Sprintf("; the chart takes one, as %s", places[i])}
	}
	return pointTo(o, fitting, "; did you mean %s?", false)
}

// lineOfText finds a line that was meant for the block of text above it.
func lineOfText(_ *lint.Pass, o *lint.Override) advice {
	for _, above := range o.Parent.Children[:slices.Index(o.Parent.Children, o)] {
		if above.Value == "" && strings.IndexAny(above.Text, "|>") == 0 {
			return advice{clause: fmt.Sprintf("; %s is empty, so indent this line if it belongs to that text", above.Path)}
		}
	}
	return advice{}
}

// missingSwitch finds enabled: false in a block that is on because it is there.
func missingSwitch(p *lint.Pass, o *lint.Override) advice {
	isOff := o.Value == false && len(o.Path) > 1 && isSwitchKey(o)
	if !isOff || !p.Usage(o.Path.Parent()).Tested || len(try(p, o.Parent, nil).Fields) == 0 {
		return advice{}
	}
	off := replace(o.Parent, nil, "Write null for the whole block", false)
	return advice{fmt.Sprintf("; %s is on because it is there, and null turns it off", o.Parent.Path), []lint.Suggestion{off}}
}

func isSwitchKey(o *lint.Override) bool {
	return slices.Contains([]string{"enabled", "enable", "create"}, o.Path.Last().Key)
}
