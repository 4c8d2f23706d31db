package config

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A scope is a rules section, and the files that it is for. That is all if files is nil.
type scope struct {
	files *scan.Patterns
	rules map[string]lint.Severity
}

func severitiesOf(section *yamlpos.Node) map[string]lint.Severity {
	severities := map[string]lint.Severity{}
	for _, entry := range section.Get("rules").Merged() {
		severities[entry.Key.Value] = lint.Severity(entry.Value.String())
	}
	return severities
}

// Severity returns the one that the configuration gives a rule's findings in a
// file, which is "" for those that have no place.
func (c *Config) Severity(rule, file string) (severity lint.Severity, isSet bool) {
	isStored := file != "" && file != workspace.CommandLine && file != workspace.Stdin
	for _, s := range slices.Backward(c.For(file).scopes) {
		if severity, isSet = s.rules[rule]; isSet && (s.files == nil || isStored && s.files.Match(file, false)) {
			return severity, true
		}
	}
	return "", false
}

// IsOff reports whether a rule is switched off for a file.
func (c *Config) IsOff(rule, file string) bool {
	severity, _ := c.Severity(rule, file)
	return severity == Off
}

// keyPattern parses an entry of ignoreKeys.
func keyPattern(word string) (lint.Path, error) {
	pattern, ok := values.ParsePath(strings.ReplaceAll(word, "[*]", ".*"))
	isMalformed := func(step lint.Step) bool {
		_, err := path.Match(step.Key, "")
		return err != nil || !step.IsIndex && step.Key == ""
	}
	if !ok || len(pattern) == 0 || slices.ContainsFunc(pattern, isMalformed) {
		return nil, path.ErrBadPattern
	}
	return pattern, nil
}

// IgnoresKey reports whether a value lies at or beneath one of ignoreKeys.
func (c *Config) IgnoresKey(key lint.Path) bool {
	return slices.ContainsFunc(c.ignoredKeys, func(pattern lint.Path) bool {
		return len(key) >= len(pattern) && slices.EqualFunc(pattern, key[:len(pattern)], matches)
	})
}

func matches(pattern, step lint.Step) bool {
	// To path.Match a slash is special, and a key such as example.com/team has one.
	word := func(s lint.Step) string {
		if s.IsIndex {
			return strconv.Itoa(s.Index)
		}
		return strings.ReplaceAll(s.Key, "/", "\x00")
	}
	isMatch, _ := path.Match(word(pattern), word(step))
	return isMatch
}
