package chart

import (
	"bytes"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// CRDs returns those in the crds/ folders of an instance of the chart.
func (c *Chart) CRDs(instance *Instance) (all []*kube.CRD) {
	for _, file := range instance.CRDFiles() {
		crds, _ := c.crds.Get(file.Name, func() ([]*kube.CRD, error) {
			decoded, err := text.Decode(file.Name, file.Data)
			if err != nil {
				return nil, err
			}
			return kube.CRDsIn(decoded.Content), nil
		})
		all = append(all, crds...)
	}
	return all
}

// MayInstallCRD reports whether the chart may install a CRD of an API group,
// with some values. That spares all others a render.
func (c *Chart) MayInstallCRD(group string) bool {
	return slices.ContainsFunc(c.mentioningCRDs(), func(file helm.File) bool {
		return bytes.Contains(file.Data, []byte(group))
	})
}

// Mentions reports whether a word is in the templates or the values of a chart, or of its subcharts.
func Mentions(c helm.Chart, word string) bool {
	has := func(file helm.File) bool { return bytes.Contains(file.Data, []byte(word)) }
	return bytes.Contains(c.ValuesFile(), []byte(word)) ||
		slices.ContainsFunc(slices.Concat(c.Templates(), c.Files()), has) ||
		slices.ContainsFunc(c.Subcharts(), func(subchart helm.Chart) bool { return Mentions(subchart, word) })
}
