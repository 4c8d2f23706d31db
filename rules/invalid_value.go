package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// invalidValue explains every culprit that no more exact rule has.
func invalidValue(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	switch {
	case f.AsYAML:
		d.Message = notTheYAML(f)
	case f.ByKey && isRetypedKey(o):
		d.AtKey, d.Message = true, fmt.Sprintf("YAML reads the key %s as %s, but %s", o.KeyText, o.Path.Last().Key, reason(f))
		d.Fixes = []lint.Suggestion{quoteKey(o)}
	case f.ByKey && f.Stage == lint.Validation && !typedKey.MatchString(o.KeyText):
		d.AtKey, d.Message = true, fmt.Sprintf("the key of %s ends up in a field that Kubernetes refuses: %s", o.Path, reason(f))
		d.Fixes = []lint.Suggestion{move(o, o.Path.Parent().Key(asName(o.Path.Last().Key)), false)}
	case f.ByKey:
		d.AtKey, d.Message = true, fmt.Sprintf("the chart cannot print the key of %s as it is: %s", o.Path, reason(f))
	case f.Stage == lint.Schema && f.Refused:
		d.AtKey, d.Message = true, fmt.Sprintf("the chart's schema does not allow the key %s", o.Path)
		if o.Anchor {
			d.Help = "put the anchor on the first real use of the value instead"
		} else {
			adviseOn(p, o).addTo(&d)
		}
	case f.Stage == lint.Schema:
		d.Message = fmt.Sprintf("%s is %s, which the chart's schema refuses: %s", o.Path, describe(o), reason(f))
	case f.Refused:
		d.Message = fmt.Sprintf("the chart refuses %s, which is %s: %s", o.Path, describe(o), reason(f))
	case f.Stage == lint.Rendering:
		d.Message = fmt.Sprintf("%s is %s, which a template cannot use: %s", o.Path, describe(o), reason(f))
	case f.Stage == lint.Parsing:
		d.Message = fmt.Sprintf("%s is %s, and the chart prints it in a way that breaks the YAML", o.Path, describe(o))
	default:
		d = refusedByAPI(p, f, o)
	}
	return d
}

// anyFailure takes a failure with no culprit, whose own rule is switched off.
func anyFailure(_ *lint.Pass, f *lint.Failure) lint.Diagnostic {
	return lint.Diagnostic{Message: "the release fails with these values: " + reason(f)}
}

var wordBreak = regexp.MustCompile(`([a-z\d])(?:[_ .]+|([A-Z]))`)

// asName makes big-model of bigModel or big_model.
func asName(key string) string { return strings.ToLower(wordBreak.ReplaceAllString(key, "$1-$2")) }
