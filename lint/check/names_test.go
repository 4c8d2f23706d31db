package check_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/rules"
)

// Package rules spells its names as strings, so no compiler ties them to those that other packages report.
func TestEachNameIsThatOfARule(t *testing.T) {
	source, err := os.ReadFile("../internal/base/rule/name.go")
	if err != nil {
		t.Fatal(err)
	}
	var named []string
	for _, match := range regexp.MustCompile(`Name\{"(.+)"\}`).FindAllSubmatch(source, -1) {
		name := string(match[1])
		if named = append(named, name); !slices.ContainsFunc(rules.All(), func(r lint.Rule) bool { return r.Name == name }) {
			t.Errorf("package rules has no rule %s", name)
		}
	}
	for _, r := range rules.All() {
		if r.Run == nil && !slices.Contains(named, r.Name) {
			t.Errorf("nothing can report %s, which has neither a function nor a name in package rule", r.Name)
		}
	}
}
