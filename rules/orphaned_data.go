package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func orphanedData(p *lint.Pass) {
	if p.Upgrade == nil {
		return
	}
	for _, o := range p.Upgrade.Orphans() {
		what := "removes " + o.Object
		if o.Heir != "" {
			what = fmt.Sprintf("replaces %s with %s, which starts without its data", o.Object, o.Heir)
		}
		fate, help := fateOf(o)
		if o.Keeping != nil {
			help = fmt.Sprintf("set %s to %s to keep the name, or %s", o.Keeping, o.KeepingValue, help)
		}
		p.Report(aboutUpdate(p, o.Update, what+"; "+fate, help))
	}
}

func fateOf(o lint.Orphan) (fate, help string) {
	switch {
	case o.Claim != "" && o.IsKept:
		return fmt.Sprintf("the old claims, such as %s, stay behind unused", o.Claim),
			"copy the data over or delete the old claims after the upgrade"
	case o.Claim != "":
		return "its claims are deleted with it, since whenDeleted is Delete", "back the data up before the upgrade"
	case o.IsKept:
		return "the old claim is kept, but nothing mounts it", "copy the data over or delete the old claim after the upgrade"
	}
	return "the claim is deleted, and so is the data unless its volume's reclaim policy is Retain",
		"back the data up, or first deploy the claim with the annotation helm.sh/resource-policy: keep"
}
