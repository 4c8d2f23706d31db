package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/provider"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// isPlan reports whether a file is the output of `terraform show -json` for a plan.
func isPlan(fs *workspace.FS, name string) bool {
	file, err := fs.Read(name)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(file.Content), "{") {
		return false
	}
	return strings.Contains(file.Content, `"format_version"`) &&
		(strings.Contains(file.Content, `"planned_values"`) || strings.Contains(file.Content, `"resource_changes"`))
}

// readPlan returns the releases of a plan that lies in its root module's folder.
func readPlan(repository *source.Repository, reader *config.Reader, name string) source.Found {
	found := source.Found{Files: []string{name}}
	file, err := reader.FS.Read(name)
	if err != nil {
		return found
	}
	// A fix to a plan would change nothing that is deployed.
	document, failure := config.ParseJSON(config.ReadOnly(file.Text()), config.Data)
	if failure != nil {
		found.Problems = []problem.Problem{*failure}
		return found
	}
	dir := path.Dir(name)
	run := newRun(repository, reader, dir)
	versions := provider.VersionsOf("helm", readLock(reader, dir), plannedConstraints(document))
	for _, planned := range member(document, "resource_changes").List() {
		kind, change := planned.Object().Literal("type"), member(planned, "change")
		after := change.Object().Attribute("after")
		if kind != "helm_release" && kind != "helm_template" || after == nil || after.Value.Object() == nil {
			continue
		}
		arguments := run.Data(after.Value)
		if sensitive := change.Object().Attribute("after_sensitive"); sensitive != nil {
			for _, secret := range arguments.Selected(run.Data(sensitive.Value)) {
				found.Secrets = append(found.Secrets, secret.Texts()...)
			}
		}
		if unknown := change.Object().Attribute("after_unknown"); unknown != nil {
			arguments = arguments.Masked(run.Data(unknown.Value))
		}
		if run.IsExhausted() {
			break
		}
		release, secrets := provider.Resource{
			Arguments: arguments, IsTemplate: kind == "helm_template", IsPlanned: true, At: member(planned, "address").Place(),
			Versions: versions, Dir: dir, FS: reader.FS, Getenv: repository.Getenv,
		}.Release()
		found.Releases, found.Secrets = append(found.Releases, release), append(found.Secrets, secrets...)
	}
	found.Problems = slices.Concat(reader.Problems, run.Problems())
	return found
}

// member returns the value under a key of a JSON object, or the object itself if it has none.
func member(object config.Expr, key string) config.Expr {
	if attribute := object.Object().Attribute(key); attribute != nil {
		return attribute.Value
	}
	return object
}

// plannedConstraints returns the version constraints on the Helm provider.
func plannedConstraints(plan config.Expr) []config.Expr {
	var constraints []config.Expr
	if providers := member(member(plan, "configuration"), "provider_config").Object(); providers != nil {
		for _, entry := range providers.Attributes {
			settings := entry.Value.Object()
			if constraint := settings.Attribute("version_constraint"); constraint != nil && settings.Literal("name") == "helm" {
				constraints = append(constraints, constraint.Value)
			}
		}
	}
	return constraints
}
