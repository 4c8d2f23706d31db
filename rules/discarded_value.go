package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var discardedValue = eachOverride(
	unknownWord, contentOfSwitch, tagUnderDigest, fileNotInChart, lostToMerge, deletedCondition, emptyAnchor,
)

// unknownWord finds a near miss of a word that the templates look for. Any other
// word may well be meant for their else.
func unknownWord(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	given, isString := o.Value.(string)
	if !isString || o.Secret {
		return d
	}
	words := p.Words(o.Path)
	meant := p.Closest(given, words)
	// With v1 and v2, each is a near miss of the other.
	if meant == "" || slices.Contains(words, given) || digitsOf(given) != digitsOf(meant) {
		return d
	}
	if slices.ContainsFunc(try(p, o, meant).Fields, func(change lint.FieldChange) bool {
		return !replacesText(change.Before, change.After, given, meant)
	}) {
		d.Message = fmt.Sprintf("%s is %s, which the chart does not know; write %s", o.Path, describe(o), meant)
		d.Fixes = write(o, meant, false)
	}
	return d
}

func digitsOf(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(char rune) bool { return char < '0' || char > '9' }), "")
}

func contentOfSwitch(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	isForSwitch := len(o.Children) > 0 && defaultShape(p, o.Path) == lint.Boolean && p.Usage(o.Path).Tested
	if isForSwitch && p.Usage(o.Path).Needs == nil && try(p, o, true).None() {
		d.AtKey, d.Message = true, fmt.Sprintf("%s is %s, but the chart only takes it for true, and throws away what is in it", o.Path, o.Shape())
		d.Help = "write true or false; the rest belongs under another key"
	}
	return d
}

// tagUnderDigest finds a tag beside the chart's own digest, by which a node pulls the image.
func tagUnderDigest(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Path.Last().Key != "tag" || !o.Shape().IsScalar() || o.Value == "" {
		return d
	}
	for _, key := range p.Keys(o.Path.Parent()) {
		path := o.Path.Parent().Key(key)
		digest, _ := defaultAt(p, path).(string)
		if len(digest) >= sha256.Size && !hasSibling(o, key) && p.Prints("@sha256:"+strings.TrimPrefix(digest, "sha256:")) {
			d.Message = fmt.Sprintf("%s has no effect: the chart's default for %s stays, and a digest wins over a tag", o.Path, path)
			d.Help = fmt.Sprintf(`set %s to the digest of that tag, or to ""`, path)
		}
	}
	return d
}

func fileNotInChart(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	name, _ := o.Value.(string)
	if name != "" && p.LacksFile(o.Path, name) && p.Usage(o.Path).Needs == nil && !p.Prints(name) {
		d.Message = fmt.Sprintf("%s names a file that is not in the chart, so the template reads nothing", o.Path)
		d.Help = ".Files.Get sees only the chart's own folder, without templates/ and what .helmignore names; --set-file reads any file"
	}
	return d
}

// lostToMerge finds a false that Sprig's merge takes for unset, and fills in from another map.
func lostToMerge(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Value != false || !p.Usage(o.Path).Merged {
		return d
	}
	isLost := func(change lint.FieldChange) bool {
		return replacesText(text(change.Before), text(change.After), "true", strconv.Itoa(marker))
	}
	if slices.ContainsFunc(try(p, o, int64(marker)).Fields, isLost) && try(p, o, true).None() {
		d.Message = fmt.Sprintf("%s is false, which the template's merge function takes for unset, so it stays true", o.Path)
		d.Help = "turn it off where the true comes from; the template needs mergeOverwrite"
	}
	return d
}

// deletedCondition finds a null that takes away the false which keeps a subchart off.
func deletedCondition(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	for _, subchart := range p.Subcharts {
		for _, condition := range subchart.Switches {
			if o.Value == nil && defaultAt(p, condition) == false && condition.Within(o.Path) &&
				len(p.Try(lint.Change{MoveTo: condition, Value: false}).Fields) > 0 {
				d.AtKey, d.Message = true, fmt.Sprintf("%s is null, which deletes %s, so Helm deploys the subchart %s", o.Path, condition, subchart.Name)
				d.Help = "take the key out; a key with only comments under it is null too"
			}
		}
	}
	return d
}

// emptyAnchor finds &name where *name was meant.
func emptyAnchor(_ *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Value == nil && o.Anchor && !strings.Contains(o.Text, "null") && !strings.Contains(o.Text, "~") {
		d.Message = fmt.Sprintf("%s defines an anchor on nothing, so it is null", o.Path)
		d.Help = "to use an anchor, write * in place of &"
	}
	return d
}
