package values

import (
	"regexp"
	"sync"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const marked = `<[\w .-]+>|\$\{[^}]+\}|\$\(\w+\)|#\{[^}]+\}|^\$[A-Z_]+$|__[A-Z]\w*__|^[%@]+\w+[%@]+$|\{\{ *[A-Z_]+ *\}\}`
	const worded = `change.?me|replace.?(me|this|with|by)|(to|will).be.(set|filled|replaced|overr)|fill.?(me|in)|(set|defined|overridden|provided).(this|me|by|at|in|via)\b|` +
		`(set|defined|overridden).(this|me|by|at|in)_|placeholder|^(todo|tbd|fixme|x{3,}|override.?me|required|redacted)$|your[-_ ]`
	return regexp.MustCompile(marked + `|(?i:` + worded + `)`)
})

// IsPlaceholder reports whether a value looks like one that is replaced before
// a deploy: <domain>, ${TAG}, CHANGE_ME.
func IsPlaceholder(value any) bool {
	s, _ := value.(string)
	return placeholder().MatchString(s)
}
