package terraform

import (
	"encoding/json"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/provider"
)

// isPlan reports whether a file is the output of `terraform show -json` for a plan.
func isPlan(snapshot *workspace.Snapshot, name string) bool {
	file, err := snapshot.Read(name)
	return err == nil && strings.HasPrefix(strings.TrimSpace(file.Content), "{") &&
		strings.Contains(file.Content, `"format_version"`) &&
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
	run := eval.NewRun(repository, reader, dir)
	versions := provider.VersionsOf("helm", readLock(reader, dir), plannedConstraints(plan["configuration"]))
	add := func(resource map[string]text.Text, arguments *eval.Value) {
		found.Releases = append(found.Releases, provider.Resource{
			Arguments: arguments, At: resource["address"].Place(), Versions: versions, Run: run,
			IsTemplate: resource["type"].String() == helmTemplate, IsPlanned: true,
		}.Release())
	}
	changed := map[string]bool{}
	for _, item := range elements(plan["resource_changes"]) {
		planned := members(item)
		if kind := planned["type"].String(); kind != helmRelease && kind != helmTemplate {
			continue
		}
		changed[planned["address"].String()] = true
		// Nothing comes after for a release that is to be deleted.
		if after := run.Planned(planned["change"], "after", "after_sensitive"); after.IsMap() {
			add(planned, after)
		}
	}
	// A data source that could be read while planning counts as state, and not as a change.
	for _, item := range resourcesIn(members(members(plan["prior_state"])["values"])["root_module"]) {
		if stored := members(item); stored["type"].String() == helmTemplate && !changed[stored["address"].String()] {
			add(stored, run.Planned(item, "values", "sensitive_values"))
		}
	}
	found.Problems, found.Secrets = slices.Concat(reader.Problems, run.Problems()), run.Secrets
	return found
}

// The types of resources, as JSON.
const (
	helmRelease  = `"helm_release"`
	helmTemplate = `"helm_template"`
)

// resourcesIn returns those of a module in a state, and of the modules that it calls.
func resourcesIn(module text.Text) (resources []text.Text) {
	parts := members(module)
	for _, resource := range elements(parts["resources"]) {
		resources = append(resources, resource)
	}
	for _, child := range elements(parts["child_modules"]) {
		resources = append(resources, resourcesIn(child)...)
	}
	return resources
}

// plannedConstraints returns the version constraints on the Helm provider.
func plannedConstraints(configuration text.Text) (constraints []*config.Attribute) {
	for _, item := range elements(members(configuration)["provider_config"]) {
		settings := members(item)
		constraint, failure := config.ParseJSON(settings["version_constraint"], config.Data)
		if failure == nil && settings["name"].String() == `"helm"` {
			constraints = append(constraints, &config.Attribute{Value: constraint})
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
