package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// groupEntry matches the API group in a CRD, or in a template that prints one.
var groupEntry = regexp.MustCompile(`\bgroup"?: *["']?([\w-]+(?:\.[\w-]+)+)`)

func groupsIn(content string) (groups []string) {
	if kube.MentionsCRD(content) {
		for _, match := range groupEntry.FindAllStringSubmatch(content, -1) {
			groups = append(groups, match[1])
		}
	}
	return groups
}

// GroupsIn returns the API groups that a file may define kinds in.
func (c *Catalog) GroupsIn(file string) []string {
	if match := schemaFile.FindStringSubmatch(file); match != nil {
		return match[1:2]
	}
	return groupsIn(c.read(file))
}

// MayInstall reports whether a release's chart may install a CRD, with some values.
func MayInstall(evaluator *evaluate.Evaluator, spec *release.Spec) bool {
	if spec.Unchecked || spec.IsDefaults {
		return false
	}
	loaded, err := evaluator.Load(spec.Chart, spec.Helm())
	return err == nil && loaded.MayInstallCRD("")
}

// ChangedGroups returns the API groups of the CRDs that only one state of a release installs. Either may be nil.
func (c *Catalog) ChangedGroups(now *fleet.Release, earlier *Catalog, was *fleet.Release) (groups []string) {
	counts := map[string]int{}
	count := func(of *Catalog, r *fleet.Release, weight int) {
		if r != nil && MayInstall(of.evaluator, r.Spec) {
			for _, crd := range of.installedBy(r.Spec) {
				counts[crd.Content] += weight
			}
		}
	}
	count(c, now, 1)
	count(earlier, was, -1)
	for content, balance := range counts {
		if balance != 0 {
			groups = append(groups, groupsIn(content)...)
		}
	}
	return groups
}

// MayUse reports whether a release may render an object of one of some API groups.
func (c *Catalog) MayUse(spec *release.Spec, groups []string) bool {
	if spec.Unchecked || len(groups) == 0 {
		return false
	}
	loaded, err := c.evaluator.Load(spec.Chart, spec.Helm())
	return err == nil && slices.ContainsFunc(groups, func(group string) bool {
		isInValues := func(layer values.Layer) bool { return strings.Contains(layer.Text.String(), group) }
		return slices.ContainsFunc(spec.Layers, isInValues) || chart.Mentions(loaded.Chart, group)
	})
}
