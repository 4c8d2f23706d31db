package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func immutableField(p *lint.Pass) {
	for _, r := range p.Upgrade.Refusals {
		what := fmt.Sprintf("changes %s of %s, which Kubernetes refuses to update", joinAnd(r.Fields), r.Object)
		if r.Cause != "" {
			what += ": " + r.Cause
		}
		d := aboutUpdate(p, r.Update, what, wayAround(r))
		if r.Expires && !r.InDoubt {
			d.Severity, d.Message = lint.Warning, d.Message+", unless its ttlSecondsAfterFinished has run out by then"
		}
		if r.MayDeploy && !r.InDoubt {
			d.Severity, d.Message = lint.Warning, d.Message+"; this fails with Helm 4 only"
		}
		if within := fieldsWithin(r); len(within) > 0 {
			d.Help += "; what differs is " + joinAnd(within)
		}
		p.Report(d)
	}
}

// aboutUpdate starts a message with whatever makes a change.
func aboutUpdate(p *lint.Pass, u lint.Update, what, help string) lint.Diagnostic {
	subject := cmp.Or(p.Upgrade.Move, p.Upgrade.Chart, "this change")
	if len(u.Culprits) > 0 {
		subject, help = "the new value of "+u.Culprits[0].String(), "keep the old value, or "+help
	}
	if u.IsLeftOut {
		subject = "leaving out " + u.Culprits[0].String()
	}
	d := lint.Diagnostic{Update: &u, Message: subject + " " + what, Help: help}
	if u.InDoubt {
		d.Severity, d.Message = lint.Info, d.Message+", unless the old values said the same with other keys; --since can tell"
	}
	return d
}

func wayAround(r lint.Refusal) string {
	switch {
	case r.IsHook:
		return "add before-hook-creation to its helm.sh/hook-delete-policy; without that, the old hook is still there"
	case r.Kind == "Job":
		return "make the Job a hook, give it a new name for each change, or delete it before the upgrade"
	case r.Kind == "StatefulSet" && !slices.Contains(r.Fields, "spec.selector"):
		return "delete the StatefulSet with --cascade=orphan just before the upgrade; its pods and claims stay as they are"
	case r.Kind == "PersistentVolumeClaim" || r.Kind == "PersistentVolume":
		return "copy the data to a claim with another name; deleting this one may delete the data"
	case r.Kind == "CustomResourceDefinition":
		return "migrate its objects first; deleting a CRD deletes them all"
	}
	return fmt.Sprintf("delete the %s just before the upgrade, which then creates it anew", r.Kind)
}

// maxFieldsNamed is the number of changed fields that a finding lists.
const maxFieldsNamed = 4

var shortField = strings.NewReplacer("spec.selector.matchLabels.", "the label ", "spec.template.spec.", "").Replace

// fieldsWithin names the changed fields that lie within the refused ones.
func fieldsWithin(r lint.Refusal) (within []string) {
	for _, field := range r.Changed {
		if !slices.Contains(r.Fields, field) {
			within = append(within, shortField(field))
		}
	}
	if len(within) > maxFieldsNamed {
		return append(within[:maxFieldsNamed], fmt.Sprint(len(within)-maxFieldsNamed, " more"))
	}
	return within
}
