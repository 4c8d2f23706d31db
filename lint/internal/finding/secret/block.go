package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A line is one line of YAML or HCL, as far as its look tells.
type line struct {
	// indent counts the dashes of list items too.
	indent int
	isItem bool
	// key is empty for a line that goes on with a value. For the header of an
	// HCL block, it is the last label.
	key string
	// whole is all but the indentation, and value what follows the key.
	whole, value text.Range
}

var lineStart = regexp.MustCompile(`^(?:["']?([\w./-]+)["']?(?:[ \t]*:(?:[ \t]+|$)|[ \t]+=[ \t]*)|(\w+)(?:[ \t]+"([^"]*)")*[ \t]*\{)`)

// opensText matches the start of a block scalar or of a heredoc.
var opensText = regexp.MustCompile(`^([|>]|<<)`)

func linesOf(content string) (lines []line) {
	at := 0
	for written := range strings.Lines(content) {
		start := at
		at += len(written)
		written = strings.TrimRight(written, " \t\r\n")
		rest := strings.TrimLeft(written, " \t")
		for strings.HasPrefix(rest, "- ") {
			rest = strings.TrimLeft(rest[1:], " ")
		}
		if rest == "" {
			continue
		}
		l := line{indent: len(written) - len(rest), isItem: strings.Contains(written[:len(written)-len(rest)], "-")}
		l.whole = text.Range{Start: start + l.indent, End: start + len(written)}
		l.value = l.whole
		if match := lineStart.FindStringSubmatch(rest); match != nil {
			l.key, l.value.Start = cmp.Or(match[1], match[3], match[2]), l.whole.Start+len(match[0])
		}
		lines = append(lines, l)
	}
	return lines
}

// inBlocks returns the values that are secret for the lines that they are indented under.
func inBlocks(content string) (found []text.Range) {
	// A block is a line with the lines that are indented under it.
	type block struct {
		line
		// isSecret says that its own value is secret, and holdsSecrets that those of its keys are.
		isSecret, holdsSecrets bool
	}
	lines := linesOf(content)
	open := []block{{line: line{indent: -1}}}
	for i, l := range lines {
		// A line of a secret may have lost its indentation, which is then the mistake.
		isStray := len(found) > 0 && i > 0 && found[len(found)-1] == lines[i-1].whole && l.key == "" && !l.isItem
		if isStray && l.whole.Of(content) != "---" {
			found = append(found, l.whole)
			continue
		}
		for open[len(open)-1].indent >= l.indent {
			open = open[:len(open)-1]
		}
		outer, own := open[len(open)-1], block{line: l}
		isText := opensText.MatchString(outer.value.Of(content))
		switch {
		case outer.isSecret && (l.key == "" || isText):
			found = append(found, l.whole)
			continue
		case outer.holdsSecrets && !slices.Contains([]string{"name", "type", "description"}, l.key):
			own.isSecret = !isNoValue(l.whole.Of(content))
		default:
			own.isSecret = l.key != "" && isUnder(outer.key, l.key) ||
				isValueKey(l.key) && followsSecretName(content, lines[:i+1])
		}
		own.holdsSecrets = outer.holdsSecrets && strings.HasPrefix(l.whole.Of(content), "{") ||
			holdsSecrets(content, lines, i)
		switch {
		case own.holdsSecrets:
			found = append(found, valuesWithin(content, l.value)...)
		case own.isSecret && !IsName(l.key):
			found = append(found, own.value)
		}
		open = append(open, own)
	}
	return found
}

// valuesWithin returns the values in a line such as [{name = "a", value = "b"}], without the names.
func valuesWithin(content string, part text.Range) (found []text.Range) {
	for _, a := range assignmentsIn(part.Of(content)) {
		if a.name != "name" && a.name != "type" {
			found = append(found, text.Range{Start: part.Start + a.value.Start, End: part.Start + a.value.End})
		}
	}
	return found
}

// followsSecretName reports whether the last of some lines comes after name: DB_PASSWORD.
func followsSecretName(content string, lines []line) bool {
	if len(lines) < 2 {
		return false
	}
	above := lines[len(lines)-2]
	return above.key == "name" && above.indent <= lines[len(lines)-1].indent &&
		IsName(lastKey(strings.Trim(above.value.Of(content), `"'`)))
}

// holdsSecrets reports whether a line opens Terraform's sensitive values, or the data of a Secret.
func holdsSecrets(content string, lines []line, at int) bool {
	says := func(l line, key, value string) bool {
		return l.key == key && strings.Trim(l.value.Of(content), `"'`) == value
	}
	switch l := lines[at]; {
	case l.key == "set_sensitive" || l.key == "set_wo":
		return true
	case strings.HasPrefix(l.whole.Of(content), `variable "`):
		for _, inner := range lines[at+1:] {
			if inner.indent <= l.indent || says(inner, "sensitive", "true") {
				return inner.indent > l.indent
			}
		}
	case l.key == "data":
		return slices.ContainsFunc(mapAround(content, lines, at), func(other line) bool {
			return other.indent == l.indent && says(other, "kind", "Secret")
		})
	}
	return false
}

// mapAround returns the lines of the map that one line is in.
func mapAround(content string, lines []line, at int) []line {
	indent := lines[at].indent
	startsMap := func(l line) bool { return l.indent == indent && l.isItem }
	isOutside := func(l line) bool { return l.indent < indent || l.whole.Of(content) == "---" }
	first, end := at, at+1
	for first > 0 && !startsMap(lines[first]) && !isOutside(lines[first-1]) {
		first--
	}
	for end < len(lines) && !startsMap(lines[end]) && !isOutside(lines[end]) {
		end++
	}
	return lines[first:end]
}
