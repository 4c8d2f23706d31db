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

func unusableValue(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if f.Code != lint.Unusable {
		return d
	}
	if d = givenValuesFile(p, o); d.Message == "" {
		d.Message = fmt.Sprintf("%s is %s, so %s", o.Path, describe(o), f.Cause)
	}
	if match := flagWithOneValue.FindStringSubmatch(text(o.Value)); match != nil && !o.Secret {
		d.Fixes = []lint.Suggestion{replace(o, match[1]+"="+match[2], "Join them with =", false)}
	}
	flag, value, _ := strings.Cut(text(o.Value), "=")
	if inner, isQuoted := unquote(value); isQuoted && strings.HasPrefix(flag, "--") && !o.Secret {
		d.Fixes = []lint.Suggestion{replace(o, flag+"="+inner, "Remove the quotes", false)}
	}
	return d
}

// unusableText finds a slip that is plain from the text itself, wherever that is printed.
func unusableText(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	switch match := gitBashRoot.FindStringSubmatch(s); {
	case match != nil && o.Syntax != lint.YAML && p.Prints(s):
		d.Message = fmt.Sprintf("%s is a path on your own machine: Git Bash has put its folder before %s", o.Path, shown(o, match[1]))
		d.Help = "set MSYS_NO_PATHCONV=1 for the command, or give the value in a file"
	case loneQuote.MatchString(s) && s == o.Text && !o.Secret && p.Prints(s):
		d.Message = fmt.Sprintf("%s ends in a quote that nothing opens, which becomes part of the value", o.Path)
		d.Fixes = []lint.Suggestion{replace(o, strings.TrimRight(s, `"',`), "Remove the quote", false)}
	case plainURL.MatchString(s) && !o.Secret:
		if _, err := url.Parse(s); err != nil && p.Prints(s) {
			d.Message = fmt.Sprintf("%s is no valid URL: %v", o.Path, errors.Unwrap(err))
		}
	}
	return d
}

// givenValuesFile finds a values file that is given to --set-file.
func givenValuesFile(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Syntax != lint.SetFile || blockStart.MatchString(text(defaultAt(p, o.Path))) {
		return d
	}
	start := blockStart.FindStringSubmatch(text(o.Value))
	if start != nil && start[2] == o.Path.Last().Key && p.Prints(start[1]) {
		d.Message = fmt.Sprintf("the file for %s starts with that very key, which becomes part of its text", o.Path)
		d.Help = "--set-file takes the bare text; give a values file with -f"
	}
	return d
}

// blockStart matches a values file up to its first block of text, after any comments and outer keys.
var blockStart = regexp.MustCompile(`\A(?:\s*(?:#.*|---|[\w.-]+:)\s*\n)*\s*(([\w.-]+): [|>])`)
