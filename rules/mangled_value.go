package rules

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func mangledValue(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	written, printed := asWritten(o), fmt.Sprint(o.Value)
	why := mangling(o, written, printed)
	if why == "" || isTypedOnPurpose(p, o, written) {
		return d
	}
	lossy := isLossy(o, written)
	if !isDirect(p, o) && !lossy || !p.Prints(printed) && !p.Prints(literal(o.Value)) {
		return d
	}
	// Where the chart wants the number or the boolean, nothing is lost.
	effect := try(p, o, written)
	change, reaches := reachesText(effect, printed, written)
	if !reaches && lossy {
		// In a file that toYaml or toJson writes, the string gets quotes.
		printed = literal(o.Value)
		change, reaches = reachesText(effect, printed, strconv.Quote(written))
	}
	if within := change.Field.Parent().Last().Key; reaches && within != "requests" && within != "limits" {
		d.Message = fmt.Sprintf("%s is written %s but reaches %s as %s: %s", o.Path, shown(o, written), change.Object, shown(o, printed), why)
		d.Fixes = []lint.Suggestion{replace(o, written, "Make it a string", o.Shape() != lint.Boolean || lossy)}
	}
	return d
}

var (
	trailingZero  = regexp.MustCompile(`^\d+\.\d*0$`)
	versionLike   = regexp.MustCompile(`^[1-9]\d*\.\d+0$`)
	versionWithin = regexp.MustCompile(`([1-9]\d*\.\d*[1-9])0+\b`)
	leadingZero   = regexp.MustCompile(`^0\d+$`)
	date          = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?$`)
	octalKey      = regexp.MustCompile(`(?i)mode|perm|mask`)
	versionKey    = regexp.MustCompile(`(?i)tag|version|image|release|revision|build`)
)

// isTypedOnPurpose reports whether a scalar is meant as the boolean or the float
// that YAML makes of it, so that another spelling of it does no harm: as a ratio, 0.50 is 0.5.
func isTypedOnPurpose(p *lint.Pass, o *lint.Override, written string) bool {
	if o.Shape() == lint.Boolean {
		return defaultShape(p, o.Path) == lint.Boolean
	}
	if o.Shape() != lint.Number || !strings.Contains(written, ".") || versionKey.MatchString(o.Path.Last().Key) {
		return false
	}
	return !versionLike.MatchString(written) || defaultShape(p, o.Path) == lint.Number
}

// mangling says why a scalar is printed otherwise than it was written, or ""
// if it is not or if the difference is harmless.
func mangling(o *lint.Override, written, printed string) string {
	switch shape := o.Shape(); {
	case shape == lint.String && written == o.Text && written != printed:
		return reprinting(o, written, printed)
	case shape != lint.Number && shape != lint.Boolean || strings.EqualFold(written, printed):
		return ""
	case shape == lint.Boolean:
		return "YAML takes that word for a boolean"
	case trailingZero.MatchString(written):
		return "a number has no trailing zeros"
	case len(written) > 1 && written[0] == '0' && !strings.ContainsAny(written, ".xXob"):
		return "YAML takes it for a number, in octal if it can"
	case strings.ContainsAny(written, "eE") && !strings.ContainsAny(written, ".x+-"):
		return "YAML takes it for a number with an exponent"
	case strings.Contains(printed, "e+") && !strings.ContainsAny(written, "eE"):
		return "numbers from a file are floats, and templates print large ones with an exponent"
	case written[0] == '+':
		return "a number has no plus sign"
	}
	return ""
}

// reprinting is mangling for a string that the deploy tool has made of a date or a number.
func reprinting(o *lint.Override, written, printed string) string {
	switch {
	case date.MatchString(written):
		return "the deploy tool takes it for a date"
	case trailingZero.MatchString(written) && versionKey.MatchString(o.Path.Last().Key),
		versionWithin.MatchString(written) && versionWithin.ReplaceAllString(written, "$1") == printed:
		return "the deploy tool takes it for a number, which has no trailing zeros"
	case leadingZero.MatchString(written) && !octalKey.MatchString(o.Path.Last().Key):
		return "the deploy tool takes it for a number, in octal if it can"
	}
	return ""
}

// isLossy reports whether a value is wrong even for a program that reads YAML
// and wants a number or a boolean there. To such a one, yes is true, and a file
// mode of 0644 is 420.
func isLossy(o *lint.Override, written string) bool {
	if o.Shape() != lint.Number {
		return o.Shape() == lint.String || written == "NO" // Norway
	}
	switch key := o.Path.Last().Key; {
	case written == literal(o.Value), octalKey.MatchString(key), written[0] == '+':
		return false
	case trailingZero.MatchString(written):
		return versionKey.MatchString(key)
	case strings.ContainsAny(written, "eE"):
		return len(written) > len("1e+10") // A longer one is most likely a commit, such as 1234e56.
	}
	return true
}

// isDirect also counts the items of a list that a template joins.
func isDirect(p *lint.Pass, o *lint.Override) bool {
	return p.Usage(o.Path).Direct || o.Path.Last().IsIndex && p.Usage(o.Path.Parent()).Direct
}

// notANumber finds text that a template converts to a number, which gives 0.
func notANumber(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	if s == "" || defaultShape(p, o.Path) != lint.Number {
		return d
	}
	if _, err := strconv.ParseFloat(s, 64); err != nil && !p.Prints(s) && printedInPlace(p, o) == "0" {
		d.Message = fmt.Sprintf("%s is %s, which the chart converts to the number 0", o.Path, describe(o))
		d.Fixes = toTyped(o, lint.Number)
	}
	return d
}

func mangledKey(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if isRetypedKey(o) && len(p.Try(quoteKey(o).Changes...).Fields) > 0 {
		d.Message = fmt.Sprintf("the key %s becomes %s, since YAML does not take it for text", o.KeyText, o.Path)
		d.AtKey, d.Fixes = true, []lint.Suggestion{quoteKey(o)}
	}
	return d
}

// isRetypedKey reports whether YAML has made another key of the one that is written, as true of on.
func isRetypedKey(o *lint.Override) bool {
	step := o.Path.Last()
	return o.Syntax == lint.YAML && !step.IsIndex && o.KeyText != step.Key && typedKey.MatchString(o.KeyText)
}

func quoteKey(o *lint.Override) lint.Suggestion {
	fix := move(o, o.Path.Parent().Key(o.KeyText), true)
	fix.Title = "Put the key in quotes"
	return fix
}

var typedKey = regexp.MustCompile(`^([-+]?\d[\w.+-]*|(?i:y|n|yes|no|on|off))$`)
