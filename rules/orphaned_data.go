package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func orphanedData(p *lint.Pass) {
	for _, o := range p.Upgrade.Orphans {
		fate, help := fateOf(o)
		if o.Keeping != nil {
			help = fmt.Sprintf("set %s to %s to keep the name, or %s", o.Keeping, o.KeepingValue, help)
		}
		if !p.Upgrade.IsRemoval {
			p.Report(aboutUpdate(p, o.Update, lossOf(o)+"; "+fate, help))
			continue
		}
		d := lint.Diagnostic{Update: &o.Update, Message: "it has " + o.Object + ": " + fate, Help: help}
		if o.IsKept {
			d.Severity, d.Message = lint.Warning, "the data of its "+o.Object+" stays behind in the cluster"
			d.Help = "delete the claims once nobody needs them"
		}
		p.Report(d)
	}
}

func lossOf(o lint.Orphan) string {
	switch {
	case o.IsHook:
		return "makes " + o.Object + " a hook that an upgrade deletes"
	case o.HeirIn != "":
		return fmt.Sprintf("puts %s in the namespace %s, where it starts without its data", o.Heir, o.HeirIn)
	case o.Heir == o.Object:
		return "has " + o.Object + " uninstalled and made anew"
	case o.Heir != "":
		return fmt.Sprintf("replaces %s with %s, which starts without its data", o.Object, o.Heir)
	}
	return "removes " + o.Object
}

func fateOf(o lint.Orphan) (fate, help string) {
	help = "back the data up first"
	if o.Protection != "" {
		help = "back the data up, or first deploy it with the annotation " + o.Protection
	}
	switch {
	case o.Claim != "" && o.IsKept:
		return fmt.Sprintf("the old claims, such as %s, stay behind unused", o.Claim),
			"copy the data over or delete the old claims after the upgrade"
	case o.Claim != "":
		return "its claims are deleted with it, since whenDeleted is Delete", "back the data up before the upgrade"
	case o.IsKept:
		return "the old claim is kept, but nothing mounts it", "copy the data over or delete the old claim after the upgrade"
	case o.Kind == "Namespace":
		return "the namespace is deleted, and so is all that is in it", help
	case o.Kind == "CustomResourceDefinition":
		return "the CRD is deleted, and so is every object of its kind", help
	}
	return "the claim is deleted, and so is the data unless its volume's reclaim policy is Retain", help
}
