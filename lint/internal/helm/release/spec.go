// Package release describes a release as a value: all that Helm is given, and
// where the user wrote it.
package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Spec is one deploy of a chart.
type Spec struct {
	// ID is given once all releases of a unit are known.
	ID ID
	// Name and Namespace are empty for Helm's defaults, and may hold
	// [text.StandIn].
	Name, Namespace string
	// Environment is the deploy tool's word for the cluster or the environment. It may be empty.
	Environment string
	// Cluster is equal for the releases that are known to go to one cluster. It is empty if that is not known.
	Cluster  string
	Deployer Deployer
	// At is where the release is declared.
	At    text.Place
	Chart Chart
	// Layers are the overrides, weakest first.
	Layers []values.Layer
	// Lost are the overrides that the tool keeps from reaching Helm.
	Lost []Lost
	// IsToolsOwn, if not nil, reports whether a key that is written at a place is also of use to the deploy tool.
	IsToolsOwn func(lint.Path, text.Span) bool
	// Files are the clean paths that this release reads, apart from its chart
	// and from those of the whole unit.
	Files []string

	KubeVersion string
	// AssumesKubeVersion says that KubeVersion is only what Helm takes without a cluster.
	AssumesKubeVersion bool
	APIVersions        []string
	Apply              Apply
	// HelmVersion is that of the deploying Helm, where the tool tells it.
	HelmVersion string
	// AssumesHelmVersion says that the tool has Helm 3 or Helm 4, depending on its own version.
	AssumesHelmVersion bool
	// InstalledHelm is the Helm of the version of the tool that the repository installs, if it tells.
	InstalledHelm string
	// ReadsValuesItself says that the tool gives Helm the merged values, and no files.
	ReadsValuesItself bool
	// BuildsDependencies says that it runs helm dependency build if charts/ lacks one.
	BuildsDependencies bool
	SkipSchema         bool
	IsUpgrade          bool
	// ShowOnly holds the patterns of helm template, each of which has to match some output.
	ShowOnly []text.Text
	// SkipTests and SkipHooks say that those objects never reach the cluster.
	SkipTests, SkipHooks bool
	// RefusesRepeats says that the tool parses Helm's output, and refuses a key that is written twice.
	RefusesRepeats bool

	// Problems are mistakes that the source itself sees in this release.
	Problems []problem.Problem
	// Unchecked says that the release cannot be rendered. Problems says why.
	Unchecked bool
	// NoCluster says that the release is rendered as by helm template, so that
	// it is certain what lookup and .Capabilities give.
	NoCluster bool
	// Validates says that helm template is told to ask the cluster.
	Validates bool
	// IsPatched says that something changes Helm's output on its way to the cluster.
	IsPatched bool
	// PatchedKinds, if not empty, are the only kinds that it changes. An empty one stands for any.
	PatchedKinds []string
	// IsRenamed says that the objects get a prefix or a suffix.
	IsRenamed bool
	// Patches are the texts that say how, as far as they are known.
	Patches []text.Text
	// MayFillIn says that a program may replace the placeholders in its values before the deploy.
	MayFillIn bool
	// MayGetMore says that whatever deploys the release is not at hand, and may add values to it.
	MayGetMore bool
	// Guessed marks a release that nothing is known to deploy as it is. What its
	// real deployer may supply, such as a missing value, is no mistake in it.
	Guessed bool
	// Doubt, if not empty, says why the release may never be deployed as it is checked. Its errors are warnings then.
	Doubt string
	// IsEnvironment says that a guessed release is most likely deployed all the
	// same, and so are the releases that it prints.
	IsEnvironment bool
	// IsDefaults marks a guess that is there only to check a chart's own values.yaml, as its one layer.
	IsDefaults bool
	// HasLaterValues says that an earlier state is rendered with today's values, for want of its own.
	HasLaterValues bool
	// IsPrinted says that the release is declared in the output of another, and
	// IsAside that the user has asked only about that one.
	IsPrinted, IsAside bool
}

// AddYAML adds a layer of values.
func (s *Spec) AddYAML(content text.Text) {
	s.Layers = append(s.Layers, values.Layer{Syntax: lint.YAML, Text: content})
}

// AddUnknown adds a layer that may set anything.
func (s *Spec) AddUnknown(at text.Place) { s.AddYAML(text.Unknown(at)) }

// Report adds a problem.
func (s *Spec) Report(p *problem.Problem) { s.Problems = append(s.Problems, *p) }

// GiveUp leaves the release unchecked.
func (s *Spec) GiveUp(why *problem.Problem) {
	s.Unchecked = true
	s.Report(why)
}

// Lack reports why some values are not known, and adds a layer that may set anything. It does nothing for nil.
func (s *Spec) Lack(why *problem.Problem) {
	if why != nil {
		s.Report(why)
		s.AddUnknown(why.At)
	}
}

// A Lost is an override that never reaches Helm. Whether that matters is for a render to tell.
type Lost struct {
	Key   lint.Path
	Value any
	At    text.Place
	// Why says what the tool does, and Help what the user can.
	Why, Help string
	// IfDeclared says that it is an override only if the chart's defaults have its key.
	IfDeclared bool
}

// An Apply is the way in which a deployer hands objects to the cluster.
type Apply int

// The ways. AsHelmDoes is server-side from Helm 4 on.
const (
	AsHelmDoes Apply = iota
	ClientSide
	ServerSide
)

// AppliesServerSide reports whether the release is deployed by server-side apply.
func (s *Spec) AppliesServerSide() bool {
	return s.Apply == ServerSide || s.Apply != ClientSide && s.Helm() == helm.Helm4
}

// MayRepair reports whether something may change a field of a kind of object after Helm has printed it.
func (s *Spec) MayRepair(kind string, field lint.Path) bool {
	reaches := len(s.PatchedKinds) == 0 || slices.Contains(s.PatchedKinds, "") || slices.Contains(s.PatchedKinds, kind)
	return s.IsPatched && reaches || s.IsRenamed && field.String() == "metadata.name"
}

// UseHelm has the release deployed by a version of Helm, unless its tool tells another.
func (s *Spec) UseHelm(version string) {
	if version == "" || s.HelmVersion != "" && !s.AssumesHelmVersion {
		return
	}
	s.HelmVersion, s.AssumesHelmVersion = version, false
	if s.Helm() != helm.Helm4 {
		return
	}
	if c := &s.Chart; c.Hidden != "" {
		c.Path, c.Name, c.Hidden = "", c.Hidden, ""
	}
	s.Layers = slices.Clone(s.Layers)
	for i := range s.Layers {
		s.Layers[i].ByHelm4 = !s.ReadsValuesItself
	}
}

// Helm returns the generation of the deploying Helm.
func (s *Spec) Helm() helm.Generation { return helm.GenerationOf(s.HelmVersion) }

// ExcuseMissingFiles makes warnings of the files that cannot be read, for a
// release that is likely to be deployed with other names for them.
func (s *Spec) ExcuseMissingFiles() {
	for i, p := range s.Problems {
		if p.Rule == rule.UnreadableFile && p.Severity == "" {
			s.Problems[i].Severity = lint.Warning
		}
	}
}

// HasOverrides reports whether there is anything to check but the chart itself.
func (s *Spec) HasOverrides() bool {
	return len(s.Chart.ValuesFiles) > 0 || slices.ContainsFunc(s.Layers, func(layer values.Layer) bool {
		return !layer.IsUnknown() && !slices.Contains([]string{"", "{}"}, strings.TrimSpace(layer.Text.String()))
	})
}

// LackChart leaves a command unchecked for want of its chart. That is a mere note
// if it has no overrides or deploys nothing, as in a CI script's loop over charts.
func (s *Spec) LackChart(at text.Place, message string) {
	p := problem.Problem{
		Rule: rule.NotChecked, At: at, Message: message,
		Help: "to check it then, run `helmvet lint -- helm …` with the same arguments",
	}
	if s.NoCluster || !s.HasOverrides() {
		p.Severity = lint.Info
	}
	s.Unchecked, s.Problems = true, []problem.Problem{p}
}

// Title names the release for a message, before its chart is loaded.
func (s *Spec) Title() string {
	return strings.ReplaceAll(cmp.Or(s.Name, s.Chart.Name, s.Chart.Path), text.StandIn, "…")
}

// VersionPlace returns where the chart's version is given, or else the chart.
func (s *Spec) VersionPlace() text.Place {
	if s.Chart.VersionAt.File != nil && s.Chart.Path == "" {
		return s.Chart.VersionAt
	}
	return s.ChartPlace()
}

// ChartPlace returns where the chart is named, or else the release.
func (s *Spec) ChartPlace() text.Place {
	if s.Chart.At.File != nil {
		return s.Chart.At
	}
	return s.At
}
