package rules

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// corrections returns what may be meant by a scalar that the API refuses. Each
// is tried by rendering, so only one that the API takes is offered.
func corrections(p *lint.Pass, f *lint.Failure, o *lint.Override) (fixes []lint.Suggestion) {
	if mode, err := strconv.ParseInt(asWritten(o), 8, 64); err == nil && isFileMode(o) {
		return []lint.Suggestion{replace(o, mode, fmt.Sprintf("Write %d, which is octal %#o", mode, mode), true)}
	}
	s, isString := o.Value.(string)
	if !isString || strings.Contains(strings.TrimSpace(s), "\n") {
		return nil
	}
	if len(f.Choices) > 0 {
		meant := meantChoice(p, s, f.Choices)
		return write(o, meant, f.Code != lint.NotFound && strings.EqualFold(meant, s))
	}
	if size := bytesUnit.FindStringSubmatch(s); size != nil {
		binary := size[1] + strings.ToUpper(size[2]) + "i"
		fixes = append(write(o, binary, size[3] != ""), write(o, binary+"B", size[3] != "")...)
	}
	if f.Stage != lint.Validation || f.Code == lint.Conflict {
		return fixes
	}
	if number, err := strconv.ParseInt(s, 10, 32); err == nil {
		return []lint.Suggestion{replace(o, number, "Take the quotes away", true)}
	}
	for _, meant := range respellings(s, strings.ToLower(f.Field.String())) {
		fixes = append(fixes, write(o, meant, false)...)
	}
	return fixes
}

var (
	// bytesUnit matches sizes as other programs write them: 512MB, 1gi, 2 GiB.
	bytesUnit = regexp.MustCompile(`(?i)^([\d.]+) ?([kmgt])(i?)b?$`)
	// timeUnit matches 30 days and 5min.
	timeUnit = regexp.MustCompile(`(?i)^(\d+) ?(?:(s)(?:ec|econd)?|(m)(?:in|inute)|(h)(?:r|our)?|(d)(?:ay)?|(w)(?:eek)?|(y)(?:ear)?)s?$`)
	// hostInURL matches https://example.com:8443/path.
	hostInURL = regexp.MustCompile(`^(?:\w+://)?([\w.*-]+)(?::\d+)?(?:/.*)?$`)
)

// respellings returns the ways to write a text that say the same, for a field
// whose path is given in lower case.
func respellings(s, field string) []string {
	last := field[strings.LastIndexByte(field, '.')+1:]
	if address, err := netip.ParseAddr(s); err == nil {
		return []string{netip.PrefixFrom(address, address.BitLen()).String()}
	}
	if span := timeUnit.FindStringSubmatch(s); span != nil {
		unit := strings.ToLower(strings.Join(span[2:], ""))
		if days, err := strconv.Atoi(span[1]); err == nil && unit == "d" {
			return []string{span[1] + unit, strconv.Itoa(24*days) + "h"}
		}
		return []string{span[1] + unit}
	}
	switch url := hostInURL.FindStringSubmatch(s); {
	case s != strings.TrimSpace(s):
		return []string{strings.TrimSpace(s)}
	case strings.HasPrefix(last, "host") && url != nil:
		return []string{strings.ToLower(url[1])}
	case strings.HasSuffix(last, "path") && last != "mountpath" && strings.HasPrefix(s, "/"):
		return []string{strings.TrimLeft(s, "/")}
	case last == "path" && !strings.Contains(s, ".."):
		return []string{"/" + s}
	case strings.Contains(field, "labels") || strings.Contains(field, "selector"):
		return []string{strings.Join(strings.Fields(s), "-")}
	}
	return slices.Compact([]string{strings.ToLower(s), asName(s)})
}

// meantChoice returns the choice that a word is a slip for, or "".
func meantChoice(p *lint.Pass, word string, choices []string) string {
	if meant := p.Closest(word, choices); meant != "" {
		return meant
	}
	// As warn is for warning.
	const shortest = 4
	starts := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool {
		return len(choice) < shortest || !strings.HasPrefix(word, choice)
	})
	if len(starts) != 1 {
		return ""
	}
	return starts[0]
}
