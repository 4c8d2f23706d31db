package kustomize

import (
	"path"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// generate runs the generators of ConfigMaps and Secrets. A Secret's content is
// left in stringData, where it keeps its positions.
func (b *builder) generate(k *kustomization, objects []*Object) []*Object {
	for _, generator := range []struct{ field, kind, dataField string }{
		{"configMapGenerator", "ConfigMap", "data"},
		{"secretGenerator", "Secret", "stringData"},
	} {
		for _, args := range k.Get(generator.field).Items() {
			made := &Object{Hashed: !args.Get("options", "disableNameSuffixHash").IsTrue() &&
				!k.Get("generatorOptions", "disableNameSuffixHash").IsTrue()}
			data := b.generateData(k.dir, args, made)
			metadata := manifest.Map(args.Place())
			for _, from := range []*manifest.Value{k.Get("generatorOptions"), args.Get("options"), args} {
				metadata = metadata.Merge(from.Without("files", "literals", "envs", "env", "options", "behavior",
					"type", "disableNameSuffixHash", "immutable"))
			}
			made.Value = manifest.Map(args.Place()).With(manifest.Plain("v1"), "apiVersion").
				With(manifest.Plain(generator.kind), "kind").With(metadata, "metadata").With(data, generator.dataField)

			behavior := args.Get("behavior").String()
			earlier := find(objects, made.Value)
			if changesEarlier := behavior == "merge" || behavior == "replace"; !changesEarlier || len(earlier) == 0 {
				objects = append(objects, made)
				continue
			}
			old := earlier[0]
			if behavior == "merge" {
				data = old.Get(generator.dataField).Merge(data)
			} else {
				old.Value, old.Doubt = old.Without("data"), nil
			}
			old.Value, old.Hashed = old.With(data, generator.dataField), old.Hashed && made.Hashed
			old.Files = append(old.Files, made.Files...)
			fail(earlier, made.Doubt)
		}
	}
	b.partial = b.partial || len(k.Get("generators").Items())+len(k.Get("helmCharts").Items()) > 0
	return objects
}

// generateData reads the files, literals and env files of a generator.
func (b *builder) generateData(dir string, args *manifest.Value, made *Object) *manifest.Value {
	read := func(name text.Text) text.Text {
		resolved, failure := b.resolve(dir, name)
		var file *text.File
		if failure == nil {
			made.uses(resolved)
			file, failure = b.checkout.Read(resolved, name.Place())
		}
		if failure != nil {
			made.Doubt = failure
			return text.Text{}
		}
		return file.Text()
	}
	var fields []manifest.Field
	add := func(key, value text.Text) {
		fields = append(fields, manifest.Field{Key: manifest.String(key), Value: manifest.String(value)})
	}

	envs := args.Get("envs").Items()
	if env := args.Get("env"); env != nil {
		envs = append([]*manifest.Value{env}, envs...)
	}
	for _, env := range envs {
		for rest := read(env.Text()); rest.String() != ""; {
			var line text.Text
			line, rest, _ = rest.Cut("\n")
			s := strings.TrimSuffix(line.String(), "\r")
			if content := strings.TrimLeft(s, " \t"); content != "" && content[0] != '#' {
				key, value, _ := line.Slice(len(s)-len(content), len(s)).Cut("=")
				add(key, value)
			}
		}
	}
	for _, literal := range args.Get("literals").Items() {
		key, value, _ := literal.Text().Cut("=")
		if s := value.String(); len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
			value = value.Slice(1, len(s)-1)
		}
		add(key, value)
	}
	for _, entry := range args.Get("files").Items() {
		key, name, hasKey := entry.Text().Cut("=")
		if !hasKey {
			key, name = text.Computed(path.Base(entry.String()), entry.Place()), entry.Text()
		}
		add(key, read(name))
	}
	return manifest.Map(args.Place(), fields...)
}
