package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A reader makes a release of a HelmRelease.
type reader struct {
	manifest.Draft
	fleet    *fleet
	snapshot *workspace.Snapshot

	entry  entry
	object *manifest.Value
}

func (f *fleet) readRelease(snapshot *workspace.Snapshot, e entry) source.Found {
	r := &reader{fleet: f, snapshot: snapshot, entry: e, Draft: manifest.NewDraft()}
	r.UseInstalledHelm(f.checkout, installers, cmp.Or(e.tree.root, f.checkout.Root))
	r.object, r.ReadsValuesItself = r.deployed(e), true
	r.Doubt, r.MayGetMore = e.tree.doubt, e.tree.doubt != ""
	spec := r.object.Get("spec")
	hasChart := spec.Get("chart", "spec", "chart") != nil && spec.Get("chart", "spec", "sourceRef") != nil
	if !hasChart && spec.Get("chartRef") == nil {
		if e.by.build == nil && f.checkout.Has(e.path) {
			return source.Found{} // A patch alone is not a release.
		}
		r.GiveUp(problem.Unchecked(r.object.Get("metadata", "name").Place(), "this HelmRelease went unchecked, since nothing gives it a chart and a source"))
	}
	r.CheckFields(form, r.object)
	r.SkipHooks = spec.Get("install", "disableHooks").IsTrue() && spec.Get("upgrade", "disableHooks").IsTrue()
	r.At = r.object.Get("metadata", "name").Place()
	r.Name, r.Namespace = releaseName(r.object), cmp.Or(spec.Get("targetNamespace").String(), r.object.Namespace())
	r.SkipSchema = spec.Get("install", "disableSchemaValidation").IsTrue() ||
		spec.Get("upgrade", "disableSchemaValidation").IsTrue()
	if spec.Get("install", "serverSideApply").String() == "false" ||
		spec.Get("upgrade", "serverSideApply").String() == "disabled" || f.hasGate("UseHelm3Defaults") {
		r.Apply = release.ClientSide
	}
	r.Environment, r.Deployer = e.tree.cluster(), r.deployer()
	if spec.Get("kubeConfig") == nil {
		r.Cluster = e.cluster()
	}
	for _, renderer := range spec.Get("postRenderers").Items() {
		r.Patches = append(r.Patches, renderer.YAML())
		for _, field := range renderer.Get("kustomize").Without("images").Fields() {
			for _, patch := range field.Value.Items() {
				r.AddPatch(patch.Get("target"), patch.Get("patch").String())
			}
		}
	}
	if !r.Unchecked {
		r.readChart()
	}
	if doubt := e.object(snapshot).Doubt; doubt != nil {
		r.GiveUp(doubt)
	}
	if !r.Unchecked {
		r.addValues()
	}
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	return source.Found{Releases: []*release.Spec{r.Spec}, Secrets: r.Secrets}
}

var crdPolicies = map[string]release.CRDPolicy{"Create": release.AddCRDs, "CreateReplace": release.ApplyCRDs}

func (r *reader) deployer() release.Deployer {
	spec := r.object.Get("spec")
	isPruned := r.entry.by.build == nil || r.fleet.kustomization(r.snapshot, r.entry.by).Get("spec", "prune").IsTrue()
	for _, field := range []string{"labels", "annotations"} {
		isPruned = isPruned && r.object.Get("metadata", field, kustomizeGroup+"/prune").String() != "disabled"
	}
	deployer := release.Deployer{
		Tool: release.Flux, Label: r.object.Name(), IsParked: r.entry.tree.leftOut,
		Uninstalls:     isPruned && !spec.Get("suspend").IsTrue(),
		TakesOwnership: !spec.Get("upgrade", "disableTakeOwnership").IsTrue(),
		CRDs:           crdPolicies[spec.Get("upgrade", "crds").String()],
	}
	if spec.Get("install", "crds").String() == "Skip" && deployer.CRDs == release.InstallCRDs {
		deployer.CRDs = release.SkipCRDs
	}
	return deployer
}

// deployed returns an object as it reaches the cluster, and notes what the
// release thereby depends on. It returns nil for the zero entry.
func (r *reader) deployed(e entry) *manifest.Value {
	if e.build == nil {
		return nil
	}
	object, variables := e.object(r.snapshot), r.fleet.variables(r.snapshot, e.build)
	variables.isStrict = r.InstalledHelm == helmOf29 || r.fleet.hasGate("StrictPostBuildSubstitutions")
	value := variables.substitute(object.Value)
	r.Files = slices.Concat(r.Files, object.Files, variables.files)
	r.Problems, r.Secrets = append(r.Problems, variables.problems...), append(r.Secrets, variables.secrets...)
	return value
}

// find returns the object that a reference names, or the zero entry if that is not in the checkout.
func (r *reader) find(reference *manifest.Value, namespace string) entry {
	if found := r.fleet.find(r.snapshot, r.entry, reference, namespace); found.build != nil {
		return found
	}
	// A component may name its objects with variables.
	name := reference.Get("name")
	for i, object := range r.entry.result(r.snapshot).Objects {
		if object.Kind() == reference.Kind() && strings.Contains(object.Name(), "${") && !name.Text().IsUnknown() &&
			r.fleet.variables(r.snapshot, r.entry.build).substitute(object.Value).Name() == name.String() {
			return entry{r.entry.build, i}
		}
	}
	return entry{}
}

func releaseName(object *manifest.Value) string {
	name := object.Name()
	if target := object.Get("spec", "targetNamespace").String(); target != "" {
		name = target + "-" + name
	}
	name = cmp.Or(object.Get("spec", "releaseName").String(), name)
	const maxLength, kept = 53, 40
	switch {
	case len(name) <= maxLength:
		return name
	case strings.Contains(name, text.StandIn):
		return text.StandIn
	}
	return fmt.Sprintf("%s-%x", name[:kept], sha256.Sum256([]byte(name)))[:maxLength]
}
