package check_test

import (
	"bytes"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func FuzzFix(f *testing.F) {
	for _, seed := range []string{
		"podAnnotations:\r\n  scrape: true # why\r\n",
		"\xef\xbb\xbf# 日本\nreplicaCont: 2",
		`{"extraArgs": "--a", "image": {"tag": 1.10}}`,
		"tag: v1 # moved\nimage:\n  repository: a\nextraEnv:\n  A: 1\n",
		"x: &x\n  port: 8080\nimage: *x\nmotd: {{ .Release.Name }}\n",
		"imagePullSecrets:\n- a\nlogLevel: 'yes',\ningress:\n  enabled: \"false\"\n",
	} {
		f.Add([]byte(seed))
	}
	session := &check.Session{}
	f.Fuzz(func(t *testing.T, stored []byte) {
		run := func(stored []byte, level check.FixLevel) (*check.Result, error) {
			return session.Run(t.Context(), check.Options{
				Arguments: []string{"../../testdata/app", "-f", "fuzzed.yaml"},
				Unsaved:   map[string][]byte{"fuzzed.yaml": stored}, Fix: level,
			})
		}
		found, err := run(stored, check.FixNothing)
		if err != nil {
			requireNoText(t, stored, err)
			return
		}
		fixed, err := run(stored, check.FixUnsafe)
		if err != nil {
			t.Fatal(err)
		}
		if len(fixed.Rewrites) == 0 {
			return
		}
		rewritten := fixed.Rewrites[0].New
		if parses(stored) && !parses(rewritten) {
			t.Errorf("%q became %q, which does not parse", stored, rewritten)
		}
		if len(fixed.Mended) == 1 && !slices.ContainsFunc(found.Findings, func(f lint.Finding) bool { return accountsFor(f.Fix, stored, rewritten) }) {
			t.Errorf("%q became %q, outside the edits of any fix", stored, rewritten)
		}
		if again, err := run(rewritten, check.FixUnsafe); err != nil || len(again.Rewrites) > 0 {
			t.Errorf("%q became %q, and a second run gives %+v, %v", stored, rewritten, again, err)
		}
	})
}

func parses(stored []byte) bool { return yaml.Unmarshal(stored, new(map[string]any)) == nil }

// accountsFor reports whether all the bytes around a fix's edits are still there, in order.
func accountsFor(fix *lint.Fix, before, after []byte) bool {
	if fix == nil {
		return false
	}
	if len(fix.Edits) == 0 {
		return true // They would show a secret.
	}
	edits := slices.SortedFunc(slices.Values(fix.Edits), func(a, b lint.Edit) int { return a.Start - b.Start })
	after, kept := bytes.CutPrefix(after, before[:edits[0].Start])
	for i := 1; i < len(edits) && kept; i++ {
		_, after, kept = bytes.Cut(after, before[edits[i-1].End:edits[i].Start])
	}
	return kept && bytes.HasSuffix(after, before[edits[len(edits)-1].End:])
}
