package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var foldedPEM = regexp.MustCompile(`(-----BEGIN [A-Z0-9 ]+-----) +([A-Za-z0-9+/= ]{16,}) (-----END [A-Z0-9 ]+-----)\s*`)

func foldedCertificate(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	if block := foldedPEM.FindString(s); block == "" || !p.Prints(strings.TrimSpace(block)) {
		return d
	}
	unfolded := foldedPEM.ReplaceAllStringFunc(s, func(block string) string {
		parts := foldedPEM.FindStringSubmatch(block)
		return strings.Join(slices.Concat(parts[1:2], strings.Fields(parts[2]), parts[3:]), "\n") + "\n"
	})
	return lint.Diagnostic{
		Message: fmt.Sprintf("%s has lost its line breaks, so it is no longer valid PEM", o.Path),
		Help:    "write | after the key in a values file, or use --set-file",
		Fixes:   []lint.Suggestion{replace(o, unfolded, "Keep the line breaks", true)},
	}
}
