package yamlpos

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// An Error says in plain words what is wrong with YAML text, and where.
type Error struct {
	text.Range
	Message string
	// Repair, if not nil, is what the user most likely meant to write in Range.
	Repair *Repair
	// OverLimit says that the text may be valid, but is too big to check.
	OverLimit bool
}

// A Repair is a replacement for the range of an [Error].
type Repair struct{ Title, With string }

func inQuotes(value string) *Repair { return &Repair{"Put the value in quotes", Quote(value)} }

func (e *Error) Error() string { return e.Message }

// explain finds the true place of a parser error. The parser reports where it
// gave up, which is often after the mistake.
func explain(err error, s string) *Error {
	if bad := badEncoding(s); bad != nil {
		return bad
	}
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Message: err.Error()}
	}
	if strings.Contains(cause.Message, "max depth") {
		return overLimit(0, "it is nested too deeply")
	}
	at := newCursor(s).offset(cause.Mark.Line, cause.Mark.Column)
	context := newCursor(s).offset(cause.ContextMark.Line, cause.ContextMark.Column)
	restOfLine := func(from int, message string) *Error {
		return &Error{Range: text.Range{Start: from, End: endOfLine(s, from)}, Message: message}
	}

	if marker := strings.Index("\n"+s, "\n<<<<<<< "); marker >= 0 {
		return restOfLine(marker, "this is the start of an unresolved Git conflict")
	}
	if found := explainNoBreakSpace(s, at); found != nil {
		return found
	}
	switch {
	case strings.Contains(cause.Message, "expected ':'"):
		return restOfLine(context, "this line is neither a `key: value` pair nor a list item")
	case strings.Contains(cause.Message, "escape"), strings.Contains(cause.Message, "hexadecimal"):
		return explainEscape(s, at)
	case strings.Contains(cause.ContextMsg, "quoted scalar"):
		return restOfLine(context, "this quote is never closed")
	}
	if opening, found := unclosedQuote(s, at); found {
		return restOfLine(opening, "this quote is not closed on its line")
	}
	if found := explainLine(s, at); found != nil {
		return found
	}
	switch {
	case strings.Contains(cause.ContextMsg, "flow"):
		return restOfLine(context, "this bracket is never closed, or a comma is missing inside it")
	case strings.HasPrefix(s[at:], "```"):
		return restOfLine(at, "this line is a Markdown fence, not YAML; remove it")
	case strings.HasPrefix(s[at:], ","):
		return &Error{
			Range:   text.Range{Start: at, End: at + 1},
			Message: "a comma follows the value; unlike JSON, YAML has none between lines",
			Repair:  &Repair{Title: "Remove the comma"},
		}
	case strings.Contains(cause.Message, "mapping values are not allowed"):
		return restOfLine(startOfContent(s, at), "this line is indented under a key that already has a value")
	case at == startOfContent(s, at) && strings.Contains(cause.ContextMsg, "block"):
		return restOfLine(at, "this line does not fit the block above it: check its indentation, and that list items and keys are not mixed")
	case strings.Contains(cause.ContextMsg, "block"):
		return restOfLine(at, "text follows a value that is already complete; put the whole value in quotes")
	}
	return restOfLine(at, cause.Message)
}

var (
	// bareValue finds what follows the key or the dash of a line.
	bareValue = regexp.MustCompile(`^[ \t]*(?:- +)*(?:(?:"[^"]*"|'[^']*'|[^\s{\["'#](?:[^:]|:\S)*?):[ \t]+|- +)(\S.*?)(?:[ \t]+#.*|[ \t]*)$`)
	tabIndent = regexp.MustCompile(`^ *\t[ \t]*`)
)

// explainLine looks for a well-known mistake on the line of an offset.
func explainLine(s string, at int) *Error {
	start := startOfLine(s, at)
	line := s[start:endOfLine(s, at)]
	if indent := tabIndent.FindString(line); indent != "" {
		return &Error{
			Range:   text.Range{Start: start, End: start + len(indent)},
			Message: "this line is indented with a tab, and YAML allows only spaces",
		}
	}
	match := bareValue.FindStringSubmatchIndex(line)
	if match == nil || at < start+match[2] {
		return nil
	}
	value := text.Range{Start: start + match[2], End: start + match[3]}
	needsQuotes := func(why string) *Error {
		return &Error{Range: value, Message: "this value needs quotes: " + why, Repair: inQuotes(value.Of(s))}
	}
	switch written := value.Of(s); {
	case strings.HasPrefix(written, "{{"):
		return needsQuotes("a bare {{ starts a map in YAML")
	case anchorName.MatchString(written):
		return &Error{Range: value, Message: "no anchor of this name is defined above; if the * is text, put the value in quotes"}
	case written[0] == '*':
		return needsQuotes("a bare * starts an alias in YAML")
	case strings.ContainsRune("@`%", rune(written[0])):
		return needsQuotes("YAML lets no bare value start with " + written[:1])
	case !strings.ContainsRune(`"'[{`, rune(written[0])) && strings.Contains(written+" ", ": "):
		return needsQuotes(`a bare ": " starts a map in YAML`)
	}
	return nil
}

var noBreakSpaceAfterKey = regexp.MustCompile(`(?m)^[ -]*[\w./-]+:(\x{a0})`)

// explainNoBreakSpace looks on the line of an offset and on the one before,
// since the parser takes such a pair for a word that goes on in the next line.
func explainNoBreakSpace(s string, at int) *Error {
	start := startOfLine(s, len(strings.TrimRight(s[:startOfLine(s, at)], whiteSpace)))
	match := noBreakSpaceAfterKey.FindStringSubmatchIndex(s[start:endOfLine(s, at)])
	if match == nil {
		return nil
	}
	return &Error{
		Range: text.Range{Start: start + match[2], End: start + match[3]}, Repair: &Repair{"Write an ordinary space", " "},
		Message: "a no-break space follows the colon, where YAML needs an ordinary space",
	}
}

var anchorName = regexp.MustCompile(`^\*[\w-]+$`)

func badEncoding(s string) *Error {
	for at, char := range s {
		here := text.Range{Start: at, End: at + 1}
		switch {
		case char == utf8.RuneError && !strings.HasPrefix(s[at:], string(utf8.RuneError)):
			return &Error{Range: here, Message: "this byte is not UTF-8; the file may be saved as Latin-1 or Windows-1252, so save it as UTF-8"}
		case char == 0:
			return &Error{Range: here, Message: "it holds zero bytes; the file may be UTF-16 with no byte order mark, so save it as UTF-8"}
		case unicode.IsControl(char) && !strings.ContainsRune(whiteSpace, char):
			here.End = at + utf8.RuneLen(char)
			return &Error{Range: here, Message: "YAML does not allow this control character"}
		}
	}
	return nil
}

// unclosedQuote finds a quote on an earlier line that took the opening quote of
// a later value, just before an offset, for its end.
func unclosedQuote(s string, at int) (opening int, found bool) {
	if at < 2 || s[at-1] != '"' && s[at-1] != '\'' || s[at-2] != ' ' {
		return 0, false
	}
	opening = strings.LastIndex(s[:at-1], s[at-1:at])
	return opening, opening > 0 && opening < startOfLine(s, at) && s[opening-1] == ' '
}

var (
	notANumber    = regexp.MustCompile(`^[-+]?\.(?i:inf|nan)$`)
	surrogatePair = regexp.MustCompile(`^\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
)

// NotJSON finds what YAML can express, but Helm's parser cannot turn into JSON.
func (n *Node) NotJSON() *Error {
	return cmp.Or(n.notJSON(), badEncoding(n.source.String()))
}

func (n *Node) notJSON() *Error {
	s := n.source.String()
	written := n.Of(s)
	switch {
	case n.Style == Plain && notANumber.MatchString(written):
		return &Error{Range: n.Range, Message: "Helm cannot hold the number " + written, Repair: inQuotes(written)}
	case n.Style == DoubleQuoted && strings.Contains(strings.ReplaceAll(written, `\\`, ""), `\/`):
		return &Error{
			Range: n.Range, Repair: &Repair{"Remove the backslash", strconv.Quote(n.Value)},
			Message: `Helm's YAML parser does not know the escape \/; write a plain /`,
		}
	}
	for _, entry := range n.Entries {
		switch {
		case entry.Key.Kind != Scalar || entry.Key.IsNull():
			badKey := &Error{Range: entry.Key.Range, Message: "a key must be text, not null, a list or a map; put it in quotes"}
			return cmp.Or(explainLine(s, entry.Start), badKey)
		case entry.IsMerge() && entry.Value.Kind == Scalar:
			return &Error{Range: entry.Range, Message: "<< can merge only a map or a list of maps"}
		}
		if found := entry.Value.notJSON(); found != nil {
			return found
		}
	}
	for _, item := range n.Items {
		if found := item.notJSON(); found != nil {
			return found
		}
	}
	return nil
}

// explainEscape explains the bad escape in which the parser stopped.
func explainEscape(s string, at int) *Error {
	start := max(strings.LastIndexByte(s[:min(at+1, len(s))], '\\'), 0)
	var char string
	if pair := surrogatePair.FindString(s[start:]); pair != "" && json.Unmarshal([]byte(`"`+pair+`"`), &char) == nil {
		return &Error{
			Range: text.Range{Start: start, End: start + len(pair)}, Repair: &Repair{"Write the character itself", char},
			Message: "Helm's YAML parser does not know JSON's surrogate pairs; write the character itself",
		}
	}
	return &Error{
		Range:   text.Range{Start: start, End: endOfLine(s, start)},
		Message: "a backslash in double quotes starts an escape; double it, or use single quotes",
	}
}
