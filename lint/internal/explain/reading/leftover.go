package reading

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// LeavesSyntax reports whether an output shows a piece of syntax from a value:
// its quotes, the space before an item, or a list printed as [a b].
func LeavesSyntax(output *render.Result, value any) bool {
	switch value := value.(type) {
	case string:
		// In a file that a ConfigMap embeds, the quotes may be that file's own.
		_, isQuoted := between(value, quotes)
		return isQuoted && output.HasField(value, isOneLine)
	case []any:
		for i, item := range value {
			if LeavesSyntax(output, item) || isBadItem(output, item) || i > 0 && isCutFlag(value[i-1], item) {
				return true
			}
		}
	case map[string]any:
		for key, entry := range value {
			if LeavesSyntax(output, entry) || hasDoubledDashes(output, key) {
				return true
			}
		}
	}
	return isPrintedRaw(output, value)
}

func isOneLine(field string) bool { return !strings.Contains(strings.TrimSpace(field), "\n") }

// isPrintedRaw reports whether a template prints a list or a map where it expects a string.
func isPrintedRaw(output *render.Result, value any) bool {
	raw := fmt.Sprint(value)
	if !isCollection(value) || raw == "[]" {
		return false
	}
	// In an embedded file, [a] is a list of one in most languages.
	items, _ := value.([]any)
	return output.HasField(raw, func(field string) bool { return len(items) != 1 || isOneLine(field) })
}

// isNestedRaw reports whether a value shows inside a map that is printed raw, as in map[com/a:b].
func isNestedRaw(output *render.Result, path lint.Path, value any) bool {
	entry := fmt.Sprintf("%s:%v", path.Last().Key, value)
	return output.HasField(entry, func(field string) bool { return strings.Contains(field, "map[") })
}

// twoFlags matches --a --b and --a=1,--b, but not --args=--a --b.
var twoFlags = regexp.MustCompile(`^--[\w.-]+(=[^-\s"'][^\s"']*?)?[ ,]--\w`)

// isBadItem reports whether an item arrives with spaces around it, as two flags or with four dashes.
func isBadItem(output *render.Result, item any) bool {
	s, _ := item.(string)
	trimmed := strings.Trim(s, " ")
	// A template that joins the items makes a, b of them, which does no harm.
	isApart := func(field string) bool {
		isValue := field == s || strings.HasSuffix(field, "="+s)
		return isValue || strings.Contains(field, `"`+s+`"`) || strings.Contains(field, `'`+s+`'`)
	}
	if trimmed != s && trimmed != "" || twoFlags.MatchString(s) {
		return output.HasField(s, isApart)
	}
	return hasDoubledDashes(output, s)
}

func hasDoubledDashes(output *render.Result, flag string) bool {
	return strings.HasPrefix(flag, "-") && output.Holds("--"+flag)
}

// addsDashes reports whether a template makes a flag of each item or key of a value.
func addsDashes(output *render.Result, value any) bool {
	names, _ := value.([]any)
	entries, _ := value.(map[string]any)
	for key := range entries {
		names = append(names, key)
	}
	return !slices.ContainsFunc(names, func(name any) bool { return !output.Prints(fmt.Sprint("-", name)) })
}

var (
	word        = regexp.MustCompile(`[\pL\pN_-]+`)
	capitalised = regexp.MustCompile(`^\p{Lu}`)
	digits      = regexp.MustCompile(`^\d+$`)
)

// isCutFlag reports whether an item goes on with the value of the flag before it, as
// 10.0.0.3:53 does after --dns=10.0.0.2:53. A word in lower case may be an argument of its own.
func isCutFlag(before, item any) bool {
	previous, _ := before.(string)
	s, _ := item.(string)
	flag := flagWithValue.FindStringSubmatch(previous)
	if flag == nil || startsLikeFlag.MatchString(s) || strings.HasPrefix(s, "/") {
		return false
	}
	form := word.ReplaceAllString(s, "a")
	isAlike := form != "a" || capitalised.MatchString(s) && capitalised.MatchString(flag[2]) ||
		digits.MatchString(s) && digits.MatchString(flag[2])
	return isAlike && form == word.ReplaceAllString(flag[2], "a")
}

// isUsed reports whether an output has the first line of each string in a value.
func isUsed(output *render.Result, value any) bool {
	return !slices.ContainsFunc(helm.StringsIn(value), func(s string) bool {
		first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
		return !strings.Contains(s, "{{") && !output.Prints(first)
	})
}
