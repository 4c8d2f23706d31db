package helmfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// addOverrides adds all that helmfile gives Helm, weakest first.
func (r *reader) addOverrides() {
	if r.state.doubt.File != nil {
		r.AddUnknown(r.state.doubt)
	}
	handler := cmp.Or(r.entry.Get("missingFileHandler"), r.state.Get("missingFileHandler"))
	for _, entry := range r.entry.Get("valuesTemplate").Items() {
		if entry.Shape() == lint.Map {
			entry = r.late(entry)
		}
		r.addValues(entry, handler)
	}
	for _, entry := range r.entry.Get("values").Items() {
		r.addValues(entry, handler)
	}
	first := len(r.Layers)
	for _, entry := range r.entry.Get("secrets").Items() {
		r.addValues(entry, r.entry.Get("missingFileHandler"))
	}
	for _, layer := range r.Layers[first:] {
		r.Secrets = append(r.Secrets, manifest.ScalarsIn(layer.Text)...)
	}
	r.addSets()
	for _, argument := range r.state.Get("helmDefaults", "args").Items() {
		word := argument.String()
		if strings.HasPrefix(word, "--set") || strings.HasPrefix(word, "--values") || strings.HasPrefix(word, "-f") {
			r.AddUnknown(argument.Place())
		}
	}
	for i := range r.Layers {
		r.Layers[i].Reprinted = true
	}
}

// addValues adds an entry of values: a map, or the name of a file.
func (r *reader) addValues(entry, missingFileHandler *manifest.Value) {
	switch entry.Shape() {
	case lint.Null:
	case lint.Map:
		r.AddYAML(withoutSecrets(entry).YAML())
	case lint.String:
		r.addFile(text.Concat(r.entry.Get("valuesPathPrefix").Text(), r.late(entry).Text()), missingFileHandler)
	default:
		r.Lack(problem.Invalid(entry.Place(), "this entry is %s, but helmfile takes a map or the name of a file", entry.Shape()))
	}
}

func (r *reader) addFile(name text.Text, missingFileHandler *manifest.Value) {
	files, failure := r.loader.resolve(r.state.dir, name, missingFileHandler)
	switch {
	case failure != nil && failure.Rule == rule.UnreadableFile && r.isPrepared():
		failure = problem.Skipped(name.Place(), "this file is not there and a hook may make it, so its content went unchecked")
	case len(files) > 1:
		failure = problem.Invalid(name.Place(), "helmfile refuses a pattern that matches several values files, and this one matches %d", len(files))
	case len(files) == 1:
		var content text.Text
		if content, failure = r.readFile(files[0], name.Place()); failure == nil {
			r.AddYAML(content)
		}
	}
	r.Lack(failure)
}

// readFile returns a values file as Helm gets it.
func (r *reader) readFile(name string, namedAt text.Place) (text.Text, *problem.Problem) {
	file, failure := r.loader.read(name, namedAt)
	if failure != nil {
		return text.Text{}, failure
	}
	content := file.Text()
	if path.Ext(name) == ".gotmpl" {
		renderer := r.loader.newRenderer(r.state, path.Dir(name), r.entry)
		if content, failure = renderer.render(content, asYAML); failure != nil {
			return content, failure
		}
		if renderer.IsDoubtful || r.state.values().IsOpen() {
			r.Lack(problem.Skipped(file.Text().Locate(text.Range{}), "this file depends on what is known only at deploy time, so only one outcome of it was checked"))
		}
		content = withoutUnknownLines(content)
	}
	if !strings.Contains(content.String(), "ref+") {
		return content, nil
	}
	// To look references up, helmfile parses the file itself.
	documents, broken := r.state.parse(content)
	if broken != nil || len(documents) == 0 {
		return text.Hide(content, reference), nil
	}
	return withoutSecrets(documents[0]).YAML(), nil
}

// withoutUnknownLines makes an unknown entry of each line that is all unknown
// among the entries of a map, so that the others can still be checked.
func withoutUnknownLines(content text.Text) text.Text {
	if _, broken := manifest.Parse(content); broken == nil || !content.IsUnknown() {
		return content
	}
	entries := text.Splice{Source: content}
	for line := range content.All().Lines(content.String()) {
		if line.Of(content.String()) == text.StandIn {
			entries.Replace(text.Range{Start: line.End, End: line.End}, text.Plain(": "+text.StandIn))
		}
	}
	return entries.Text()
}
