package reading

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// cutPair cuts a text at the = that ends its key. It also takes 'a=b', a = b and a: b.
func cutPair(written string) (key, value string, slips Slips, found bool) {
	if inner, isQuoted := unquoted(written); isQuoted {
		written, slips = inner, Quotes
	}
	key, value, found = strings.Cut(written, "=")
	for found && strings.HasSuffix(key, `\`) && strings.Contains(value, "=") {
		more, rest, _ := strings.Cut(value, "=")
		key, value = key+"="+more, rest
	}
	if !found {
		key, value, found = strings.Cut(written, ":")
		slips |= KeyNotation
	}
	if trimmed := strings.TrimSpace(key); trimmed != key || slips.has(KeyNotation) {
		key, value, slips = trimmed, strings.TrimLeft(value, " "), slips|KeyNotation
	}
	return key, value, slips, found && key != ""
}

var (
	// nameInBrackets matches ["a.b"] and [a.b], and nameInQuotes "a.b".
	nameInBrackets = regexp.MustCompile(`\.?\[["']?([^\]"']*[^\]"'\d-][^\]"']*)["']?\]`)
	nameInQuotes   = regexp.MustCompile(`["'“‘]([^"'”’]+)["'”’]`)
	doubledEscape  = regexp.MustCompile(`\\{2,}\.`)
	escapedDots    = strings.NewReplacer(`\.`, `\.`, `.`, `\.`)
)

// readKey reads a key in the notation of --set, or in one that is mistaken for it.
func readKey(written string, syntax lint.Syntax) (path lint.Path, slips Slips, found bool) {
	if syntax == lint.SetLiteral {
		written = strings.ReplaceAll(written, ",", `\,`)
	}
	key := doubledEscape.ReplaceAllLiteralString(written, `\.`)
	if key != written {
		slips = DoubledBackslash
	}
	plain := strings.ReplaceAll(key, "[]", "[0]")
	plain = nameInBrackets.ReplaceAllStringFunc(plain, func(s string) string {
		return "." + escapedDots.Replace(nameInBrackets.FindStringSubmatch(s)[1])
	})
	if inner, isQuoted := unquoted(plain); isQuoted {
		plain = inner // Quotes around the whole key do not make it one name.
	}
	plain = nameInQuotes.ReplaceAllStringFunc(plain, func(s string) string {
		return escapedDots.Replace(nameInQuotes.FindStringSubmatch(s)[1])
	})
	if plain != key && !strings.Contains(key, `\[`) {
		key, slips = plain, slips|KeyNotation
	}
	path, found = values.ParsePath(key)
	// Helm has limits on the indexes and the depth of a key.
	return path, slips, found && helm.ParseSet(lint.Set, key+"=x", map[string]any{}, nil) == nil &&
		!slices.Contains(path, lint.Step{})
}

// A rekeying is another way to read the keys of some texts, which it changes alike.
// It leaves a key alone that it does not apply to.
type rekeying func(lint.Path) (lint.Path, Slips)

// asDeclared reads a key as the chart's defaults have it: with the dots that
// are part of their names, and with an index where they have a list.
func asDeclared(c *chart.Chart, written lint.Path) (path lint.Path, slips Slips) {
	for len(written) > 0 {
		usual, _ := path.In(c.Defaults)
		step, taken := written[0], 1
		if lint.ShapeOf(usual) == lint.List && !step.IsIndex {
			index, err := strconv.ParseUint(step.Key, 10, 16)
			if step, slips = (lint.Step{Index: int(index), IsIndex: true}), slips|NoIndex; err != nil {
				step.Index, taken = 0, 0
			}
		} else if name, length := knownName(c.Keys(path), written); length > 1 {
			step.Key, taken, slips = name, length, slips|Dots
		}
		path, written = append(path, step), written[taken:]
	}
	return path, slips
}

// knownName returns the longest of some keys that the first steps of a path spell with their dots.
func knownName(keys []string, path lint.Path) (name string, length int) {
	for length = len(path); length > 0; length-- {
		if name = joined(path[:length]); !path[:length].HasIndex() && slices.Contains(keys, name) {
			return name, length
		}
	}
	return "", 0
}

// joined returns some keys as one name.
func joined(steps lint.Path) string {
	var keys []string
	for _, step := range steps {
		keys = append(keys, step.Key)
	}
	return strings.Join(keys, ".")
}

// rekeyings returns the ways to read the part of a key that the chart does not
// know: with a run of its parts as one name, or with an index before it.
func rekeyings(c *chart.Chart, path lint.Path) (all []rekeying) {
	known := 0
	for known < len(path) && (path[known].IsIndex || slices.Contains(c.Keys(path[:known]), path[known].Key)) {
		known++
	}
	// The longest name is the likeliest, as in example.com/team, unless its neighbours hold maps.
	for apart := range len(path) - known - 1 {
		all = append(all, joining(known, apart))
	}
	if usual, _ := path[:known].In(c.Defaults); len(all) > 1 && holdsOnlyMaps(usual) {
		all[0], all[1] = all[1], all[0]
	}
	for from := known + 1; from < len(path)-1; from++ {
		all = append(all, joining(from, 0))
	}
	for depth := min(known, len(path)-1); depth > 0; depth-- {
		if usual, _ := path[:depth].In(c.Defaults); usual == nil {
			all = append(all, indexing(depth))
		}
	}
	return all
}

func holdsOnlyMaps(value any) bool {
	entries, _ := value.(map[string]any)
	for _, entry := range entries {
		if lint.ShapeOf(entry) != lint.Map {
			return false
		}
	}
	return len(entries) > 0
}

// joining makes one name of the steps from an offset on, but for the last few.
func joining(from, apart int) rekeying {
	return func(path lint.Path) (lint.Path, Slips) {
		to := len(path) - apart
		if to-from < 2 || path[from:to].HasIndex() {
			return path, 0
		}
		return slices.Concat(path[:from].Key(joined(path[from:to])), path[to:]), Dots
	}
}

// indexing puts an index before the step at an offset, or in its place if that is a number.
func indexing(at int) rekeying {
	return func(path lint.Path) (lint.Path, Slips) {
		if at >= len(path) || path[at].IsIndex || path[at-1].IsIndex {
			return path, 0
		}
		if index, err := strconv.ParseUint(path[at].Key, 10, 16); err == nil {
			return slices.Concat(path[:at].Index(int(index)), path[at+1:]), NoIndex
		}
		return slices.Concat(path[:at].Index(0), path[at:]), NoIndex
	}
}
