package reading

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
)

// This file cuts text by what JSON, YAML, HCL, Python and a shell have in
// common: quotes, brackets and separators. No parser of one of them reads a
// mixture such as {key:a,value="b"}.

var (
	quotes   = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}
	brackets = map[rune]rune{'{': '}', '[': ']', '(': ')', '<': '>'}
)

// between returns what stands between a pair of marks at the two ends of a text.
func between(s string, marks map[rune]rune) (inner string, found bool) {
	open, size := utf8.DecodeRuneInString(s)
	if inner, found = strings.CutSuffix(s[size:], string(marks[open])); !found || marks[open] == 0 {
		return s, false
	}
	return inner, true
}

// unquoted returns the inside of "a" and of "["a"]", but not of "a","b".
func unquoted(s string) (inner string, found bool) {
	if json.Unmarshal([]byte(s), &inner) == nil && strings.Contains(s, `\"`) {
		return inner, true
	}
	inner, found = between(s, quotes)
	closing, _ := utf8.DecodeLastRuneInString(s)
	if _, isBracketed := unbracketed(inner); found && (isBracketed || !strings.ContainsRune(inner, closing)) {
		return inner, true
	}
	return s, false
}

// unbracketed returns the inside of {a,b}, but not of {a} and {b}.
func unbracketed(s string) (inner string, found bool) {
	inner, found = between(s, brackets)
	if _, unclosed := scan(inner, nil); !found || unclosed != "" {
		return s, false
	}
	return inner, true
}

// scan cuts a text at the separators that stand outside quotes and brackets. It
// also returns the marks that would close what is still open at the end.
func scan(s string, isSeparator func(rune) bool) (pieces []string, unclosed string) {
	var open []rune
	var quote, previous rune
	start := 0
	for at, char := range s {
		switch {
		case quote != 0:
			if char == quote && previous != '\\' {
				quote = 0
			}
		case quotes[char] != 0 && !unicode.IsLetter(previous) && !unicode.IsDigit(previous):
			quote = quotes[char] // The apostrophe in "it's" opens nothing.
		case brackets[char] != 0 && char != '<':
			open = append(open, brackets[char])
		case len(open) > 0 && char == open[len(open)-1]:
			open = open[:len(open)-1]
		case len(open) == 0 && isSeparator != nil && isSeparator(char):
			pieces, start = append(pieces, s[start:at]), at+utf8.RuneLen(char)
		}
		previous = char
	}
	if quote != 0 {
		open = append(open, quote)
	}
	slices.Reverse(open)
	return append(pieces, s[start:]), string(open)
}

// lacking returns the marks that would close a text which starts with a quote or a bracket.
func lacking(s string) string {
	if first, _ := utf8.DecodeRuneInString(s); quotes[first] == 0 && brackets[first] == 0 {
		return ""
	}
	_, unclosed := scan(s, nil)
	return unclosed
}

// itemsOf cuts a text at its commas. One at the very end starts no item.
func itemsOf(s string) []string {
	items, _ := scan(s, func(char rune) bool { return char == ',' })
	if last := len(items) - 1; strings.TrimSpace(items[last]) == "" {
		return items[:last]
	}
	return items
}

// flagOfLines matches a flag whose value goes on in the next line.
var flagOfLines = regexp.MustCompile(`^-[^\s=]+=\S*\n[^-]`)

// wordsOf cuts a text at its white space.
func wordsOf(s string) []string {
	if flagOfLines.MatchString(s) {
		return []string{s}
	}
	pieces, _ := scan(s, unicode.IsSpace)
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
}

// entryOf cuts an item such as a=b, a: b or "a":"b". The colon of a URL cuts nothing.
func entryOf(item string) (key, value string, found bool) {
	separators := ":="
	if before, _, hasEquals := strings.Cut(item, "="); hasEquals && !strings.ContainsAny(before, ` "'`) {
		separators = "=" // The key may hold a colon, as in aws:role=a.
	}
	pieces, _ := scan(item, func(char rune) bool { return strings.ContainsRune(separators, char) })
	if len(pieces) == 1 {
		return "", "", false
	}
	key, _ = unquoted(strings.TrimSpace(pieces[0]))
	value = item[len(pieces[0])+1:]
	return key, strings.TrimSpace(value), key != "" && !strings.HasPrefix(value, "//")
}

// hasEscapes reports whether a backslash escapes the next character in a syntax.
func hasEscapes(syntax lint.Syntax) bool { return syntax == lint.Set || syntax == lint.SetString }

// An unescaped is a text with its backslashes read in one way.
type unescaped struct {
	text  string
	slips Slips
	// splitsAtEscapes says that \, is read as a comma like any other.
	splitsAtEscapes bool
}

// keptComma stands for \, until the text is cut into items. It is a character for private use.
const keptComma = "\ue000"

func restoreCommas(s string) string { return strings.ReplaceAll(s, keptComma, ",") }

var (
	escape = regexp.MustCompile(`(?s)\\.`)
	// pattern matches what only a regular expression has, such as ^a or (a|b).
	pattern = regexp.MustCompile(`^\^|\$$|[.\])][*+?]|\(.*\|.*\)`)
	// windowsPath matches the start of C:\new.
	windowsPath = regexp.MustCompile(`\b[A-Za-z]:\\`)
)

// lostEscapes returns the escapes in a text that Helm's parser has no use for, such as \d.
func lostEscapes(written string) (lost []string) {
	useful := `\,={}[]`
	if !pattern.MatchString(written) {
		useful += "."
	}
	// Whoever escapes every quote does so for a shell.
	if !strings.ContainsAny(escape.ReplaceAllString(written, ""), `"'`) {
		useful += `"'`
	}
	for _, found := range escape.FindAllString(written, -1) {
		if !strings.Contains(useful, found[1:]) {
			lost = append(lost, found)
		}
	}
	return lost
}

// unescape returns the ways to read the backslashes in a text, the likeliest first.
func unescape(written string) (texts []unescaped) {
	add := func(slips Slips, replace func(string) string) {
		s := escape.ReplaceAllStringFunc(written, func(found string) string {
			if found == `\,` {
				return keptComma
			}
			return replace(found)
		})
		if slips == LineBreak && strings.HasSuffix(s, "-----") {
			s += "\n" // That is how a PEM file ends.
		}
		texts = append(texts, alsoSplitting(unescaped{text: s, slips: slips})...)
	}
	lost := lostEscapes(written)
	breaksLines := len(lost) > 0 && strings.Trim(strings.Join(lost, ""), `\nr`) == ""
	// In the strings of JSON, \n is the text's own way to write a line break.
	_, isBracketed := unbracketed(written)
	isStructure := isBracketed && strings.Contains(written, `"`)
	switch {
	case len(lost) == 0:
		add(0, func(found string) string { return found[1:] })
	case breaksLines && !isStructure && !windowsPath.MatchString(written):
		add(LineBreak, strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\\`, `\`, `\`, "").Replace)
		// One \n may be the start of a name, as in CORP\nora.
		if len(lost) > 1 {
			break
		}
		fallthrough
	default:
		add(Backslash, strings.NewReplacer(`\\`, `\`).Replace)
	}
	return texts
}

// alsoSplitting adds the text in which \, stands between items. Some
// tools escape every comma outside braces, so there that comes first.
func alsoSplitting(kept unescaped) []unescaped {
	split := unescaped{text: restoreCommas(kept.text), slips: kept.slips, splitsAtEscapes: true}
	switch {
	case split.text == kept.text:
		return []unescaped{kept}
	case strings.HasPrefix(kept.text, "{"):
		return []unescaped{kept, split}
	}
	return []unescaped{split, kept}
}
