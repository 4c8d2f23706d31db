package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// scan returns the ranges of a text that hold secrets. It reads YAML, HCL, shell
// and embedded configuration alike, by their look alone, so that it also serves
// for text that does not parse, or that belongs to no release.
func scan(content string) []text.Range {
	assignments := assignmentsIn(content)
	var found []text.Range
	for i, a := range assignments {
		if IsName(a.name) {
			found = append(found, a.value)
		}
		if a.name == "name" && IsName(lastKey(strings.Trim(a.value.Of(content), `"' `))) {
			found = append(found, valuesBeside(content, assignments, i)...)
		}
	}
	found = slices.Concat(found, inBlocks(content), byLook(content), afterNames(content))
	return slices.DeleteFunc(found, func(r text.Range) bool { return isNoValue(r.Of(content)) })
}

// lastKey returns "password" for "auth.password, value: x".
func lastKey(value string) string {
	name := value[:len(value)-len(strings.TrimLeftFunc(value, isNameChar))]
	return name[strings.LastIndexByte(name, '.')+1:]
}

func isNameChar(char rune) bool {
	return char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("_.-", char))
}

// isNoValue reports whether a text is a switch, or only opens a block.
func isNoValue(written string) bool {
	word := strings.ToLower(strings.Trim(written, " \t\"'{}[](),|>+-"))
	return slices.Contains([]string{"", "true", "false", "yes", "no", "null", "~"}, word)
}

// An assignment is key: value or key=value.
type assignment struct {
	// name is the last part of a key with dots, unless only the whole is telling, as tls.key is.
	name  string
	start int
	value text.Range
}

// lineEnds holds the end of an argument of helmvet's own too.
const lineEnds = "\r\n" + workspace.ArgumentEnd

// maxValue bounds the search for the end of a value in a very long line.
const maxValue = 8 << 10

func assignmentsIn(content string) (found []assignment) {
	for at := range len(content) {
		if content[at] != ':' && content[at] != '=' || strings.HasPrefix(content[at:], "://") {
			continue
		}
		upToName := strings.TrimRight(content[:at], " \t\"'\\")
		start := len(strings.TrimRightFunc(upToName, isNameChar))
		name := upToName[start:]
		if !IsName(name) || IsName(lastKey(name)) {
			name = lastKey(name)
		}
		if name != "" {
			found = append(found, assignment{name, start, valueAfter(content, start, at)})
		}
	}
	return found
}

// valueAfter returns the value that follows the : or = of a key. In doubt, it takes more.
func valueAfter(content string, key, sign int) text.Range {
	start := len(content) - len(strings.TrimLeft(content[sign+1:], " \t"))
	rest := content[start:min(start+maxValue, len(content))]
	upTo := func(stops string) text.Range {
		if length := strings.IndexAny(rest, stops+lineEnds); length >= 0 {
			return text.Range{Start: start, End: start + length}
		}
		return text.Range{Start: start, End: start + len(rest)}
	}
	before := strings.TrimRight(content[:key], " \t-\"'")
	startsLine := before == "" || strings.ContainsAny(before[len(before)-1:], lineEnds)
	switch quoted := quotedValue.FindStringSubmatch(rest); {
	case quoted != nil:
		return text.Range{Start: start, End: start + len(quoted[1])}
	case startsLine, strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, `'`):
		return upTo("")
	case content[sign] == '=' && start == sign+1:
		// In "password=a b", the quote before the key tells where the value ends.
		if opening := content[max(key-1, 0):key]; opening == `"` || opening == "'" {
			return upTo(opening)
		}
		return upTo(" \t")
	}
	return upTo("}")
}

// quotedValue matches a string whose closing quote plainly ends the value.
var quotedValue = regexp.MustCompile(`^("(?:[^"\\\r\n]|\\.)*"|'[^'\r\n]*')(?:[ \t]*(?:[,}\])#\\\r\n\x00]|$)| +-)`)

var itemEnd = regexp.MustCompile(`[{}]|\n[ \t]*- `)

// neighbour is how many assignments away from its name a value is looked for.
const neighbour = 4

// valuesBeside returns the values in the same item as an assignment to name.
func valuesBeside(content string, assignments []assignment, name int) (found []text.Range) {
	inOneItem := func(first, second int) bool {
		return !itemEnd.MatchString(content[assignments[first].start:assignments[second].start])
	}
	end := min(len(assignments), name+neighbour)
	for i := name + 1; i < end && inOneItem(i-1, i) && assignments[i].name != "name"; i++ {
		if isValueKey(assignments[i].name) {
			found = append(found, assignments[i].value)
		}
	}
	// Before env[1].name= stands the value of env[0].
	if start := assignments[name].start; content[start] == '.' {
		return found
	}
	for i := name - 1; i >= max(0, name-neighbour) && inOneItem(i, i+1) && assignments[i].name != "name"; i-- {
		if isValueKey(assignments[i].name) {
			found = append(found, assignments[i].value)
		}
	}
	return found
}

// A look is a pattern, with a hint that spares most texts the search.
type look struct {
	hint    string
	pattern *regexp.Regexp
}

// matches returns the offsets of the groups in each match of some looks.
func matches(looks []look, content string) (all [][]int) {
	for _, l := range looks {
		if strings.Contains(content, l.hint) {
			all = append(all, l.pattern.FindAllStringSubmatchIndex(content, -1)...)
		}
	}
	return all
}

// recognisable finds, in its one group, what is a secret by its look.
var recognisable = []look{
	{"PRIVATE KEY", regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(.*?)(?:-----END|\n[ \t]*[\w.-]+:\s*\n|$)`)},
	// A password may hold a slash, but in host:5000/chart@sha256 there is a port.
	{"@", regexp.MustCompile(`://[^/\s:@]*:((?:\d*[^\d/\s@]|\d+@)[^\s"']*|\d+)@`)},
	{"@", regexp.MustCompile(`https?://([^/\s:@"']{8,})(?::[^/\s@]*)?@`)},
	{"@tcp(", regexp.MustCompile(`\w:([^\s"'${][^\s"']*)@tcp\(`)},
	{"curl ", regexp.MustCompile(`curl (?:.* )?(?:-u|--user)[ =]?["']?[^\s:]+:([^\s"'${][^\s"']*)`)},
	{"?", regexp.MustCompile(`(?i)[?&][\w-]*(?:token|sig|signature|key|secret|password|credential)=([^&\s"'#]+)`)},
	{"B", regexp.MustCompile(`(?:Bearer|Basic) +([\w.~+/=-]{8,})`)},
	// Some issuers mark their tokens, so that they can be found.
	{"gh", regexp.MustCompile(`gh[pousr]_(\w{20,})`)},
	{"github_pat_", regexp.MustCompile(`github_pat_(\w{20,})`)},
	{"glpat-", regexp.MustCompile(`glpat-([\w-]{20,})`)},
	{"xox", regexp.MustCompile(`xox[abps]-([\w-]{20,})`)},
	{"k_live_", regexp.MustCompile(`k_live_(\w{20,})`)},
	{"eyJ", regexp.MustCompile(`(eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+)`)},
	{"/services/T", regexp.MustCompile(`/services/T\w+/B\w+/([\w-]{8,})`)},
	{"/api/webhooks/", regexp.MustCompile(`/api/webhooks/\d+/([\w-]{8,})`)},
}

// named holds the ways to give a name and then its value with neither : nor =. The groups are those two.
var named = []look{
	// A flag and its value may also be two items of a list.
	{"--", regexp.MustCompile(`--([A-Za-z][\w-]*)["']?(?:,\s*|\s+-\s+| )("[^"\n]*"|'[^'\n]*'|[^\s"'\]-][^\s"'\]]*)`)},
	{"</", regexp.MustCompile(`<([\w:.-]+)[^<>]*>\s*(<!\[CDATA\[.*?\]\]>|[^<]*[^<\s])\s*</`)},
	// A line such as "requirepass x" is a directive.
	{" ", regexp.MustCompile(`(?m)^[ \t]*(\w[\w.-]*)[ \t]+("[^"\n]*"|'[^'\n]*'|[^\s=:]\S*)[ \t;\r]*$`)},
}

func byLook(content string) (found []text.Range) {
	for _, at := range matches(recognisable, content) {
		found = append(found, text.Range{Start: at[2], End: at[3]})
	}
	return found
}

// afterNames finds the secrets in --password x, <password>x</password> and the like.
func afterNames(content string) (found []text.Range) {
	for _, at := range matches(named, content) {
		if value := strings.TrimRight(content[at[4]:at[5]], ",;"); IsName(content[at[2]:at[3]]) {
			found = append(found, text.Range{Start: at[4], End: at[4] + len(value)})
		}
	}
	return found
}

var token = regexp.MustCompile(`[A-Za-z0-9+/_=-]{12,}`)

// looksRandom tells Zq9xKv7Wm3Tp from s3ForcePathStyle by how often the kind
// of character changes.
func looksRandom(word string) bool {
	kindOf := func(char byte) int {
		return slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit},
			func(is func(rune) bool) bool { return is(rune(char)) })
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if kind, before := kindOf(word[i]), kindOf(word[i-1]); kind != before && kind >= 0 && before >= 0 {
			changes++
		}
	}
	return 2*changes >= len(word) && word != strings.ToLower(word)
}
