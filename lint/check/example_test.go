package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A rule of your own sees what the built-in ones do, and its fixes are verified like theirs.
func Example_rule() {
	floatingTag := lint.Rule{
		Name: "floating-tag", Severity: lint.Warning,
		Run: func(p *lint.Pass) {
			for o := range p.Overrides {
				if o.Path.Last().Key == "tag" && o.Value == "latest" {
					p.Report(lint.Diagnostic{
						Override: o, Message: o.Path.String() + " is not pinned",
						Fixes: []lint.Suggestion{{Title: "Pin it", Changes: []lint.Change{{Override: o, Value: "v1.2.3"}}}},
					})
				}
			}
		},
	}

	result, err := check.Run(context.Background(), check.Options{
		Arguments: []string{"../../testdata/app", "--set", "image.tag=latest"},
		Rules:     []lint.Rule{floatingTag},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s: %s [%s]\n%s: %s\n", f.Severity, f.Message, f.Rule, f.Fix.Title, f.Fix.Arguments.With)
	}
	// Output:
	// warning: image.tag is not pinned; write --set image.tag=v1.2.3 [floating-tag]
	// Pin it: [image.tag=v1.2.3]
}
