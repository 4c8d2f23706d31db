package rules

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var (
	flagWithOneValue = regexp.MustCompile(`^(--[\w.-]+) +([^\s"']+)$`)
	// loneQuote matches a word that has lost its opening quote.
	loneQuote = regexp.MustCompile(`^[^\s"']{4,}["'],?$`)
	// plainURL matches one address, with no placeholder, pattern or credentials in it.
	plainURL = regexp.MustCompile(`^https?://[\w.:-]+(/[\w./=?&~-]*)?$`)
	// gitBashRoot is what Git Bash and MSYS2 put before an argument that starts with a slash.
	gitBashRoot = regexp.MustCompile(`^[A-Z]:/(?:Program Files/Git|Users/[^/]+/AppData/Local/Programs/Git|msys64)(/.*)$`)
)

func unusableValue(p *lint.Pass) {
	for f := range blamed(p) {
		if f.Code != lint.Unusable {
			continue
		}
		o := f.Culprit
		d := lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is %s, so %s", o.Path, describe(o), f.Cause)}
		if repeatsOwnKey(p, o) {
			d = givenValuesFile(o)
			d.Failure = f
		}
		if match := flagWithOneValue.FindStringSubmatch(text(o.Value)); match != nil && !o.Secret {
			d.Fixes = []lint.Suggestion{replace(o, match[1]+"="+match[2], "Join them with =", false)}
		}
		if flag, value, _ := strings.Cut(text(o.Value), "="); strings.HasPrefix(flag, "--") && !o.Secret {
			if inner, isQuoted := unquote(value); isQuoted {
				d.Fixes = []lint.Suggestion{replace(o, flag+"="+inner, "Remove the quotes", false)}
			}
		}
		p.Report(d)
	}

	for o := range p.Overrides {
		if repeatsOwnKey(p, o) {
			p.Report(givenValuesFile(o))
			continue
		}
		s, _ := o.Value.(string)
		d := lint.Diagnostic{Override: o}
		switch match := gitBashRoot.FindStringSubmatch(s); {
		case match != nil && o.Syntax != lint.YAML:
			d.Message = fmt.Sprintf("%s is a path on your own machine: Git Bash has put its folder before %s", o.Path, shown(o, match[1]))
			d.Help = "set MSYS_NO_PATHCONV=1 for the command, or give the value in a file"
		case loneQuote.MatchString(s) && s == o.Text && !o.Secret:
			d.Message = fmt.Sprintf("%s ends in a quote that nothing opens, which becomes part of the value", o.Path)
			d.Fixes = []lint.Suggestion{replace(o, strings.TrimRight(s, `"',`), "Remove the quote", false)}
		case plainURL.MatchString(s) && !o.Secret:
			if _, err := url.Parse(s); err != nil {
				d.Message = fmt.Sprintf("%s is no valid URL: %v", o.Path, errors.Unwrap(err))
			}
		}
		if d.Message != "" && !p.RepeatsDefault(o) && p.Prints(s) {
			p.Report(d)
		}
	}
}

func givenValuesFile(o *lint.Override) lint.Diagnostic {
	return lint.Diagnostic{
		Override: o, Message: fmt.Sprintf("the file for %s starts with that very key, which becomes part of its text", o.Path),
		Help: "--set-file takes the bare text; give a values file with -f",
	}
}

// repeatsOwnKey reports whether --set-file is given a values file.
func repeatsOwnKey(p *lint.Pass, o *lint.Override) bool {
	if o.Syntax != lint.SetFile {
		return false
	}
	start := blockStart.FindStringSubmatch(text(o.Value))
	usual, _ := p.Default(o.Path)
	return start != nil && start[2] == o.Path.Last().Key && !blockStart.MatchString(text(usual)) && p.Prints(start[1])
}

// blockStart matches a values file up to its first block of text, after any comments and outer keys.
var blockStart = regexp.MustCompile(`\A(?:\s*(?:#.*|---|[\w.-]+:)\s*\n)*\s*(([\w.-]+): [|>])`)
