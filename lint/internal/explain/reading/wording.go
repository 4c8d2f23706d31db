package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
)

// words holds for each slip what is wrong with a key, and what to do about it.
var words = map[Slips]struct{ wrong, remedy string }{
	Quotes:           {"%s keeps its quotes, which only a shell takes off", "remove the inner quotes"},
	Structure:        {"%s is written like JSON or YAML, which is not parsed here", "give it as %s"},
	DoubledBackslash: {"the key %s has a backslash too many, so the dot still splits it", "remove a backslash"},
	KeyNotation:      {"the key %s is not written in the notation of --set", "write the key as Helm reads it"},
	Dots:             {"the dots in %s make nested maps, but belong to one name", "escape the dots"},
	NoIndex:          {"%s lacks the index of a list item", "add the index"},
	Unclosed:         {"%s opens a bracket or a quote, and never closes it", "close it"},
	Braces:           {"%s starts with {", "give it as a string"},
	LineBreak:        {`the \n in %s is the letter n to Helm`, "give real line breaks, as --set-file does"},
	Backslash:        {"%s loses its backslash, which Helm takes for an escape", "keep the backslash"},
	Bare:             {"%s has commas between its parts, and no braces around them", "write it as %s"},
	Comma:            {"a comma cuts the value of %s short", "escape the commas"},
	EscapedComma:     {"an escaped comma joins the items of %s into one", "leave the commas between items bare"},
	Spaces:           {"%s has spaces that Helm keeps in the value", "remove the spaces"},
	Empty:            {"{} makes %s a list of one empty string", "make it empty"},
	Dashes:           {"%s has dashes that the chart adds itself", "leave out the dashes"},
	Unnamed:          {"%s has names where the chart needs maps", "write each item as a map"},
}

// Key returns the path that a finding is about.
func (m *Mistake) Key() lint.Path {
	switch {
	case m.Override != nil:
		return m.Override.Path
	case m.slips().has(KeyNotation):
		return m.Meant[0][0].Path // Helm's may hold the value, as in password:abc.
	}
	return m.Phrases[0].Path
}

// slips returns those of the likeliest meaning.
func (m *Mistake) slips() Slips {
	if len(m.Meant) == 0 {
		return Comma
	}
	return m.Meant[0].slips()
}

// IsInKey reports whether the slip that a finding names lies in the key.
func (m *Mistake) IsInKey() bool {
	return m.isAboutKeys() || m.slips().first().has(DoubledBackslash|KeyNotation|Dots|NoIndex)
}

// Message says what is wrong. It is empty where the parser's own problem says it best.
func (m *Mistake) Message() string {
	slip, subject := m.slips().first(), m.Key()
	isRefused := m.Override == nil
	if slip == 0 || isRefused && (len(m.Meant) == 0 || m.Phrases[0].Syntax == lint.SetJSON) {
		return ""
	}
	switch {
	case slip == Dots && len(m.Phrases) == 1:
		subject = m.Phrases[0].Path
	case slip.has(Quotes | KeyNotation | DoubledBackslash):
		subject = m.Meant[0][0].Path // Helm's may be a mere piece, such as "example.
	}
	message := fmt.Sprintf(words[slip].wrong, subject)
	switch given, needed := m.shapes(); {
	case given != needed && slip == Bare:
		message = fmt.Sprintf("%s is %s, but the chart needs %s", subject, given, needed)
	case given != needed && !slip.has(Dots|Empty):
		message += fmt.Sprintf(", so Helm reads %s where the chart needs %s", given, needed)
	case slip == Comma && m.IsCut():
		message += ", and what follows it sets a key that nothing reads"
	case slip == Comma && m.Override == nil:
		message += ", and Helm reads what follows as a key with no value"
	case slip == Braces:
		message += ", so Helm reads a list that ends at the first }"
	}
	return message
}

// shapes returns that of Helm's value and that of the likeliest meaning. They are equal if either is missing.
func (m *Mistake) shapes() (given, needed lint.Shape) {
	switch {
	case m.Override == nil || len(m.Meant) == 0:
		return "", ""
	case m.slips().first() == NoIndex:
		return lint.Map, lint.List
	case m.isAboutKeys():
		return "", ""
	}
	return m.Override.Shape(), lint.ShapeOf(m.Meant[0][0].Value)
}

// Remedy says in a sentence how a text becomes one of its meanings.
func (m Meaning) Remedy() string {
	var steps []string
	for rest := m.slips(); rest != 0; rest &^= rest.first() {
		steps = append(steps, strings.ReplaceAll(words[rest.first()].remedy, "%s", string(lint.ShapeOf(m[0].Value))))
		if rest.first().has(Structure | Bare) {
			break // The rest goes without saying.
		}
	}
	if len(steps) == 0 {
		steps = []string{"give it as " + string(lint.ShapeOf(m[0].Value))}
	}
	sentence := strings.Join(slices.Compact(steps), ", and ")
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

// Rule returns the rule that names the slip.
func (m *Mistake) Rule() rule.Name {
	given, needed := m.shapes()
	switch slip := m.slips().first(); {
	case len(m.Refused()) > 0:
		return rule.SetSyntax
	case m.isUnread, slip == Comma && m.IsCut():
		return rule.UnknownKey
	case slip == Quotes:
		return rule.QuotedSetValue
	case slip.has(Backslash | LineBreak):
		return rule.LostBackslash
	case m.isRaw:
		return rule.GoSyntax
	case slip.has(Dots | DoubledBackslash):
		return rule.UnescapedDot
	case given != needed:
		return rule.WrongType
	case len(m.Verdicts) > 0 && m.Verdicts[0].Code == lint.Unusable:
		return rule.UnusableValue
	case len(m.Verdicts) > 0:
		return rule.InvalidValue
	}
	return rule.SetSyntax
}
