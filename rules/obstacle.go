package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func invalidRelease(p *lint.Pass) {
	for _, c := range p.Obstacles {
		d := lint.Diagnostic{Update: &c.Update}
		switch c.Reason {
		case lint.TooLarge:
			d.Message = "Helm cannot store this release, which is larger than the 1 MiB that a Secret holds"
			d.Help = "the Secret holds every file of the chart, and the largest is " + c.Detail + "; list those that no template needs in .helmignore"
		case lint.EmptyCRDFile:
			d.Message, d.Help = "Helm's install fails, since "+c.Detail+" holds no object", "remove the file"
		case lint.EarlyKind:
			d.Message = whatRenders(c) + " beside the CRD of its kind, so a first install fails: Helm looks up every kind before it creates anything"
			d.Help = "install the CRD first, from crds/ or by a release of its own"
		default:
			continue
		}
		p.Report(weighed(d, c))
	}
}

// printedTwice is the part of rendered-twice that is about whole objects.
func printedTwice(p *lint.Pass) {
	for _, c := range p.Obstacles {
		if c.Reason != lint.PrintedTwice {
			continue
		}
		d := lint.Diagnostic{
			Update: &c.Update, Severity: lint.Error, Help: "give one of the two another name, or switch it off",
			Message: whatRenders(c) + " twice, so Helm 3's install fails", Notes: []string{"the second is in " + c.Detail},
		}
		if c.MayDeploy {
			d.Message = whatRenders(c) + " twice, so only one of the two counts"
		}
		p.Report(weighed(d, c))
	}
}

func whatRenders(c lint.Obstacle) string {
	if len(c.Culprits) == 0 {
		return "the chart renders " + c.Object
	}
	return c.Culprits[0].String() + " renders " + c.Object
}

func weighed(d lint.Diagnostic, c lint.Obstacle) lint.Diagnostic {
	if c.MayDeploy && d.Severity != lint.Info {
		d.Severity = lint.Warning
	}
	return d
}

func upgradeObstacle(p *lint.Pass) {
	for _, c := range p.Upgrade.Obstacles {
		what, help := describeObstacle(c)
		p.Report(weighed(aboutUpdate(p, c.Update, what, help), c))
	}
}

func describeObstacle(c lint.Obstacle) (what, help string) {
	const applyCRDs = "apply the new CRDs before the upgrade; with Flux, set upgrade.crds to CreateReplace"
	switch c.Reason {
	case lint.NotOwned:
		return fmt.Sprintf("makes the upgrade fail: Helm does not take over %s, since it %s", c.Object, c.Detail),
			"upgrade once with --take-ownership"
	case lint.HookInTheWay:
		return fmt.Sprintf("makes the upgrade fail: Helm 3 creates the hook %s while the last one is still there", c.Object),
			"add before-hook-creation to its helm.sh/hook-delete-policy"
	case lint.DeletedAsHook:
		return fmt.Sprintf("makes %s a hook, so the upgrade deletes it as an object that has left the release", c.Object),
			"first deploy it with the annotation helm.sh/resource-policy: keep"
	case lint.UninstalledKind:
		return fmt.Sprintf("adds %s, whose CRD is new in crds/; an upgrade installs nothing from there, so it fails", c.Object),
			applyCRDs
	case lint.StillUsed:
		return fmt.Sprintf("takes away %s, which %s still uses", c.Object, c.Detail), "change that too, or keep the name"
	case lint.StaleCRD:
		fate := "refuses"
		if c.MayDeploy {
			fate = "drops"
		}
		return fmt.Sprintf("sets %s in %s, which needs the new CRD in crds/; an upgrade leaves the old one, which %s it", c.Detail, c.Object, fate),
			applyCRDs
	}
	return fmt.Sprintf("changes %s of %s, which then lacks a port: the upgrade's patch takes two ports with one number for the same", c.Detail, c.Object),
		"replace the object, or use server-side apply"
}
