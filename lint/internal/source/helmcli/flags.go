package helmcli

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// The flags of helm install, upgrade and template in Helm 3.19 and 4.2,
// hidden and deprecated ones included.
var (
	longNames = map[byte]string{
		'a': "--api-versions", 'f': "--values", 'g': "--generate-name", 'h': "--help", 'i': "--install",
		'l': "--labels", 'n': "--namespace", 'o': "--output", 's': "--show-only", 'v': "--v",
	}

	// valueFlags take the next word as their value.
	valueFlags = []string{
		"--values", "--set", "--set-string", "--set-json", "--set-file", "--set-literal",
		"--namespace", "--kube-version", "--api-versions", "--version", "--repo",
		"--show-only", "--output", "--output-dir", "--labels", "--description", "--name-template",
		"--timeout", "--history-max", "--post-renderer", "--post-renderer-args",
		"--username", "--password", "--ca-file", "--cert-file", "--key-file", "--keyring",
		"--kubeconfig", "--kube-context", "--kube-apiserver", "--kube-token", "--kube-as-user",
		"--kube-as-group", "--kube-ca-file", "--kube-tls-server-name", "--burst-limit", "--qps",
		"--registry-config", "--repository-cache", "--repository-config", "--content-cache",
		"--color", "--colour",
		"--v", "--vmodule", "--log-backtrace-at", "--log-dir", "--log-file", "--log-file-max-size", "--stderrthreshold",
	}

	// switches stand alone, or take a value after "=".
	switches = []string{
		"--atomic", "--cleanup-on-fail", "--create-namespace", "--debug", "--dependency-update", "--devel",
		"--disable-openapi-validation", "--dry-run", "--enable-dns", "--force", "--force-conflicts",
		"--force-replace", "--generate-name", "--help", "--hide-notes", "--hide-secret", "--include-crds",
		"--insecure-skip-tls-verify", "--install", "--is-upgrade", "--kube-insecure-skip-tls-verify",
		"--no-hooks", "--pass-credentials", "--plain-http", "--recreate-pods", "--release-name",
		"--render-subchart-notes", "--replace", "--reset-then-reuse-values", "--reset-values", "--reuse-values",
		"--rollback-on-failure", "--server-side", "--skip-crds", "--skip-schema-validation", "--skip-tests",
		"--take-ownership", "--validate", "--verify", "--wait", "--wait-for-jobs",
		"--add-dir-header", "--alsologtostderr", "--logtostderr", "--one-output", "--skip-headers", "--skip-log-headers",
	}
)

func takesValue(name, verb string) bool {
	return slices.Contains(valueFlags, name) || name == "--server-side" && verb == "upgrade"
}

func isKnownFlag(name string) bool {
	return slices.Contains(valueFlags, name) || slices.Contains(switches, name)
}

// A flag is one use of a flag on a command line.
type flag struct {
	name  string // in its long form
	value text.Text
	// lacksValue says that the line ends where the value should be.
	lacksValue bool
	// first and last are the indexes of the words that it takes up.
	first, last int
}

// Skipped starts a word that is neither a flag nor an operand.
const Skipped = "\x01"

// split sorts words into flags and the indexes of the other words, by the
// rules of the flag library that Helm uses.
func split(words []text.Text) (flags []flag, positional []int) {
	onlyPositional, verb := false, ""
	for i := 0; i < len(words); i++ {
		switch word := words[i].String(); {
		case strings.HasPrefix(word, Skipped):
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

// scriptBlockFlags are what PowerShell passes, each with a value, in place of
// the braces of --set a={b,c}, which it takes for a script block.
var scriptBlockFlags = []string{"-encodedCommand", "-inputFormat", "-outputFormat"}

// scriptBlocks reports the flags that have lost their lists to PowerShell.
func (l Line) scriptBlocks() (found []problem.Problem) {
	for i, word := range l.Words {
		if i == 0 || word.String() != scriptBlockFlags[0] {
			continue
		}
		before := l.Words[i-1]
		pairs := strings.Split(strings.TrimSuffix(before.String(), "="), ",")
		key, _ := values.ParsePath(pairs[len(pairs)-1]) // Without a key, the place says enough.
		found = append(found, problem.Problem{
			Rule: rule.SetSyntax, At: before.Place(), Key: key, Help: "put the whole argument in single quotes",
			Message: "PowerShell has taken the braces after this for a script block, and Helm refuses the -encodedCommand that it passes instead",
		})
	}
	return found
}
