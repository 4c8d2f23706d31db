package secret

import (
	"regexp"
	"slices"
	"strings"
)

const (
	namePattern  = `([A-Za-z][\w-]*)`
	valuePattern = `["']?([^\s"',&{}\[\]$|>][^\s"',&}\]]*)`
)

var (
	// named finds a name and its value: password=x in a URL or an argument,
	// "--password", "x" in a list, and name: PASSWORD above value: x.
	named = []*regexp.Regexp{
		regexp.MustCompile(namePattern + `\\?["']?[ \t]*[:=][ \t]*\\?` + valuePattern),
		regexp.MustCompile(`--` + namePattern + `["']?(?:,\s*|\s+-\s+| )` + valuePattern),
		regexp.MustCompile(`name["']?: *["']?` + namePattern + `["']?,?\s+["']?value["']?: *` + valuePattern),
	}
	// block finds the lines of a block scalar, however they are indented.
	block = regexp.MustCompile(namePattern + `: *[|>][-+]?\r?\n((?:[ \t]*[^\s:#-][^\s:]*\r?(?:\n|$))+)`)
	// recognisable finds what is a secret by its look.
	recognisable = regexp.MustCompile(`(?:Bearer|Basic) +([\w.~+/=-]{8,})|/(?:services/T\w+/B\w+|api/webhooks/\d+)/([\w-]{8,})`)
	telltales    = []string{"pas", "pwd", "secret", "token", "credential", "key", "dsn", "connection", "webhook", "bearer", "basic", "/services/"}
)

// AddEmbedded adds the secrets within a text, which need not parse: in values
// that are themselves configuration, and in lines with a mistake.
func (s *Set) AddEmbedded(content string) {
	lower := strings.ToLower(content)
	if !slices.ContainsFunc(telltales, func(word string) bool { return strings.Contains(lower, word) }) {
		return
	}
	for _, pattern := range named {
		for rest := content; ; {
			at := pattern.FindStringSubmatchIndex(rest)
			if at == nil {
				break
			}
			value := rest[at[4]:at[5]]
			if IsName(rest[at[2]:at[3]]) && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value)) {
				// What YAML takes for an alias or a tag, it quotes without the sign.
				s.addFragments([]string{value, strings.TrimLeft(value, "*!")})
			}
			// The value may hold the next name, as in env=PASSWORD=x.
			rest = rest[at[3]:]
		}
	}
	for _, match := range block.FindAllStringSubmatch(content, -1) {
		if IsName(match[1]) {
			s.addFragments(strings.Fields(match[2]))
		}
	}
	for _, match := range recognisable.FindAllStringSubmatch(content, -1) {
		s.addFragments(match[1:])
	}
}
