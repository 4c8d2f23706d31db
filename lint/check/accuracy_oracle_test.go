package check_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"testing"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/kube/kubetest"
)

// An oracle tells what is true of a chart's values. It asks Helm's library and an API server, never helmvet.
type oracle struct {
	*testing.T
	chart, kubeVersion string
	// server is nil if there is none. replies holds what it has said, by object.
	server  *kubetest.Server
	replies map[string]kubetest.Reply
}

func newOracle(t *testing.T, chart string, server *kubetest.Server) *oracle {
	t.Helper()
	o := &oracle{T: t, chart: chart, kubeVersion: helm.KubeVersion, server: server}
	if server != nil {
		o.kubeVersion, o.replies = server.Version, map[string]kubetest.Reply{}
	}
	return o
}

// An output is what Helm renders.
type output struct {
	objects []map[string]any
	// fields holds each scalar, by its template and its path.
	fields map[string]any
	// noise holds the fields that differs passes over, once it has needed them.
	noise map[string]bool
}

// render does what helm template does. It returns nil if Helm refuses the values.
func (o *oracle) render(overrides map[string]any) *output {
	given, err := chartutil.ReadValues([]byte(asJSON(overrides)))
	if err != nil {
		o.Fatal(err)
	}
	chart, err := loader.Load(o.chart)
	if err != nil || chartutil.ProcessDependenciesWithMerge(chart, given) != nil {
		return nil
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	version, _ := chartutil.ParseKubeVersion(o.kubeVersion)
	capabilities.KubeVersion = *version
	release := chartutil.ReleaseOptions{Name: "release-name", Namespace: "default", IsInstall: true}
	top, err := chartutil.ToRenderValues(chart, given, release, capabilities)
	if err != nil {
		return nil
	}
	files, err := engine.Render(chart, top)
	maps.DeleteFunc(files, func(name, _ string) bool { return helm.IsNotes(name) })
	hooks, manifests, parseErr := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil || parseErr != nil {
		return nil
	}
	for _, hook := range hooks {
		manifests = append(manifests, releaseutil.Manifest{Name: hook.Path, Content: hook.Manifest})
	}
	out, count := &output{fields: map[string]any{}}, map[string]int{}
	for _, manifest := range manifests {
		var object map[string]any
		if yaml.Unmarshal([]byte(manifest.Content), &object) != nil || object == nil {
			continue
		}
		out.objects, count[manifest.Name] = append(out.objects, object), count[manifest.Name]+1
		walk(lint.Path{}.Key(manifest.Name).Index(count[manifest.Name]), object, func(at lint.Path, value any) {
			if lint.ShapeOf(value).IsScalar() {
				out.fields[at.String()] = value
			}
		})
	}
	return out
}

// walk visits a value and all that is in it, in a fixed order.
func walk(at lint.Path, value any, visit func(lint.Path, any)) {
	visit(at, value)
	entries, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		walk(at.Key(key), entries[key], visit)
	}
	items, _ := value.([]any)
	for i, item := range items {
		walk(at.Index(i), item, visit)
	}
}

// changedFields returns the fields in which two outputs differ.
func changedFields(a, b *output) map[string]bool {
	changed := map[string]bool{}
	for _, fields := range []map[string]any{a.fields, b.fields} {
		for field := range fields {
			if a.fields[field] != b.fields[field] {
				changed[field] = true
			}
		}
	}
	return changed
}

// differs reports whether another output differs from that of some values. It passes over the fields that a
// key without meaning changes too, which are the random ones and the checksums of all values.
func (o *oracle) differs(given map[string]any, own, other *output) bool {
	changed := changedFields(own, other)
	if len(changed) == 0 {
		return false
	}
	if own.noise == nil {
		again := o.render(values.With(given, lint.Path{}.Key("keyWithoutMeaning"), 1))
		if again == nil {
			again = o.render(given) // The chart's schema forbids that key.
		}
		own.noise = changedFields(own, again)
	}
	maps.DeleteFunc(changed, func(field string, _ bool) bool { return own.noise[field] })
	return len(changed) > 0
}

// objections returns the server's refusals and warnings for an output. It has none for a kind that it lacks.
func (o *oracle) objections(out *output) (refusals, warnings []string) {
	if o.server == nil {
		return nil, nil
	}
	for _, object := range out.objects {
		// The server has only its own namespaces.
		object = values.Without(object, lint.Path{}.Key("metadata").Key("namespace"))
		key := asJSON(object)
		if _, isKnown := o.replies[key]; !isKnown {
			o.replies[key] = kubetest.Reply{IsTaken: true}
			if collection := o.server.CollectionOf(o.T, object); collection != "" {
				o.replies[key] = o.server.Send(o.T, http.MethodPost, collection+"?dryRun=All", object)
			}
		}
		reply := o.replies[key]
		if warnings = append(warnings, reply.Warnings...); !reply.IsTaken {
			refusals = append(refusals, reply.Body)
		}
	}
	return refusals, warnings
}

// A target is what a reference can name: Secret/db, Secret/db/password, or port/http.
type target string

// targets returns those that an output provides.
func (out *output) targets() map[target]bool {
	provided := map[target]bool{"port": true}
	for _, object := range out.objects {
		name, _ := lint.Path{}.Key("metadata").Key("name").In(object)
		own := fmt.Sprint(object["kind"], "/", name)
		provided[target(own)] = true
		walk(nil, object, func(at lint.Path, value any) {
			entries, _ := value.(map[string]any)
			if len(at) == 2 && slices.Contains([]string{"data", "stringData", "binaryData"}, at[0].Key) {
				provided[target(own+"/"+at[1].Key)] = true
			} else if entries["containerPort"] != nil {
				provided[target(fmt.Sprint("port/", entries["name"]))] = true
			}
		})
	}
	return provided
}

// referenceFields holds, by the key of a reference, the kind that it names and the field that has the name.
var referenceFields = map[string]struct{ kind, field string }{
	"secretKeyRef": {"Secret", "name"}, "secretRef": {"Secret", "name"}, "secret": {"Secret", "secretName"},
	"configMapKeyRef": {"ConfigMap", "name"}, "configMapRef": {"ConfigMap", "name"}, "configMap": {"ConfigMap", "name"},
	"service": {"Service", "name"}, "spec": {"ServiceAccount", "serviceAccountName"},
	"httpGet": {"port", "port"}, "tcpSocket": {"port", "port"}, "ports": {"port", "targetPort"},
}

// dangling returns what an output refers to and does not provide.
func (out *output) dangling() (missing []target) {
	provided := out.targets()
	for _, object := range out.objects {
		walk(nil, object, func(at lint.Path, value any) {
			entries, _ := value.(map[string]any)
			reference := referenceFields[cmp.Or(at.Last().Key, at.Parent().Last().Key)]
			name, _ := entries[reference.field].(string)
			key, _ := entries["key"].(string)
			wanted := target(path.Join(reference.kind, name, key))
			if name != "" && entries["optional"] != true && !provided[wanted] {
				missing = append(missing, wanted)
			}
		})
	}
	return missing
}

// breaksReference reports whether a rename leaves a reference without its target. A reference to an object
// that the release never had does not count, since that object may be made elsewhere.
func breaksReference(before, after *output) bool {
	old, now := before.dangling(), after.dangling()
	had, has := before.targets(), after.targets()
	isRename := len(before.objects) == len(after.objects)
	return isRename && len(now) > len(old) && slices.ContainsFunc(now, func(missing target) bool {
		isOwn := had[missing] || has[target(path.Dir(string(missing)))]
		return isOwn && !slices.Contains(old, missing)
	})
}
