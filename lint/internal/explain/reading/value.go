package reading

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// maxText is the length past which a text has no readings but itself. It also
// bounds how deep a text can nest.
const maxText = 16 << 10

// Of returns what a text with no escapes may mean, the likeliest first.
func Of(s string) (meant []any) {
	for _, r := range readValue(s, lint.SetLiteral) {
		meant = append(meant, r.Value)
	}
	return meant
}

// readValue returns what the text after a key and its = may mean. Its readings have no path.
func readValue(written string, syntax lint.Syntax) (found []Reading) {
	texts := []unescaped{{text: written}}
	if hasEscapes(syntax) {
		texts = unescape(written)
	}
	for _, s := range texts {
		for _, r := range readersOf(s.text, syntax) {
			for _, reading := range r.read(s.text) {
				if s.splitsAtEscapes && reading.Slips == 0 {
					reading.Slips = EscapedComma
				}
				found = append(found, Reading{
					Value: helm.MapStrings(reading.Value, restoreCommas), Slips: reading.Slips | s.slips, Retyped: r.retyped,
				})
			}
		}
	}
	return distinct(found)
}

// A reader reads a text that has no escapes.
type reader struct {
	// typed says that a bare 1 or true is no string.
	typed, retyped bool
	// stringKey is a key under which they are strings all the same.
	stringKey string
	// depth counts the quotes and brackets that were taken off the whole text.
	depth int
}

// typedEntry matches port: 80 and "on"=true. Its group is the key.
var typedEntry = regexp.MustCompile(`(\w+)["']? *[:=] *(?:\d+|true|false) *[,}]`)

// readersOf returns one with the types of a flag, one with the other types, and those that mix them.
func readersOf(s string, syntax lint.Syntax) []reader {
	const maxMixed = 4
	readers := []reader{{typed: syntax != lint.SetString}, {typed: syntax == lint.SetString, retyped: true}}
	for _, entry := range typedEntry.FindAllStringSubmatch(s, maxMixed) {
		readers = append(readers, reader{typed: true, retyped: true, stringKey: entry[1]})
	}
	return readers
}

// maxWrapped is the number of quotes and brackets that can be taken off a whole text.
const maxWrapped = 3

func (r reader) read(s string) []Reading {
	found := []Reading{r.asText(s)}
	if len(s) > maxText || r.depth > maxWrapped {
		return found
	}
	r.depth++
	if trimmed := strings.TrimSpace(s); trimmed != s {
		found, s = append(found, with(Spaces, []Reading{r.asText(trimmed)})...), trimmed
	}
	if inner, isQuoted := unquoted(s); isQuoted {
		// Whoever writes "1" most likely means a string.
		if _, isString := values.Typed(inner).(string); !isString {
			r.typed = r.retyped
		}
		return append(found, with(Quotes, r.read(inner))...)
	}
	if closing := lacking(s); closing != "" {
		return append(found, with(Unclosed, r.read(s+closing))...)
	}
	if inner, isBracketed := unbracketed(s); isBracketed {
		return r.bracketed(s, inner, found)
	}
	var document any
	if strings.Contains(s, "\n") && yaml.Unmarshal([]byte(s), &document) == nil && isCollection(document) {
		return append(found, Reading{Value: document, Slips: Structure})
	}
	if s == "" {
		return found
	}
	return slices.Concat(found, with(Bare, r.lists(itemsOf(s), 0)), with(Bare, r.maps(itemsOf(s))))
}

// asText reads a text as one value, whatever is in it.
func (r reader) asText(s string) Reading {
	reading := Reading{Value: r.scalar(s)}
	if strings.HasPrefix(s, "{") {
		reading.Slips = Braces
	} else if strings.Contains(s, ",") {
		reading.Slips = Comma
	}
	return reading
}

// bracketed adds the readings of a text in brackets to those that take it as it is.
func (r reader) bracketed(s, inner string, asText []Reading) []Reading {
	items := itemsOf(inner)
	var exact any
	switch isJSON := json.Unmarshal([]byte(s), &exact) == nil; {
	case s == "{}":
		return append(asText, Reading{Value: []any{}, Slips: Empty}, Reading{Value: exact, Slips: Empty})
	case isJSON:
		if r.retyped {
			exact, _ = reader{typed: r.stringKey != "", stringKey: r.stringKey}.item(s)
		}
		return append(asText, with(Structure, alsoAsItem(Reading{Value: exact}))...)
	case s[0] != '{':
		return slices.Concat(asText, with(Structure, r.lists(items, 0)), with(Structure, r.maps(items)))
	}
	found := slices.Concat(r.lists(items, Comma), with(Structure, r.maps(items)))
	if _, isDoubled := unbracketed(inner); isDoubled {
		isText := func(reading Reading) bool { return !isCollection(reading.Value) }
		return slices.Concat(asText, with(Structure, slices.DeleteFunc(r.read(inner), isText)), found)
	}
	// The braces of {a,b} may be there only to keep the comma from ending the value.
	if len(items) > 1 && !strings.ContainsAny(inner, `{"'`) && !strings.Contains(inner, ": ") {
		asText = slices.Insert(asText, 0, Reading{Value: inner, Slips: Braces})
	}
	return append(asText, found...)
}

// lists returns the lists that some items may be meant as. Joining is the slip of
// a comma within an item, which counts only where Helm's own cut is a rival.
func (r reader) lists(items []string, joining Slips) (found []Reading) {
	list := func(items []string) Reading {
		reading := r.list(items)
		if joining == 0 {
			reading.Slips &^= Spaces | Quotes // They belong to the notation of the list.
		}
		return reading
	}
	asWritten := list(items)
	if joined := joinFlagValues(items); len(joined) < len(items) {
		found = with(joining, []Reading{list(joined)})
	}
	var words []string
	for _, item := range items {
		words = append(words, wordsOf(item)...)
	}
	switch all := strings.Join(items, ","); {
	case len(words) <= len(items), strings.Contains(all, keptComma+" "):
		found = append(found, asWritten)
	case len(items) == 1 && joining == 0:
		// Where no comma stands between items, a space may, and that is no further slip.
		found = append(found, list(words), asWritten)
	case strings.HasPrefix(all, "-") || strings.Contains(all, " -"):
		found = append(found, with(Spaces, []Reading{r.list(words)})[0], asWritten)
	default:
		found = append(found, asWritten, with(Spaces, []Reading{r.list(words)})[0])
	}
	return alsoWithoutDashes(found)
}

// joinFlagValues makes one item of --hosts=a and b.
func joinFlagValues(items []string) (joined []string) {
	for _, item := range items {
		last := len(joined) - 1
		if last >= 0 && flagWithValue.MatchString(joined[last]) && !startsLikeFlag.MatchString(item) {
			joined[last] += "," + item
		} else {
			joined = append(joined, item)
		}
	}
	return joined
}

var (
	flagWithValue  = regexp.MustCompile(`^\s*(-[^\s=]+=)(.+)$`)
	startsLikeFlag = regexp.MustCompile(`^[\s"']*-`)
)

func (r reader) list(items []string) Reading {
	list, slips := []any{}, Slips(0)
	for _, written := range items {
		item, more := r.item(written)
		list, slips = append(list, item), slips|more
	}
	return Reading{Value: list, Slips: slips}
}

// maps returns the map that some items are, if each is a key with a value.
func (r reader) maps(items []string) []Reading {
	entries := r.entries(items)
	if len(entries) == 0 {
		return nil
	}
	return alsoWithoutDashes(alsoAsItem(Reading{Value: entries}))
}

// entries returns nil if an item has no key, or if two have the same.
func (r reader) entries(items []string) map[string]any {
	entries := map[string]any{}
	for _, item := range items {
		key, value, isEntry := entryOf(item)
		if _, isRepeated := entries[key]; !isEntry || isRepeated {
			return nil
		}
		inner := r
		inner.typed = r.typed && key != r.stringKey
		entries[key], _ = inner.item(value)
	}
	return entries
}

// item reads what stands in a list or under a key, where it has only one reading.
func (r reader) item(written string) (value any, slips Slips) {
	s := strings.TrimSpace(written)
	if s != written {
		slips = Spaces
	}
	if inner, isQuoted := unquoted(s); isQuoted {
		return inner, slips | Quotes
	}
	if flag := flagWithValue.FindStringSubmatch(s); flag != nil {
		if inner, isQuoted := unquoted(flag[2]); isQuoted {
			return flag[1] + inner, slips | Quotes
		}
	}
	inner, isBracketed := unbracketed(s)
	switch {
	case isBracketed && s[0] == '[':
		return r.list(itemsOf(inner)).Value, slips | Structure
	case isBracketed && s[0] == '{':
		if entries := r.entries(itemsOf(inner)); entries != nil {
			return entries, slips | Structure
		}
	}
	return r.scalar(s), slips
}

func (r reader) scalar(s string) any {
	if r.typed {
		return values.Typed(s)
	}
	return s
}

// alsoAsItem follows a map by the list that has it as its one item.
func alsoAsItem(r Reading) []Reading {
	if lint.ShapeOf(r.Value) != lint.Map {
		return []Reading{r}
	}
	return []Reading{r, {Value: []any{r.Value}, Slips: r.Slips | Bare}}
}

// alsoNamed adds for each list of strings the list of maps that they name. An item a=b also has a value.
func alsoNamed(readings []Reading) []Reading {
	for _, r := range readings {
		items, _ := r.Value.([]any)
		var named []any
		for _, item := range items {
			s, _ := item.(string)
			if s == "" || startsLikeFlag.MatchString(s) {
				break
			}
			if name, value, hasValue := strings.Cut(s, "="); hasValue {
				named = append(named, map[string]any{"name": name, "value": value})
			} else {
				named = append(named, map[string]any{"name": s})
			}
		}
		if len(named) > 0 && len(named) == len(items) {
			readings = append(readings, Reading{Value: named, Slips: r.Slips | Unnamed, Retyped: r.Retyped})
		}
	}
	return readings
}

// alsoWithoutDashes adds the readings for a template that puts -- before each item or key.
func alsoWithoutDashes(readings []Reading) []Reading {
	for _, r := range readings {
		if bare := WithoutDashes(r.Value); !helm.Equal(bare, r.Value) {
			readings = append(readings, Reading{Value: bare, Slips: r.Slips | Dashes})
		}
	}
	return readings
}

// WithoutDashes returns a list of flags, or a map from flags, with their bare names.
func WithoutDashes(value any) any {
	undash := func(s string) string { return strings.TrimLeft(s, "-") }
	switch value := value.(type) {
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			if s, isString := item.(string); isString {
				items[i] = undash(s)
			}
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range value {
			entries[undash(key)] = entry
		}
		return entries
	}
	return value
}

func isCollection(value any) bool {
	shape := lint.ShapeOf(value)
	return shape == lint.List || shape == lint.Map
}
