package helmcli

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/text"
)

// A flag is one use of a flag on a command line.
type flag struct {
	name  string // in its long form
	value text.Text
	// first and last are the indexes of the words that it takes up.
	first, last int
}

var longNames = map[string]string{
	"-f": "--values", "-n": "--namespace", "-a": "--api-versions",
	"-s": "--show-only", "-o": "--output", "-l": "--labels", "-g": "--generate-name",
}

// valueFlags are the flags of helm install, upgrade and template, in Helm 3
// and 4, that take the next word as their value. All others stand alone.
var valueFlags = []string{
	"--values", "--set", "--set-string", "--set-json", "--set-file", "--set-literal",
	"--namespace", "--kube-version", "--api-versions", "--version", "--repo",
	"--show-only", "--output", "--output-dir", "--labels", "--description", "--name-template",
	"--timeout", "--history-max", "--post-renderer", "--post-renderer-args", "--server-side",
	"--username", "--password", "--ca-file", "--cert-file", "--key-file", "--keyring",
	"--kubeconfig", "--kube-context", "--kube-apiserver", "--kube-token", "--kube-as-user",
	"--kube-as-group", "--kube-ca-file", "--kube-tls-server-name", "--burst-limit", "--qps",
	"--registry-config", "--repository-cache", "--repository-config", "--content-cache",
	"--color", "--colour",
}

// split sorts words into flags and the indexes of the other words, by the
// rules of the flag library that Helm uses.
func split(words []text.Text) (flags []flag, positional []int) {
	onlyPositional := false
	for i := 0; i < len(words); i++ {
		word := words[i].String()
		switch {
		case onlyPositional || len(word) < 2 || word[0] != '-':
			positional = append(positional, i)
			continue
		case word == "--":
			onlyPositional = true
			continue
		}
		name, _, _ := strings.Cut(word, "=")
		if word[1] != '-' {
			name = word[:2]
		}
		f := flag{name: name, value: text.Plain("true"), first: i}
		if long, ok := longNames[name]; ok {
			f.name = long
		}
		if rest := word[len(name):]; rest != "" {
			f.value = words[i].Slice(len(word)-len(strings.TrimPrefix(rest, "=")), len(word))
		} else if slices.Contains(valueFlags, f.name) && i+1 < len(words) {
			i++
			f.value = words[i]
		}
		f.last = i
		flags = append(flags, f)
	}
	return flags, positional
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
