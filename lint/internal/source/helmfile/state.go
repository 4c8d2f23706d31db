package helmfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A state is a state file with its parts and bases put together.
type state struct {
	*manifest.Value
	call
	// dir is the folder that its paths start at, also those in a base.
	dir string
	// environments are those that it declares.
	environments []string
	// defaults are the top-level values, and known those of the environment.
	defaults, known *manifest.Value
	// isOld says that only helmfile 0.x can read it.
	isOld bool
	// doubt, if set, is a template in which something unknown has decided a branch.
	doubt text.Place
}

// isActive reports whether the file's releases are to be checked in an environment.
func (s *state) isActive(environment string) bool {
	switch {
	case len(s.environments) > 0:
		return slices.Contains(s.environments, environment)
	case s.passed != nil:
		return s.call.isActive
	}
	return environment == defaultEnvironment
}

// loadState reads a file into a state, part by part. Each sees the state values of those before it.
func (l *loader) loadState(s *state, name string, namedAt text.Place, mayHaveBases bool) *problem.Problem {
	l.stateFiles = append(l.stateFiles, name)
	file, failure := l.read(name, namedAt)
	if failure != nil {
		return failure
	}
	if topKey.MatchString(file.Content) && !topKey.Match(file.Bytes()) {
		l.report(problem.Invalid(text.Place{Span: file.Line(1)}, "helmfile finds no key in this file, since it is in UTF-16, or in UTF-8 with a byte order mark").
			WithHelp("save it as plain UTF-8"))
	}
	for _, name := range environmentsIn(file.Content) {
		l.declared[name] = true
	}
	parts, isTemplate := partsOf(file), strings.HasSuffix(name, ".gotmpl")
	if !s.isOld && slices.ContainsFunc(parts, func(part text.Text) bool { return needsOldHelmfile(part, isTemplate) }) {
		s.isOld = true
		l.report(problem.Skipped(text.Place{Span: file.Line(1)}, "helmfile 1 refuses this file, so it was read as helmfile 0.x reads it"))
	}
	var whole *manifest.Value
	for _, part := range parts {
		if isTemplate || s.isOld {
			if s.isOld {
				l.preview(s, part, mayHaveBases)
			}
			if part, failure = l.renderState(s, s.dir, part); failure != nil {
				return failure
			}
		}
		own, failure := l.loadPart(s, part, mayHaveBases)
		if failure != nil {
			return failure
		}
		whole = whole.Overlay(own, false)
		if len(s.environments) > 0 && !s.isActive(l.environment) && l.environment != defaultEnvironment {
			break
		}
	}
	s.Value = whole
	return nil
}

var (
	environmentBlock = regexp.MustCompile(`(?m)^environments:.*\n((?:\W.*\n|\n)*)`)
	indentedKey      = regexp.MustCompile(`(?m)^( +)([\w.-]+):`)
)

// environmentsIn returns those that a state file spells out, whichever branch of a template they lie in.
func environmentsIn(content string) (names []string) {
	for _, block := range environmentBlock.FindAllStringSubmatch(content, -1) {
		keys := indentedKey.FindAllStringSubmatch(block[1], -1)
		for _, key := range keys {
			if key[1] == keys[0][1] && !slices.Contains([]string{"values", "secrets"}, key[2]) {
				names = append(names, key[2])
			}
		}
	}
	return names
}

var partSeparator = regexp.MustCompile(`\n---\r?\n`)

func partsOf(file *text.File) (parts []text.Text) {
	done := 0
	for _, separator := range partSeparator.FindAllStringIndex(file.Content, -1) {
		parts, done = append(parts, file.Span(done, separator[0]+1).Text()), separator[1]
	}
	return append(parts, file.Span(done, len(file.Content)).Text())
}

var topKey = regexp.MustCompile(`(?m)^\w+:`)

// needsOldHelmfile reports whether a part has environments beside releases, or
// is a template by its looks and not by its name.
func needsOldHelmfile(part text.Text, isTemplate bool) bool {
	keys := topKey.FindAllString(part.String(), -1)
	if slices.Contains(keys, "environments:") && slices.Contains(keys, "releases:") &&
		!strings.Contains(part.String(), "\n--- ") {
		return true
	}
	if isTemplate || !strings.Contains(part.String(), "{{") {
		return false
	}
	if slices.Contains(keys, "environments:") && !slices.Contains(keys, "templates:") &&
		pathByEnvironment.MatchString(part.String()) {
		return true
	}
	_, broken := manifest.Parse(part)
	breaksAtAction := broken != nil &&
		strings.Contains(broken.At.File.Line(broken.At.File.LineAt(broken.At.Start)).String(), "{{")
	return breaksAtAction || oldAction.MatchString(part.String())
}

// oldAction matches a line that is a statement, and the way to keep a late template from the first render.
var oldAction = regexp.MustCompile("(?m)^\\s*\\{\\{-?\\s*(if|range|with|\\$\\w+ :=) |\\{\\{\\s*`")

// valueBlock matches a top-level key that may give state values, with the lines that belong to it.
var valueBlock = regexp.MustCompile(`(?m)^(environments|values|bases):.*\n*(^\W.*\n*)*`)

// preview loads the state values that a part declares itself. helmfile 0.x
// gets them from a first render, in which anything may fail.
func (l *loader) preview(s *state, part text.Text, mayHaveBases bool) {
	var blocks []text.Text
	for _, block := range valueBlock.FindAllStringIndex(part.String(), -1) {
		blocks = append(blocks, part.Slice(block[0], block[1]))
	}
	problems := len(l.found.Problems)
	rendered, failure := l.renderState(s, s.dir, text.Concat(blocks...))
	if failure == nil {
		_, failure = l.loadPart(s, rendered, mayHaveBases)
	}
	if l.found.Problems = l.found.Problems[:problems]; failure != nil {
		s.known = s.known.Opened(failure.At)
	}
}

// renderState renders a part of a state file, or a file of state values.
func (l *loader) renderState(s *state, dir string, part text.Text) (text.Text, *problem.Problem) {
	r := l.newRenderer(s, dir, nil)
	rendered, failure := r.render(part, asYAML)
	if r.IsDoubtful {
		s.doubt = part.Locate(text.Range{})
	}
	return rendered, failure
}

// loadPart returns a rendered part with its bases beneath it, and loads their state values.
func (l *loader) loadPart(s *state, part text.Text, mayHaveBases bool) (own *manifest.Value, failure *problem.Problem) {
	documents, failure := s.parse(part)
	if failure != nil {
		return nil, failure
	}
	for _, document := range documents {
		mistakes, refusal := form.Check(document)
		l.found.Problems = append(l.found.Problems, mistakes...)
		unknown := checkLists(document, "releases", "helmfiles", "bases", "values", "repositories")
		if failure := cmp.Or(refusal, unknown); failure != nil {
			return nil, failure
		}
		own = own.Overlay(document, true)
	}
	var beneath *manifest.Value
	before := *s
	for _, name := range own.Get("bases").Items() {
		if !mayHaveBases {
			return nil, problem.Invalid(name.Place(), "helmfile refuses bases in a file that is a base itself")
		}
		files, failure := l.resolve(s.dir, name.Text(), nil)
		if failure != nil && failure.Severity == lint.Info {
			return nil, problem.Unchecked(name.Place(), "the releases of this state file went unchecked, since this base is not in the repository")
		} else if failure != nil {
			return nil, failure
		}
		// A base does not see the state values of the bases before it.
		base := before
		base.environments = nil
		failure = l.loadState(&base, files[0], name.Place(), false)
		if s.adopt(&base); failure != nil {
			return nil, failure
		}
		beneath = beneath.Overlay(base.Value, true)
	}
	l.loadEnvironment(s, own)
	return beneath.Overlay(own.Without("bases"), true), nil
}

// adopt takes over what a base has loaded.
func (s *state) adopt(base *state) {
	s.environments, s.isOld = slices.Concat(s.environments, base.environments), s.isOld || base.isOld
	s.defaults, s.known = layered(s.defaults, base.defaults), layered(s.known, base.known)
	if base.doubt.File != nil {
		s.doubt = base.doubt
	}
}

// parse reads YAML as helmfile itself does.
func (s *state) parse(content text.Text) ([]*manifest.Value, *problem.Problem) {
	documents, failure := manifest.Parse(content)
	for i, document := range documents {
		if failure == nil && document.Shape() != lint.Map {
			failure = problem.Invalid(document.Place(), "helmfile takes a map here, and this is %s", document.Shape())
		}
		if s.isOld {
			continue // helmfile 0.x has the same parser as Helm.
		}
		if failure == nil {
			failure = document.RepeatedKey("helmfile refuses this file")
		}
		documents[i] = document.AsYAML12()
	}
	if failure != nil && content.IsUnknown() {
		at := strings.Index(content.String(), text.StandIn)
		failure = problem.Unchecked(content.Locate(text.Range{Start: at, End: at + len(text.StandIn)}), "this file went unchecked, since a part of it is known only at deploy time")
	}
	return documents, failure
}

// checkLists finds a list that is known only at deploy time.
func checkLists(v *manifest.Value, keys ...string) *problem.Problem {
	for _, key := range keys {
		if list := v.Get(key); list.Text().IsUnknown() {
			return problem.Unchecked(list.Place(), "this went unchecked, since %s is known only at deploy time", key)
		}
	}
	return nil
}

// pathByEnvironment matches - "env/{{ .Environment.Name }}.yaml", which helmfile 1 fills in only for a release.
var pathByEnvironment = regexp.MustCompile(`(?m)^ *- [^:#\n]*\{\{-? *\.Environment\.Name`)
