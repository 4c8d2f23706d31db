package render

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// A reading is what Helm and the API make of one document.
type reading struct {
	kind, name string
	deploys    bool
	isHook     bool
	objects    []held
	// twice is a key that the document has twice, if any.
	twice lint.Path
	// errorLine is the true line of Helm's error, if there is one.
	errorLine int
	kube.Verdict
	crds []*kube.CRD
	// custom holds a manifest with custom resources until a CRD is at hand, which spares a second parse.
	custom chan map[string]any
}

// Readings remembers readings by content, since most documents stay the same
// from one render to the next. The zero Readings is ready for concurrent use.
type Readings struct {
	byKey once.Map[readingKey, *reading, error]
}

// A readingKey holds all that a reading depends on.
type readingKey struct {
	content, crds [sha256.Size]byte
	cluster       kube.Cluster
}

// read gives each document its reading, without regard to any CRD.
func (r *Readings) read(documents []*Document, server kube.Cluster) {
	inParallel(documents, func(d *Document) {
		d.reading, d.parseError = r.byKey.Get(readingKey{
			content: sha256.Sum256([]byte(d.Content)), cluster: server,
		}, func() (*reading, error) {
			return read(d.Content, server)
		})
	})
}

// judgedBy returns the reading of the same document with CRDs at hand.
func (v reading) judgedBy(catalog kube.Catalog, content string, server kube.Cluster) *reading {
	var manifest map[string]any
	select {
	case manifest = <-v.custom:
	default:
		manifest, _ = parse(content)
	}
	v.Verdict = server.Check(manifest, catalog)
	return &v
}

func inParallel(documents []*Document, each func(*Document)) {
	// The longest go first, so that no core is left with one at the end.
	queue := slices.SortedFunc(slices.Values(documents), func(a, b *Document) int {
		return len(b.Content) - len(a.Content)
	})
	task.Spread(len(queue), runtime.GOMAXPROCS(0), func(i int) { each(queue[i]) })
}

// read returns the reading of a document, and the error that Helm refuses it with.
func read(content string, server kube.Cluster) (*reading, error) {
	manifest, plain := parse(content)
	v := &reading{kind: textAt(manifest, "kind"), name: textAt(manifest, "metadata", "name"), deploys: Deploys(manifest)}
	v.isHook = textAt(manifest, "metadata", "annotations", "helm.sh/hook") != ""
	// Helm accepts every ordinary manifest, which spares a second parse.
	if !plain || !hasOrdinaryHead(manifest) {
		if err := helm.ReadHead(content); err != nil {
			v.errorLine = errorLine(content, manifest)
			return v, err
		}
	}
	if len(manifest) > 0 {
		var repeated []cluster.Repeat
		if !plain {
			repeated, v.twice = lostEntries(content)
		}
		v.Verdict, v.objects = server.Check(manifest, nil), heldIn(manifest, nil, repeated)
		if len(v.Undefined) > 0 {
			v.custom = make(chan map[string]any, 1)
			v.custom <- manifest
		}
	}
	if v.kind == "CustomResourceDefinition" || v.kind == "List" {
		v.crds = kube.CRDsIn(content)
	}
	return v, nil
}

// parse reads a document as the API would get it. It reports whether the
// document is plain: a map, with only string keys, each of them once, and finite numbers.
func parse(content string) (manifest map[string]any, plain bool) {
	var parsed any
	plain = yamlv2.UnmarshalStrict([]byte(content), &parsed) == nil
	if manifest, _ = asJSON(parsed, &plain).(map[string]any); manifest != nil && plain {
		return manifest, true
	}
	manifest = nil
	if yaml.Unmarshal([]byte(content), &manifest) != nil {
		return nil, false
	}
	return manifest, false
}

// asJSON gives a plain value the types that it would have after a trip through JSON.
func asJSON(value any, plain *bool) any {
	switch value := value.(type) {
	case nil, bool, string:
	case int:
		return float64(value)
	case float64:
		*plain = *plain && !math.IsNaN(value) && !math.IsInf(value, 0)
	case []any:
		for i, item := range value {
			value[i] = asJSON(item, plain)
		}
	case map[any]any:
		converted := make(map[string]any, len(value))
		for key, item := range value {
			name, isString := key.(string)
			converted[name], *plain = asJSON(item, plain), isString && *plain
		}
		return converted
	default:
		*plain = false
	}
	return value
}

// hasOrdinaryHead reports whether the fields that Helm decodes have their
// proper types. Helm matches their names in any letter case.
func hasOrdinaryHead(manifest map[string]any) bool {
	return all(manifest, isText, "apiVersion", "kind") && all(manifest, func(metadata any) bool {
		fields, isMap := metadata.(map[string]any)
		return isMap && all(fields, isText, "name") && all(fields, func(annotations any) bool {
			entries, isMap := annotations.(map[string]any)
			return annotations == nil || isMap && all(entries, isText)
		}, "annotations")
	}, "metadata")
}

func isText(value any) bool { return value == nil || lint.ShapeOf(value) == lint.String }

// all reports whether every entry with one of the names, or with any if there
// are none, passes a test.
func all(entries map[string]any, test func(any) bool, names ...string) bool {
	for key, value := range entries {
		named := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		if named && !test(value) {
			return false
		}
	}
	return true
}

// errorLine finds the line that Helm refuses. Its own message has the line
// where the parser gave up, or none.
func errorLine(content string, manifest map[string]any) int {
	file := &text.File{Content: content}
	documents, err := yamlpos.Parse(file.Text())
	if cause, ok := errors.AsType[*yamlpos.Error](err); ok {
		return file.LineAt(cause.Start)
	}
	if len(documents) == 0 {
		return 1
	}
	if cause := documents[0].NotJSON(); cause != nil {
		return file.LineAt(cause.Start)
	}
	if manifest == nil {
		return file.LineAt(documents[0].Start)
	}
	// Otherwise some field that Helm decodes is a map or a list.
	metadata := documents[0].Get("metadata")
	suspects := []*yamlpos.Entry{documents[0].Entry("apiVersion"), documents[0].Entry("kind"), metadata.Entry("name")}
	for _, entry := range append(suspects, metadata.Get("annotations").Merged()...) {
		if entry != nil && entry.Value.Kind != yamlpos.Scalar {
			return file.LineAt(entry.Start)
		}
	}
	return file.LineAt(cmp.Or(metadata.Get("annotations"), metadata, documents[0]).Start)
}

// IsValid reports whether Helm and the API take every document in a template's output.
func (r *Renderer) IsValid(output string) bool {
	return !slices.ContainsFunc(split("", output), func(d *Document) bool {
		reading, err := read(d.Content, r.options.Cluster)
		return err != nil ||
			slices.ContainsFunc(reading.Faults, func(f kube.Fault) bool { return !f.Deploys || f.Stage == lint.UnknownField })
	})
}
