package provider

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
)

func (b *builder) addChart() {
	get := b.Arguments.Get
	given, repository := get("chart"), strings.TrimSpace(get("repository").String())
	if given.String() == "" || !given.IsKnown() {
		b.release.Unchecked = true
		p := problem.Problem{Rule: rule.NotChecked, At: b.At, Message: "this release went unchecked: it names no chart"}
		if !given.IsKnown() {
			p.At, p.Message = placeOf(b.Arguments, "chart"), "this release went unchecked: its chart is known only at deploy time"
			p.Help = "give the variables with --var or --var-file, or lint the output of `terraform show -json` for a plan"
		}
		b.report.add(p)
		return
	}
	name := strings.TrimSpace(given.String())
	_, notURL := url.ParseRequestURI(repository)
	switch {
	case strings.HasPrefix(repository, "oci://"):
		name, repository = strings.TrimSuffix(repository, "/")+path.Join("/", name), ""
	case notURL == nil || strings.Contains(repository, text.StandIn):
	case repository != "" && !strings.Contains(name, "/"):
		name, repository = repository+"/"+name, ""
	default:
		repository = ""
	}
	b.release.Chart = source.ChartLocated(b.Run.Reader.Snapshot, text.Computed(name, given.Text().Place()), repository,
		b.Run.Locate(name))
	if found := &b.release.Chart; found.Path == "" {
		// A plan has the version as unknown when the provider is left to choose it.
		if version := get("version"); version.IsKnown() || !b.IsPlanned {
			source.SetVersion(b.release, version.Text())
		}
		found.Devel, found.Access = get("devel").IsTrue(), b.access()
	}
	b.checkVersion()
}

func (b *builder) access() release.Access {
	known := func(name string) string {
		if v := b.Arguments.Get(name); v.IsKnown() {
			return v.String()
		}
		return ""
	}
	file := func(name string) string {
		if known(name) == "" {
			return ""
		}
		return b.Run.Locate(known(name))
	}
	return release.Access{
		Username: known("repository_username"), Password: known("repository_password"),
		CAFile: file("repository_ca_file"), CertFile: file("repository_cert_file"), KeyFile: file("repository_key_file"),
		PassCredentials: b.Arguments.Get("pass_credentials").IsTrue(),
	}
}

var versionRange = regexp.MustCompile(`^$|[\^~<>=*|]|^v?\d+(\.\d+)?\.[xX]`)

// checkVersion finds a version that cannot be the chart's own.
func (b *builder) checkVersion() {
	version := b.Arguments.Get("version")
	if b.IsTemplate || b.IsPlanned || !b.report.all(exactChartVersion) || !version.IsKnown() || version.IsNull() {
		return
	}
	p := problem.Problem{Rule: rule.ProviderSyntax, At: version.Text().Place(), Help: "write the chart's exact version, or leave version out"}
	var own string
	if folder := b.release.Chart.Path; folder != "" {
		own = chart.ReadMetadata(b.Run.Reader.Snapshot, folder).Version
	}
	switch {
	case own != "" && strings.TrimPrefix(own, "v") != strings.TrimPrefix(version.String(), "v"):
		p.Message = fmt.Sprintf("version is %q, but the chart's is %s, and provider 3.x fails the plan when they differ", version, own)
		p.Fixes = version.Rewrite(own).Fix("Write the chart's version", false)
	case versionRange.MatchString(version.String()):
		p.Message = fmt.Sprintf("version is %q, but provider 3.x fails the plan unless it is one exact version", version)
	default:
		return
	}
	b.report.add(p)
}
