package helmcli

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A flag is one use of a flag on a command line.
type flag struct {
	name  string // in its long form
	value text.Text
	// lacksValue says that the line ends where the value should be.
	lacksValue bool
	// first and last are the indexes of the words that it takes up.
	first, last int
}

// split sorts words into flags and the indexes of the other words, by the
// rules of the flag library that Helm uses.
func split(words []text.Text) (flags []flag, positional []int) {
	onlyPositional, verb := false, ""
	for i := 0; i < len(words); i++ {
		switch word := words[i].String(); {
		case onlyPositional || len(word) < 2 || word[0] != '-':
			positional = append(positional, i)
			if verb == "" && isVerb(word) {
				verb = word
			}
		case word == "--":
			onlyPositional = true
		case slices.Contains(scriptBlockFlags, word):
			i++ // It is no flag of the user's; see scriptBlocks.
		case word[1] == '-':
			name, _, _ := strings.Cut(word, "=")
			f := readFlag(words, i, name, len(name), takesValue(name, verb))
			flags, i = append(flags, f), f.last
		default:
			flags = append(flags, shorthands(words, i)...)
			i = flags[len(flags)-1].last
		}
	}
	return flags, positional
}

// shorthands reads a word of one-letter flags, such as -if.
func shorthands(words []text.Text, index int) []flag {
	word := words[index].String()
	var flags []flag
	for at := 1; at < len(word); at++ {
		name, known := longNames[word[at]]
		if !known || strings.HasPrefix(word[at:], text.StandIn) {
			name, _, _ = strings.Cut(word, "=")
			return append(flags, flag{name: name, first: index, last: index})
		}
		if !takesValue(name, "") && !strings.HasPrefix(word[at+1:], "=") {
			flags = append(flags, flag{name: name, value: text.Plain("true"), first: index, last: index})
			continue
		}
		return append(flags, readFlag(words, index, name, at+1, true))
	}
	return flags
}

// readFlag reads the flag whose name ends at an offset of a word.
func readFlag(words []text.Text, index int, name string, nameEnd int, needsValue bool) flag {
	f := flag{name: name, first: index, last: index}
	switch word := words[index].String(); {
	case nameEnd < len(word):
		f.value = words[index].Slice(len(word)-len(strings.TrimPrefix(word[nameEnd:], "=")), len(word))
	case !needsValue:
		f.value = text.Plain("true")
	case index+1 < len(words):
		f.value, f.last = words[index+1], index+1
	default:
		f.lacksValue = true
	}
	return f
}

// commaSeparated splits the value of a list flag, which is a line of CSV: a
// quoted item may hold commas.
func commaSeparated(list text.Text) []text.Text {
	var items []text.Text
	s := list.String()
	for start := 0; start < len(s); {
		opening, closing := "", ","
		if s[start] == '"' {
			opening, closing = `"`, `",`
		}
		item, _, _ := strings.Cut(s[start+len(opening):]+",", closing)
		end := min(start+len(opening)+len(item), len(s))
		items = append(items, list.Slice(start+len(opening), end))
		start = end + len(closing)
	}
	return items
}
