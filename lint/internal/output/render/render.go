// Package render takes values through everything that can refuse them: Helm's
// merge, schemas, engine and YAML check, and then the Kubernetes API.
package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/schema"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// Options are all that a render depends on, apart from the chart and the values.
type Options struct {
	helm.Release
	SkipSchema bool
	Cluster    kube.Cluster
	// SkipTests and SkipHooks leave those documents out, and RefusesRepeats fails one that has a key twice.
	SkipTests, SkipHooks, RefusesRepeats bool
}

// A Renderer renders one release with any values. It is not safe for concurrent use.
type Renderer struct {
	Chart *chart.Chart

	options   Options
	validator schema.Validator
	readings  *Readings
	// catalog is nil while custom resources go unchecked, and crds are the
	// release's own, once it knowsCRDs.
	catalog   Catalog
	crds      []*kube.CRD
	knowsCRDs bool
	// unreachable holds what can be left out of the partials, for each list of
	// templates. It is nil for a list that turned out to need more.
	unreachable map[string]map[string][]text.Edit
	// isErring says that a template failed in the latest render, as it likely will
	// in the next. With kept templates, that one would have to run twice.
	isErring bool
}

// New returns a renderer that remembers what it makes of documents in readings.
func New(c *chart.Chart, options Options, readings *Readings) *Renderer {
	return &Renderer{
		Chart: c, options: options, readings: readings, unreachable: map[string]map[string][]text.Edit{},
		validator: schema.Validator(options.Helm.LessThan(semver.New(3, 18, 5, "", ""))),
	}
}

// Fork returns a renderer like this one, for another goroutine.
func (r *Renderer) Fork() *Renderer {
	fork := *r
	fork.unreachable = maps.Clone(r.unreachable)
	return &fork
}

// Namespace returns that of the release.
func (r *Renderer) Namespace() string { return r.options.Namespace }

// Cluster returns the cluster that judges the output.
func (r *Renderer) Cluster() kube.Cluster { return r.options.Cluster }

// A Scope narrows a render. The zero Scope is what Helm does.
type Scope struct {
	// SchemaOnly stops before the templates, and TemplatesOnly skips the schemas.
	SchemaOnly, TemplatesOnly bool
	// IsQuick lets a render that gives no verdict run with quicker functions than Helm's.
	IsQuick bool
	// SkipsCause says that it does not matter why a template fails, which may take a second run to tell.
	SkipsCause bool
	// Only, if not nil, lists the templates to run.
	Only  []string
	Blank []Blank
	// Served, if not nil, replaces the APIs that Helm assumes without a cluster.
	Served []string
}

// A Blank is a template that prints nothing, so that the others can run.
type Blank struct {
	Template string
	// Whole takes its defines away too, for a template that does not parse.
	Whole bool
}

// A Result is the outcome of a render.
type Result struct {
	// Failures are ordered by stage. Helm would report the first, and stops
	// there; a stage that can go on to find more does so.
	Failures []*Failure
	// Files holds the output of each template. It is nil if they did not all run.
	Files     map[string]string
	Documents []*Document
	// UnreachableSchemas are references whose schemas went unchecked.
	UnreachableSchemas []string

	overrides map[string]any
	blank     []Blank

	// namespace is that of the release.
	namespace string

	unpacking  sync.Once
	objects    *object.Set
	members    []cluster.Member
	secretData func() []string
}

// Overrides returns those that were rendered.
func (r *Result) Overrides() map[string]any { return r.overrides }

// Find returns a failure that has the same signature as f, or nil. It prefers
// one with the same identity.
func (r *Result) Find(f *Failure) (found *Failure) {
	for _, own := range r.Failures {
		if own.Signature != f.Signature {
			continue
		}
		if own.Fault.Value == f.Fault.Value {
			return own
		}
		found = cmp.Or(found, own)
	}
	return found
}

// Has reports whether there is a failure with the identity of f.
func (r *Result) Has(f *Failure) bool {
	own := r.Find(f)
	return own != nil && own.Fault.Value == f.Fault.Value
}

// FailsBy reports whether there is a failure at or before a stage.
func (r *Result) FailsBy(stage lint.Stage) bool {
	return len(r.Failures) > 0 && r.Failures[0].Stage <= stage
}

// Final returns the values that templates see with these overrides.
func (r *Renderer) Final(overrides map[string]any) (map[string]any, error) {
	_, final, err := r.coalesce(overrides, Scope{})
	return final, err
}

func (r *Renderer) coalesce(overrides map[string]any, scope Scope) (*chart.Instance, map[string]any, error) {
	instance, err := r.Chart.Instance(overrides)
	if err != nil {
		return nil, nil, err
	}
	coalesce := instance.Coalesce
	if scope.Only != nil || scope.SchemaOnly || instance.HasRun.Load() {
		coalesce = instance.CoalesceAgain
	}
	final, err := coalesce(overrides)
	return instance, final, err
}

// Render renders the release with overrides, which it does not change.
func (r *Renderer) Render(overrides map[string]any, scope Scope) *Result {
	result := &Result{overrides: overrides, blank: scope.Blank, namespace: r.options.Namespace}
	instance, final, err := r.coalesce(overrides, scope)
	if err != nil {
		result.Failures = []*Failure{mergeFailure(err)}
		return result
	}
	if !r.options.SkipSchema && !scope.TemplatesOnly {
		r.validate(instance.Chart, final, nil, result)
	}
	if len(result.Failures) > 0 || scope.SchemaOnly {
		return result
	}
	var failure *helm.TemplateError
	if result.Files, failure = r.execute(instance, final, overrides, scope, nil); failure != nil {
		result.Failures = []*Failure{templateFailure(failure)}
		return result
	}
	result.Documents = r.read(result.Files)
	if scope.Only == nil {
		r.adoptCRDs(result)
	}
	r.checkCustom(result.Documents)
	result.collectFailures()
	return result
}

// read cuts the output of templates into documents, and has Helm and the API read each.
func (r *Renderer) read(files map[string]string) (documents []*Document) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !helm.IsNotes(name) {
			documents = append(documents, split(name, files[name])...)
		}
	}
	r.readings.read(documents, r.options.Cluster)
	for _, d := range documents {
		d.refusesRepeats = r.options.RefusesRepeats
	}
	return slices.DeleteFunc(documents, func(d *Document) bool {
		return d.parseError == nil && (r.options.SkipTests && d.IsTest() || r.options.SkipHooks && d.reading.isHook)
	})
}

// collectFailures lists the failures of the documents.
func (r *Result) collectFailures() {
	slices.SortStableFunc(r.Documents, func(a, b *Document) int { return strings.Compare(a.Template, b.Template) })
	r.Failures = nil
	for _, document := range r.Documents {
		r.Failures = append(r.Failures, document.failures()...)
	}
	slices.SortStableFunc(r.Failures, func(a, b *Failure) int { return cmp.Compare(a.Stage, b.Stage) })
}

// validate checks the values of a chart, which lie at a path, and those of its subcharts.
func (r *Renderer) validate(c helm.Chart, values map[string]any, at lint.Path, result *Result) {
	if c.Schema() != nil {
		compiled := r.Chart.Schemas.Compile(c.Schema(), r.validator)
		result.UnreachableSchemas = append(result.UnreachableSchemas, compiled.Unreachable...)
		if compiled.Invalid != nil {
			result.Failures = append(result.Failures, brokenSchemaFailure(c, compiled.Invalid))
		}
		for _, violation := range compiled.Validate(values) {
			result.Failures = append(result.Failures, schemaFailure(c, at, violation))
		}
	}
	for _, subchart := range c.Subcharts() {
		if inner, ok := values[subchart.Name()].(map[string]any); ok {
			r.validate(subchart, inner, at.Key(subchart.Name()), result)
		}
	}
}
