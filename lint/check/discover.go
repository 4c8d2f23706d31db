package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/scan"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/argocd"
	"github.com/helmvet/helmvet/lint/internal/source/bare"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/source/shell"
	"github.com/helmvet/helmvet/lint/internal/source/terraform"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// finders holds every deploy tool. A new one is one more row.
var finders = []struct {
	name string
	find source.Finder
}{
	{"Terraform files", terraform.Find},
	{"Argo CD manifests", argocd.Find},
	{"Flux manifests", flux.Find},
	{"scripts", shell.Find},
	{"values files", bare.FindAnnotated},
}

// A group is a unit, and what it held when it was read.
type group struct {
	task, label string
	unit        source.Unit
	source.Found
	secrets *secret.Set
}

// A release is one of a group's, by its index.
type member struct {
	*release.Spec
	group *group
	index int
	// reads holds its files apart from the chart, and charts the local paths of that.
	reads, charts []string
}

func (r *member) task() string { return fmt.Sprintf("%s release %d", r.group.task, r.index) }

// An inventory is all that a repository holds.
type inventory struct {
	groups   []*group
	releases []*member
	// excluded reports whether the configuration excludes a file.
	excluded func(string) bool
}

func (r *run) discover(snapshot *workspace.Snapshot) *inventory {
	inv := &inventory{excluded: func(string) bool { return false }}
	if r.target.release != nil {
		r.read(snapshot, inv, "the command line", []source.Unit{r.target.release})
		return inv
	}
	root := scan.Root(snapshot, r.target.folder(snapshot), r.config.Dir(), ".")
	scanner := scan.New(root, r.config.Exclude, r.config.Dir())
	inv.excluded = scanner.Excludes
	repository := &source.Repository{
		Root: root, Files: scanner.Files(snapshot, r.target.paths), Named: r.target.paths, Snapshot: snapshot,
		Ignored: scanner.Ignores, Vars: r.Vars, VarFiles: r.VarFiles,
	}
	r.read(snapshot, inv, "the configuration", r.config.AllUnits(repository, r.ruleNames))
	for _, finder := range finders {
		search := &group{task: "search " + finder.name, label: "searching " + finder.name, secrets: &secret.Set{}}
		var units []source.Unit
		if !r.abandoned(search) {
			r.tasks.do(search.task, search.label, func() { units = finder.find(repository) })
		}
		inv.groups = append(inv.groups, search)
		r.read(snapshot, inv, finder.name, units)
	}
	used := map[string]bool{}
	for _, found := range inv.releases {
		if len(found.charts) > 0 {
			used[found.charts[0]] = true
		}
	}
	r.read(snapshot, inv, "charts", bare.Guess(repository, used))
	return inv
}

// read calls units, and adds what they hold to an inventory.
func (r *run) read(snapshot *workspace.Snapshot, inv *inventory, name string, units []source.Unit) {
	groups := make([]*group, len(units))
	r.tasks.each(r.ctx, len(units), func(i int) {
		g := &group{task: fmt.Sprintf("read %s %d", name, i), label: "reading " + name, unit: units[i]}
		if groups[i] = g; !r.abandoned(g) {
			r.tasks.do(g.task, g.label, func() { g.Found = r.call(g.unit, snapshot) })
		}
	})
	folders := map[string][]string{}
	for _, g := range slices.DeleteFunc(groups, func(g *group) bool { return g == nil }) {
		inv.groups, g.secrets = append(inv.groups, g), secret.Of(g.Secrets)
		for i, found := range g.Releases {
			local := cmp.Or(found.Chart.Path, r.config.LocalCopy(found.Chart))
			if folders[local] == nil && local != "" {
				folders[local] = chart.Folders(snapshot, local)
			}
			inv.releases = append(inv.releases, &member{Spec: found, group: g, index: i, reads: filesOf(g, found), charts: folders[local]})
		}
	}
}

// abandoned reports whether a group's task broke an earlier attempt, and makes that its problem.
func (r *run) abandoned(g *group) bool {
	why, abandoned := r.Abandon[g.task]
	if abandoned {
		g.Problems = []problem.Problem{{Rule: rule.LimitExceeded, Message: fmt.Sprintf("%s %s, so the releases there went unchecked", g.label, why)}}
	}
	return abandoned
}

// call reads a unit, and fills in what its releases leave to the run.
func (r *run) call(unit source.Unit, snapshot *workspace.Snapshot) source.Found {
	found := unit(snapshot)
	for _, spec := range found.Releases {
		if spec.HelmVersion == "" {
			spec.UseHelm(cmp.Or(r.HelmVersion, r.config.HelmVersion))
		}
		if r.target.release != nil {
			// On the command line, the verdict is that of helm template.
			spec.KubeVersion = cmp.Or(spec.KubeVersion, r.config.KubeVersion, helm.KubeVersion)
			continue
		}
		flags := helmcli.OwnLine(snapshot).Release(text.Text{})
		spec.KubeVersion = cmp.Or(flags.KubeVersion, spec.KubeVersion, r.config.KubeVersion)
		spec.Namespace = cmp.Or(spec.Namespace, flags.Namespace)
		spec.APIVersions = slices.Concat(spec.APIVersions, flags.APIVersions)
		spec.SkipSchema, spec.IsUpgrade = spec.SkipSchema || flags.SkipSchema, spec.IsUpgrade || flags.IsUpgrade
	}
	return found
}

// reload reads a release again, from text with edits.
func (r *run) reload(snapshot *workspace.Snapshot, old *member, edits []text.Edit) *release.Spec {
	edited, ok := snapshot.With(edits)
	if !ok {
		return nil
	}
	found := r.call(old.group.unit, edited)
	if len(found.Releases) != len(old.group.Releases) || len(found.Problems) > len(old.group.Problems) {
		return nil
	}
	return found.Releases[old.index]
}

func filesOf(g *group, found *release.Spec) []string {
	files := slices.Concat(g.Files, found.Files)
	places := []text.Place{found.At}
	for _, layer := range found.Layers {
		places = append(places, layer.Text.Place())
	}
	for _, place := range places {
		if place.File != nil {
			files = append(files, place.File.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
