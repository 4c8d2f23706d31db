package release_test

import (
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

func specOf(name, file, content string) *release.Spec {
	written := (&text.File{Path: file, Content: content}).Text()
	return &release.Spec{Name: name, At: written.Place(), Layers: []values.Layer{{Syntax: lint.YAML, Text: written}}}
}

func TestAnIDSurvivesEdits(t *testing.T) {
	before := []*release.Spec{specOf("a", "f", "x: 1"), specOf("a", "f", "x: 2")}
	after := []*release.Spec{specOf("new", "f", ""), specOf("a", "f", "y: 3"), specOf("a", "f", "y: 4")}
	release.Identify(before)
	release.Identify(after)
	if before[0].ID == before[1].ID || before[0].ID != after[1].ID || before[1].ID != after[2].ID {
		t.Errorf("%v and %v become %v and %v", before[0].ID, before[1].ID, after[1].ID, after[2].ID)
	}
}

func TestADigestIsOfWhatHelmIsGiven(t *testing.T) {
	digest := specOf("a", "f", "x: 1").Digest()
	if specOf("a", "elsewhere", "x: 1").Digest() != digest {
		t.Error("the digest depends on the place")
	}
	withFile := func(content string) func(*release.Spec) {
		return func(s *release.Spec) {
			read := func(string) (string, error) { return content, nil }
			s.Layers = append(s.Layers, values.Layer{Syntax: lint.SetFile, Text: text.Plain("y=file"), ReadFile: read})
		}
	}
	seen := map[release.Digest]bool{digest: true}
	for i, change := range []func(*release.Spec){
		func(s *release.Spec) { s.Name, s.Namespace = "", "a" },
		func(s *release.Spec) { s.Chart.Version = "2" },
		func(s *release.Spec) { s.UseHelm("4.0.0") },
		func(s *release.Spec) { s.Layers[0].Syntax = lint.Set },
		func(s *release.Spec) { s.IsUpgrade = true },
		withFile("one"), withFile("two"),
	} {
		spec := specOf("a", "f", "x: 1")
		change(spec)
		if seen[spec.Digest()] {
			t.Errorf("change %d does not show in the digest", i)
		}
		seen[spec.Digest()] = true
	}
}

func TestOnlyItsOwnMovedBlockKeepsARelease(t *testing.T) {
	old := release.Deployer{Label: "apps.shop", IsAddress: true, Uninstalls: true}
	for moved, isKept := range map[string]bool{
		"helm_release.shop": true, "module.apps": true, `module.apps["a b"].helm_release.shop[0]`: true,
		"helm_release.other\nmodule.apps.helm_release.shop": true, `"helm_release.shop"`: true,
		"": false, "helm_release.shop_old": false, "module.apps.helm_release.other": false, "aws_s3_bucket.shop": false,
	} {
		if now := (release.Deployer{Label: "store", IsAddress: true, Moved: moved}); now.Replaces(old) == isKept {
			t.Errorf("with a move from %q, the release is replaced: %t", moved, isKept)
		}
	}
}
