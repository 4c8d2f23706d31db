package inspect

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// deployerMayCure reports whether a failure may end with the values that only
// the real deployer of a guessed release supplies.
func deployerMayCure(spec *release.Spec, v *blame.Verdict) bool {
	o := v.Culprit
	switch {
	case o == nil:
		return v.Missing != nil || v.Refused || v.Stage == lint.Validation || v.Stage == lint.Schema || v.MayLackValue
	case o.Value == "" || values.IsPlaceholder(o.Value) || o.Value == nil && spec.IsPrinted:
		return true
	case v.Stage != lint.Rendering:
		return false
	case v.Refused:
		// A chart mostly refuses a value for want of another that goes with it.
		return o.Value == true || len(v.Involved) > 0 || !namesKey(v.Cause, o.Path)
	}
	// A name that leads to nothing may be that of an entry in another file.
	return v.MayLackValue && v.Need == ""
}

// namesKey reports whether a message has a whole path as a word, or one that leads to it.
func namesKey(message string, path lint.Path) bool {
	words := strings.FieldsFunc(message, func(char rune) bool { return strings.ContainsRune(" \t\n\"'`,:;()[]=", char) })
	return slices.ContainsFunc(words, func(key string) bool {
		if _, rest, isExpression := strings.Cut(key, "Values."); isExpression {
			key = rest
		}
		return strings.HasPrefix(path.String()+".", strings.TrimSuffix(key, ".")+".")
	})
}
