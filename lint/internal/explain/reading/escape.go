package reading

import (
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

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
		texts = append(texts, unescaped{text: s, slips: slips})
	}
	lost := lostEscapes(written)
	breaksLines := len(lost) > 0 && strings.Trim(strings.Join(lost, ""), `\nr`) == ""
	// In JSON, \n is the text's own way to write a line break.
	_, isStructure := unbracketed(written)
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
	return alsoSplitting(texts)
}

// alsoSplitting adds the texts in which \, stands between items. Some
// tools escape every comma outside braces, so there those come first.
func alsoSplitting(texts []unescaped) (all []unescaped) {
	for _, kept := range texts {
		split := unescaped{text: restoreCommas(kept.text), slips: kept.slips, splitsAtEscapes: true}
		switch {
		case split.text == kept.text:
			all = append(all, kept)
		case strings.HasPrefix(kept.text, "{"):
			all = append(all, kept, split)
		default:
			all = append(all, split, kept)
		}
	}
	return all
}
