package cluster

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

func (v *View) denials(m Member) (defects []Defect) {
	var gates []kube.Gate
	for _, other := range v.gates {
		if other.Namespace == "" || other.Namespace == m.Namespace {
			gates = append(gates, other.gate)
		}
	}
	for _, denial := range v.server.Admission(m.Namespace, gates, v.manifestOf).Denials(m.Manifest) {
		what := m.subject
		if denial.Made != "" {
			what = fmt.Sprintf("the %s of %s, though the %s itself is accepted", denial.Made, m.subject, m.Kind)
		}
		defects = append(defects, Defect{
			Code: lint.Denied, Value: denial.Reason, Clues: []string{denial.Reason},
			Cause: fmt.Sprintf("%s refuses %s: %s", denial.By, what, denial.Reason),
		})
	}
	return defects
}

func (v *View) manifestOf(kind, namespace, name string) map[string]any {
	// An object of a custom kind may have no namespace.
	for _, m := range slices.Concat(v.byID[idOf(kind, namespace, name)], v.byID[idOf(kind, "", name)]) {
		return m.Manifest()
	}
	return nil
}
