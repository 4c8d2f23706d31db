package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// terragruntUnits returns a unit for each of Terragrunt's that leads to Helm,
// and the folders of the modules that they call.
func terragruntUnits(
	repository *source.Repository, cache *config.Cache, folders map[string]*folder,
) (units []source.Unit, called map[string]bool) {
	read := func(snapshot *workspace.Snapshot, dir string) *eval.Run {
		run := eval.NewRun(repository, &config.Reader{Snapshot: snapshot, Cache: cache}, dir)
		run.ReadUnit()
		return run
	}
	var runs []*eval.Run
	included := map[string]bool{}
	for _, file := range repository.Files {
		if path.Base(file) == eval.UnitFile && !config.IsDownloaded(file) {
			run := read(repository.Snapshot, path.Dir(file))
			for _, name := range run.Unit.Included {
				included[name] = true
			}
			runs = append(runs, run)
		}
	}
	called = map[string]bool{}
	for _, run := range runs {
		// An old root file has the name of a unit's.
		if dir := run.Unit.Dir; !included[path.Join(dir, eval.UnitFile)] {
			called[dir], called[run.Unit.Module] = true, true
			if !run.Unit.IsSkipped && unitLeadsToHelm(run, folders) {
				units = append(units, func(snapshot *workspace.Snapshot) source.Found { return readUnit(read(snapshot, dir)) })
			}
		}
	}
	return units, called
}

func unitLeadsToHelm(run *eval.Run, folders map[string]*folder) bool {
	u := run.Unit
	for _, content := range run.Reader.Generated {
		if strings.Contains(content.String(), "helm_release") {
			return true
		}
	}
	if u.Module == "" || len(run.Reader.Problems) > 0 {
		own, err := run.Reader.Snapshot.Read(path.Join(u.Dir, eval.UnitFile))
		if err == nil && strings.Contains(strings.ToLower(own.Content+u.Source.String()), "helm") {
			return true
		}
	}
	return slices.ContainsFunc([]string{u.Module, u.Dir}, func(dir string) bool {
		return folders[dir] != nil && leadsToHelm(folders, dir, map[string]bool{})
	})
}

func readUnit(run *eval.Run) (found source.Found) {
	u := run.Unit
	at := u.Source.Place()
	if u.Module != "" {
		found = readRoot(run)
	} else {
		why := "its module is not on this machine"
		if !u.Source.IsKnown() {
			why = "its module is known only at deploy time"
		}
		name := path.Base(workspace.Absolute(u.Dir))
		found.Releases = []*release.Spec{{Name: name, At: at, Unchecked: true, Problems: []problem.Problem{{
			Rule: rule.NotChecked, At: at, Message: "any release of this unit went unchecked: " + why, Cause: u.Source.String(),
			Help: "to check it, lint the output of `terragrunt show -json` for a plan",
		}}}}
	}
	if len(found.Files) == 0 {
		found.Files, found.Problems = run.Reader.Files, run.Reader.Problems
	}
	found.Files = append(found.Files, u.Reads...)
	for _, spec := range found.Releases {
		if u.Module != "" {
			// Units that share a module are told apart by their own files.
			spec.At.Trail = append(spec.At.Trail, text.Stop{Span: spec.At.Span, Message: "the release is declared here"})
			spec.At.Span = source.Top(run.Reader.Snapshot, path.Join(u.Dir, eval.UnitFile)).Span
		}
		explainCopy(spec)
	}
	return found
}

// explainCopy reports a chart that lies beside the module, and not in what Terragrunt copies.
func explainCopy(spec *release.Spec) {
	if config.IsDownloaded(spec.Chart.Path) && !spec.Unchecked {
		spec.GiveUp(&problem.Problem{
			Rule: rule.ChartUnavailable, At: spec.ChartPlace(), Message: "this path leads out of the copy that Terragrunt makes of the module",
			Help: "in the unit's source, write // after a folder that holds both the module and the chart",
		})
	}
}
