package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// adaptsToCluster reports whether a chart renders an API that the cluster lacks
// only because it cannot ask the cluster. Without one, Helm claims every version
// of every built-in group, and no kind.
func (t *trial) adaptsToCluster() bool {
	fault := t.failure.Fault
	if fault.Code != lint.NotServed {
		return false
	}
	scope := t.scope
	scope.Served = t.Renderer.Cluster().APIVersions()
	for _, apiVersion := range fault.Known {
		scope.Served = append(scope.Served, apiVersion, apiVersion+"/"+fault.Kind)
	}
	result := t.Probe(t.Base, scope)
	return result.Files != nil && result.Find(t.failure) == nil
}

// turnsOnRemovedKind blames the switch for a kind that is gone with no
// successor, such as PodSecurityPolicy. No template could mend that.
func (t *trial) turnsOnRemovedKind(v *Verdict) bool {
	for _, o := range t.suspects {
		// Another switch, such as webhook.enabled, turns on more than that.
		path := strings.ToLower(o.Path.String())
		isNamed := strings.Contains(path, strings.ToLower(v.Kind)) ||
			strings.Contains(path, strings.ToLower(spelling.Initials(v.Kind)))
		if o.Value == true && isNamed && len(v.Choices) == 0 {
			v.Culprit = o
			return true
		}
	}
	return false
}

// repeatsAnything reports whether the chart prints the culprit of a repeated item
// twice whatever it is, as when it ranges over one list two times.
func (t *trial) repeatsAnything(v *Verdict) bool {
	o := v.Culprit
	if v.Code != lint.Repeated || o == nil || v.ByKey || isYAML(o) {
		return false
	}
	probe, has := map[lint.Shape]any{lint.Number: float64(probePort), lint.String: probeKey}[o.Shape()]
	return has && slices.ContainsFunc(t.instead(o, probe).Failures, func(f *render.Failure) bool {
		return f.Fault.Code == lint.Repeated && strings.Contains(strings.ToLower(f.Fault.Subject), fmt.Sprint(probe))
	})
}
