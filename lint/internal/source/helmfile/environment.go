package helmfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// layered lays stronger state values over weaker ones. Between such layers a null overrides nothing.
func layered(weaker, stronger *manifest.Value) *manifest.Value {
	return mergeValues(weaker, stronger, false)
}

func mergeValues(weaker, stronger *manifest.Value, nullOverrides bool) *manifest.Value {
	switch {
	case stronger == nil, weaker == stronger, stronger.IsNull() && weaker != nil && !nullOverrides:
		return weaker
	case !nullOverrides && weaker.Shape() == lint.List && slices.ContainsFunc(stronger.Items(), (*manifest.Value).IsNull):
		return manifest.String(text.Unknown(stronger.Place())) // helmfile merges such a list by index.
	case weaker.Shape() != lint.Map || stronger.Shape() != lint.Map:
		return stronger
	}
	return weaker.MergeBy(stronger, func(own, other *manifest.Value) *manifest.Value {
		return mergeValues(own, other, nullOverrides)
	})
}

// values returns the state values, helmfile's own .Values. They reach a chart only where a template prints them.
func (s *state) values() *manifest.Value { return layered(s.defaults, layered(s.known, s.passed)) }

// loadEnvironment adds the state values that one part declares.
func (l *loader) loadEnvironment(s *state, part *manifest.Value) {
	for _, field := range part.Get("environments").Fields() {
		for _, name := range l.namesOf(s, field) {
			s.environments, l.declared[name] = append(s.environments, name), true
		}
	}
	var known *manifest.Value
	if own := part.Get("environments", l.environment); s.isActive(l.environment) {
		entries, handler := own.Get("values").Items(), own.Get("missingFileHandler")
		if own.Get("mergeStrategy").String() == "fallback" {
			// The first entry wins, and each sees those before it.
			seeing := *s
			for _, entry := range entries {
				known = layered(l.readEntries(&seeing, handler, entry), known)
				seeing.known = layered(known, s.known)
			}
		} else {
			known = l.readEntries(s, handler, entries...)
		}
		secrets := l.readEntries(s, handler, own.Get("secrets").Items()...)
		known, l.found.Secrets = layered(known, secrets), append(l.found.Secrets, secrets.Scalars()...)
		hasValues := func(other manifest.Field) bool { return len(other.Value.Get("values").Items()) > 0 }
		hasNone := known == nil && part.Get("values") == nil && s.values() == nil
		l.isBare = l.isBare || own != nil && l.environment == defaultEnvironment && hasNone &&
			slices.ContainsFunc(part.Get("environments").Fields(), hasValues)
		if failure := checkLists(own, "values", "secrets"); failure != nil {
			l.report(failure)
			known = known.Opened(failure.At)
		}
	}
	defaults := l.readEntries(s, nil, part.Get("values").Items()...)
	s.known, s.defaults = layered(s.known, known), layered(s.defaults, defaults)
}

// namesOf returns the name of an environment. One that is declared as {{ .Environment.Name }}
// can have any name, so its names are taken from the values files that exist for it.
func (l *loader) namesOf(s *state, environment manifest.Field) (names []string) {
	name, at := environment.Key.String(), environment.Key.Place()
	if strings.Contains(name, text.StandIn) {
		return nil
	}
	if name != defaultEnvironment || at.File == nil || !strings.Contains(at.String(), ".Environment.Name") {
		return []string{name}
	}
	for _, entry := range environment.Value.Get("values").Items() {
		start := strings.LastIndex(entry.String(), name)
		if start < 0 || !strings.Contains(entry.Text().Locate(text.Range{Start: start, End: start + 1}).String(), "{{") {
			continue
		}
		pattern := workspace.Join(s.dir, entry.String()[:start]+"\x00"+entry.String()[start+len(name):])
		named := regexp.MustCompile("^" +
			strings.NewReplacer(`\*`, "[^/]*", "\x00", `([^/.]+)`).Replace(regexp.QuoteMeta(pattern)) + "$")
		for _, file := range l.glob(strings.Replace(pattern, "\x00", "*", 1)) {
			// A file that all environments share may lie among theirs.
			isShared := func(other *manifest.Value) bool {
				return other != entry && workspace.Join(s.dir, other.String()) == file
			}
			match := named.FindStringSubmatch(file)
			if match != nil && !slices.ContainsFunc(environment.Value.Get("values").Items(), isShared) {
				names = append(names, match[1])
			}
		}
		if len(names) > 0 {
			return names
		}
	}
	return []string{name}
}

// readEntries merges the maps and files of one list of state values.
func (l *loader) readEntries(s *state, ifMissing *manifest.Value, entries ...*manifest.Value) (v *manifest.Value) {
	add := func(given *manifest.Value, failure *problem.Problem) {
		if l.report(failure); failure != nil {
			v = v.Opened(failure.At)
		} else if given.Shape() == lint.Map {
			v = mergeValues(v, withoutSecrets(given), true)
		}
	}
	for _, entry := range entries {
		if entry.Shape() != lint.String {
			add(entry, nil)
			continue
		}
		files, failure := l.resolve(s.dir, entry.Text(), ifMissing)
		add(nil, failure)
		for _, name := range files {
			add(l.readValues(s, name, entry.Place()))
		}
	}
	return v
}

// readValues reads a file of state values.
func (l *loader) readValues(s *state, name string, namedAt text.Place) (*manifest.Value, *problem.Problem) {
	file, failure := l.read(name, namedAt)
	switch {
	case failure != nil:
		return nil, failure
	case path.Ext(name) == ".hcl":
		return nil, problem.Skipped(namedAt, "helmvet does not evaluate state values in HCL, so those in %s went unchecked", name)
	case text.IsEncryptedWhole(file.Content):
		return nil, problem.Skipped(namedAt, "%s is encrypted, so its state values went unchecked", name)
	}
	content := file.Text()
	if path.Ext(name) == ".gotmpl" {
		if content, failure = l.renderState(s, path.Dir(name), content); failure != nil {
			return nil, failure
		}
	}
	document, failure := manifest.First(s.parse(content))
	if text.IsEncrypted(file.Content) {
		document = document.Without("sops")
	}
	return document, failure
}

// reference matches what helmfile has vals look up, in a vault or elsewhere.
var reference = regexp.MustCompile(`(secret)?ref\+[^+:\s]*://[^+\s]*[^+\s"',]\+?`)

// withoutSecrets returns values in which ciphertext and references are unknown.
func withoutSecrets(v *manifest.Value) *manifest.Value {
	return v.Hide(text.IsEncrypted).Fill("ref+", func(scalar *manifest.Value) *manifest.Value {
		return manifest.String(text.Hide(scalar.Text(), reference))
	})
}
