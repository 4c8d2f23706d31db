package terraform

import (
	"encoding/json"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/provider"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// isPlan reports whether a file is the output of `terraform show -json` for a plan.
func isPlan(snapshot *workspace.Snapshot, name string) bool {
	file, err := snapshot.Read(name)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(file.Content), "{") {
		return false
	}
	return strings.Contains(file.Content, `"format_version"`) &&
		(strings.Contains(file.Content, `"planned_values"`) || strings.Contains(file.Content, `"resource_changes"`))
}

// readPlan returns the releases of a plan that lies in its root module's folder.
func readPlan(repository *source.Repository, reader *config.Reader, name string) source.Found {
	found := source.Found{Files: []string{name}}
	file, err := reader.Snapshot.Read(name)
	if err != nil {
		return found
	}
	// A fix to a plan would change nothing that is deployed.
	document := text.ReadOnly(file.Text())
	if failure := config.CheckJSON(document); failure != nil {
		found.Problems = []problem.Problem{*failure}
		return found
	}
	dir, plan := path.Dir(name), members(document)
	run := newRun(repository, reader, dir)
	versions := provider.VersionsOf("helm", readLock(reader, dir), plannedConstraints(plan["configuration"]))
	for _, item := range elements(plan["resource_changes"]) {
		planned := members(item)
		kind := strings.Trim(planned["type"].String(), `"`)
		if kind != "helm_release" && kind != "helm_template" {
			continue
		}
		expr, failure := config.ParseJSON(planned["change"], config.Data)
		if failure != nil {
			continue
		}
		change := run.Data(expr)
		if !change.Get("after").IsMap() {
			continue // The release is to be deleted.
		}
		for _, secret := range change.Get("after").Selected(change.Get("after_sensitive")) {
			found.Secrets = append(found.Secrets, secret.Texts()...)
		}
		release, secrets := provider.Resource{
			Arguments: change.Get("after").Masked(change.Get("after_unknown")), At: planned["address"].Place(),
			IsTemplate: kind == "helm_template", IsPlanned: true,
			Versions: versions, Dir: dir, Snapshot: reader.Snapshot, Getenv: reader.Snapshot.Getenv,
		}.Release()
		found.Releases, found.Secrets = append(found.Releases, release), append(found.Secrets, secrets...)
	}
	found.Problems = slices.Concat(reader.Problems, run.Problems())
	return found
}

// plannedConstraints returns the version constraints on the Helm provider.
func plannedConstraints(configuration text.Text) []config.Expr {
	var constraints []config.Expr
	for _, item := range elements(members(configuration)["provider_config"]) {
		settings := members(item)
		constraint, failure := config.ParseJSON(settings["version_constraint"], config.Data)
		if failure == nil && settings["name"].String() == `"helm"` {
			constraints = append(constraints, constraint)
		}
	}
	return constraints
}

// elements cuts a JSON object or array into its keys and values. Most of a
// plan is about other providers, and this is far quicker than parsing it.
func elements(container text.Text) iter.Seq2[string, text.Text] {
	return func(yield func(string, text.Text) bool) {
		decoder := json.NewDecoder(strings.NewReader(container.String()))
		opening, err := decoder.Token()
		for err == nil && decoder.More() {
			var key json.Token
			if opening == json.Delim('{') {
				key, _ = decoder.Token() // If this fails, so does Decode.
			}
			var value json.RawMessage
			err = decoder.Decode(&value)
			name, _ := key.(string)
			if end := int(decoder.InputOffset()); err == nil && !yield(name, container.Slice(end-len(value), end)) {
				return
			}
		}
	}
}

func members(object text.Text) map[string]text.Text { return maps.Collect(elements(object)) }
