package rules

import (
	"cmp"

	"github.com/helmvet/helmvet/lint"
)

func invalidRelease(p *lint.Pass) { reportInstall(p, false) }

// printedTwice is the part of rendered-twice that is about whole objects.
func printedTwice(p *lint.Pass) { reportInstall(p, true) }

func reportInstall(p *lint.Pass, areRepeats bool) {
	for _, c := range p.Obstacles {
		cause := "the chart"
		if len(c.Culprits) > 0 {
			cause = c.Culprits[0].String()
		}
		if c.IsRepeat == areRepeats {
			p.Report(weighed(lint.Diagnostic{Update: &c.Update, Message: cause + " " + c.What, Help: c.Help}, c))
		}
	}
}

func upgradeObstacle(p *lint.Pass) {
	for _, c := range p.Upgrade.Obstacles {
		p.Report(weighed(aboutUpdate(p, c.Update, c.What, c.Help), c))
	}
}

func weighed(d lint.Diagnostic, c lint.Obstacle) lint.Diagnostic {
	if c.MayDeploy {
		d.Severity = cmp.Or(d.Severity, lint.Warning)
	}
	d.Severity = cmp.Or(d.Severity, lint.Error)
	return d
}
