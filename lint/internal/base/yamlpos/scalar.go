package yamlpos

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Text returns the content of a scalar, tied to where it is written. Edits to
// it are spelt in the scalar's own style. It is empty for null or any other node.
func (n *Node) Text() text.Text {
	if n == nil || n.Kind != Scalar {
		return text.Text{}
	}
	s := n.source.String()
	body := text.Range{Start: min(n.Start+1, n.End), End: max(n.End-1, min(n.Start+1, n.End))}
	var quoting text.Quoting
	switch n.Style {
	case DoubleQuoted:
		quoting = text.Quoting{Backslash: true, Escape: func(fragment string) (string, bool) {
			quoted := strconv.Quote(fragment)
			return quoted[1 : len(quoted)-1], true
		}}
	case SingleQuoted:
		quoting = text.Quoting{Doubled: "'", Escape: func(fragment string) (string, bool) {
			return strings.ReplaceAll(fragment, "'", "''"), isOneLine(fragment)
		}}
	case Block:
		body = text.Range{Start: min(startOfNextLine(s, n.Start), n.End), End: n.End}
		quoting.Escape = func(fragment string) (string, bool) {
			content := strings.TrimLeft(body.Of(s), "\r\n")
			indent := content[:len(content)-len(strings.TrimLeft(content, " "))]
			fits := isOneLine(fragment) || s[n.Start] == '|' && FitsBlock(fragment)
			return strings.ReplaceAll(fragment, "\n", LineEnd(s)+indent), fits && indent != ""
		}
	default:
		return n.plainText()
	}
	return quoting.Decoded(n.source.Slice(body.Start, body.End), n.Value)
}

// plainText is edited in place if it is a sentence or a command that stays
// plain. Otherwise it is spelt anew, since the new content may need quotes.
func (n *Node) plainText() text.Text {
	value := n.String()
	return text.New(value, text.Origin{
		Locate: text.Quoting{}.Decoded(n.Raw(), value).Locate,
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			wanted := value[:r.Start] + with + value[r.End:]
			if raw := n.Raw(); !n.InFlow && raw.String() == value && staysPlain(value) && staysPlain(wanted) {
				return raw.Edit(r, with)
			}
			spelt := Quote(wanted)
			if n.Start == n.End {
				spelt = " " + spelt // It would touch the colon or the dash.
			}
			return n.source.Edit(n.Range, spelt)
		},
	})
}

var (
	plainWord = regexp.MustCompile(`^(\pL|/|--?\pL)[\pL\pN_./=+-]*$`)
	// typedWord holds the words that YAML 1.1 takes for a boolean or null.
	typedWord = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// staysPlain reports whether a text of several words means itself in a block, with no quotes.
func staysPlain(s string) bool {
	first, _, hasWords := strings.Cut(s, " ")
	hasSyntax := strings.Contains(s+" ", ": ") || strings.Contains(s, " #") || strings.Contains(s, "\t")
	return hasWords && plainWord.MatchString(first) && !hasSyntax && isOneLine(s) && s == strings.TrimSpace(s)
}

// Quote spells a string as a scalar that means that string anywhere in YAML.
func Quote(s string) string {
	switch {
	case plainWord.MatchString(s) && !typedWord.MatchString(s):
		return s
	case strings.ContainsAny(s, `"\`) && !strings.Contains(s, "'") && isOneLine(s):
		return "'" + s + "'"
	}
	return strconv.Quote(s)
}

// isOneLine reports whether s can be written on one line with no escapes.
func isOneLine(s string) bool {
	return utf8.ValidString(s) &&
		!strings.ContainsFunc(s, func(char rune) bool { return char != '\t' && !strconv.IsGraphic(char) })
}

// FitsBlock reports whether s can be written after a |, which has no escapes.
func FitsBlock(s string) bool { return isOneLine(strings.ReplaceAll(s, "\n", "")) }
