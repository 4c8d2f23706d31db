package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func TestCommentFitsGitHubAndSaysWhatItLeftOut(t *testing.T) {
	for _, size := range []struct{ releases, objects int }{{1, 9000}, {40, 200}, {3000, 1}} {
		changes := &check.Changes{}
		for i := range size.releases {
			r := check.ChangedRelease{Name: fmt.Sprint("team", i), Status: lint.Changed}
			for j := range size.objects {
				r.Objects = append(r.Objects, lint.ChangedObject{Object: fmt.Sprint("ConfigMap/", i, "-", j), Status: lint.Added})
			}
			changes.Releases = append(changes.Releases, r)
			changes.Findings = append(changes.Findings, lint.Finding{Severity: lint.Warning, Message: r.Name})
		}
		last := &changes.Releases[size.releases-1]
		last.Objects = append(last.Objects, lint.ChangedObject{Object: "PersistentVolumeClaim/data", Status: lint.Removed})
		changes.Findings = append(changes.Findings, lint.Finding{Severity: lint.Error, Message: "data is lost"})

		var out bytes.Buffer
		ChangesMarkdown(&out, changes, false)
		comment := out.String()
		if len(comment) > 65_000 || strings.Count(comment, "<details") != strings.Count(comment, "</details>") {
			t.Errorf("%v: the comment has %d bytes, or an open tag", size, len(comment))
		}
		for _, want := range []string{"- PersistentVolumeClaim/data", "data is lost", "Left out for want of room"} {
			if !strings.Contains(comment, want) {
				t.Errorf("%v: the comment lacks %q", size, want)
			}
		}
	}
}
