package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// HideSpan returns a part of the user's text with its secrets masked.
func (s *Set) HideSpan(span text.Span) string {
	hidden := HideRanges(span.File.Content, span.Range, s.rangesIn(span), Mask)
	return s.Hide(strings.ToValidUTF8(hidden, string(utf8.RuneError)))
}

// HideText is HideSpan for a text that has no place in a file.
func (s *Set) HideText(content string) string { return s.Hide(hideIn(content, scan(content), Mask)) }

// hideIn is HideRanges for a whole text.
func hideIn(content string, hidden []text.Range, mask string) string {
	return HideRanges(content, text.Range{End: len(content)}, hidden, mask)
}

// HideRanges returns a part of a text, with one mask for each run of hidden bytes.
func HideRanges(content string, part text.Range, hidden []text.Range, mask string) string {
	hidden = overlapping(hidden, part)
	slices.SortFunc(hidden, func(a, b text.Range) int { return a.Start - b.Start })
	var shown strings.Builder
	done := part.Start
	for i, r := range hidden {
		if r.Start > done || i == 0 {
			shown.WriteString(content[done:max(r.Start, done)] + mask)
		}
		done = max(done, min(r.End, part.End))
	}
	return shown.String() + content[done:part.End]
}

// Hide masks the secrets in a text that cannot be anything else. Ordinary
// words stay, so it suits names, keys and helmvet's own messages.
func (s *Set) Hide(message string) string { return s.hide(message, false, Mask) }

// HideEcho is Hide for a text that may repeat a value, such as Helm's error. It
// also masks a secret that is an ordinary word, where that stands alone.
func (s *Set) HideEcho(message string) string { return s.hide(message, true, Mask) }

// HideEchoWith is HideEcho with another mask.
func (s *Set) HideEchoWith(message, mask string) string { return s.hide(message, true, mask) }

func (s *Set) hide(message string, ordinaryToo bool, mask string) string {
	for set := s; set != nil; set = set.Outer {
		for _, f := range set.fragments {
			if (ordinaryToo || !f.ordinary) && strings.Contains(message, f.text) {
				isOtherWord := func(r text.Range) bool { return !f.isMeant(message[:r.Start], message[r.End:]) }
				message = hideIn(message, slices.DeleteFunc(occurrences(message, f.text), isOtherWord), mask)
			}
		}
	}
	return hideIn(message, byLook(message), mask)
}

// goesOn matches what makes a word part of a name or a path, or a key or a scheme.
var goesOn = regexp.MustCompile(`^([\pL\d_/-]|\.[\pL\d]|:(\s|$|//))`)

// isMeant reports whether a fragment between two texts is the secret, and not
// part of another word.
func (f fragment) isMeant(before, after string) bool {
	const unmistakable = 8
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	if f.ordinary {
		return !isNameChar(left) && left != '/' && !goesOn.MatchString(after)
	}
	return len(f.text) >= unmistakable || !unicode.IsLetter(left) && !unicode.IsLetter(right)
}

// HideLines masks lines of rendered output.
func (s *Set) HideLines(lines []string) []string {
	file := &text.File{Content: strings.Join(lines, "\n")}
	hidden := make([]string, len(lines))
	for i := range lines {
		hidden[i] = s.HideEcho(s.HideSpan(file.Line(i + 1)))
	}
	return hidden
}

var leadingKey = regexp.MustCompile(`^\s*(- )?(["']?[\w./-]+["']?:(\s|$))?`)

// HideValues masks all but the keys in lines of a rendered Secret.
func HideValues(lines []string) []string {
	hidden := make([]string, len(lines))
	for i, line := range lines {
		if hidden[i] = leadingKey.FindString(line); len(hidden[i]) < len(line) {
			hidden[i] += Mask
		}
	}
	return hidden
}

var parameter = regexp.MustCompile(`([?&](?:([^=&]+)=)?)([^&]+)`)

// HideQuery masks the values in the query of a chart's address, and adds them to the
// set. Any of them may be a token or a signature, except one that chooses a version.
func (s *Set) HideQuery(address string) string {
	return parameter.ReplaceAllStringFunc(address, func(match string) string {
		groups := parameter.FindStringSubmatch(match)
		if name := groups[2]; name == "ref" || name == "version" {
			return match
		}
		s.addFragments(groups[3])
		return groups[1] + Mask
	})
}
