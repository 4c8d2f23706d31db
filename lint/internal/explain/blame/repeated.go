package blame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// repeatsAnything reports whether the chart prints the culprit of a repeated item
// twice whatever it is, as when it ranges over one list two times.
func (t *trial) repeatsAnything(v *Verdict) bool {
	const probePort = 54321
	if v.Code != lint.Repeated || v.Culprit == nil {
		return false
	}
	var result *render.Result
	switch o := v.Culprit; {
	case v.ByKey:
		result = t.renamed(o)
	case o.Shape() == lint.Number:
		result = t.instead(o, float64(probePort))
	case o.Shape() == lint.String && !isYAML(o):
		result = t.instead(o, probeKey)
	default:
		return false
	}
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		subject := strings.ToLower(f.Fault.Subject)
		isProbe := strings.Contains(subject, probeKey) || strings.Contains(subject, strconv.Itoa(probePort))
		return f.Fault.Code == lint.Repeated && isProbe
	})
}
