package chart

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

func doubt(message, help string) []problem.Problem {
	return []problem.Problem{{Rule: rule.ChartVersion, Message: message, Help: help, Cause: message}}
}

// Locate returns the path of a remote chart, and any doubt that a deploy gets the same. What is
// published comes first. For want of that it takes the local copy, unless that is "".
func (l Loader) Locate(wanted release.Chart, local func() string) (string, []problem.Problem, error) {
	found, err := l.Find(wanted)
	if found.Doubt != "" {
		return found.Path, doubt(found.Doubt, ""), nil
	} else if err == nil {
		return found.Path, nil, nil
	}
	if found.Path = local(); found.Path == "" {
		return "", nil, err
	}
	message := fmt.Sprintf("%s was checked in place of the published %s %s", found.Path, wanted.Name, wanted.Version)
	if errors.Is(err, chartstore.ErrDownload) {
		return found.Path, doubt(message+", since "+err.Error(), ""), nil
	}
	doubts := doubt(message+", which is not on this machine", "")
	doubts[0].Severity = lint.Info
	return found.Path, doubts, nil
}

// isOutside reports whether a version is known to miss a range. A digest, or a
// tag such as latest, tells nothing.
func isOutside(wanted, version string) bool {
	_, err := semver.NewConstraint(wanted)
	return wanted != "" && err == nil && !helm.InRange(wanted, version)
}

// OtherVersion reports a local copy that stands in for another version than its own.
func OtherVersion(wanted release.Chart, found helm.Chart) []problem.Problem {
	if wanted.Name == "" || !isOutside(wanted.Version, found.Version()) {
		return nil
	}
	version := strings.TrimSuffix(found.Version(), "+"+wanted.Build)
	return doubt(
		fmt.Sprintf("this release deploys %s %s, but was checked against a local copy of version %s", wanted.Name, wanted.Version, version),
		fmt.Sprintf("update the copy, or map each version to its own under charts: in .helmvet.yaml, as in %s@%s", wanted.Name, version))
}

// checkStored reports an archive in charts/ that is older than the declaration. Helm takes it all the same.
func (l *loading) checkStored(stored []helm.Chart, declared helm.Dependency, wanted, parentPath string) {
	folder := linkedFolder(declared, parentPath)
	isNamed := func(c helm.Chart) bool { return c.Name() == declared.Name }
	fits := func(c helm.Chart) bool { return isNamed(c) && !isOutside(wanted, c.Version()) }
	at := slices.IndexFunc(stored, fits)
	c := stored[max(at, slices.IndexFunc(stored, isNamed))]
	archive, why := archiveOf(c, parentPath), "is not the version "+wanted+" that the chart asks for"
	if !l.Snapshot.Exists(archive) || at >= 0 && folder == "" {
		return
	}
	if at >= 0 {
		now, err := l.by.Load(l.Snapshot, folder)
		if err != nil || reflect.DeepEqual(now.Templates(), c.Templates()) && helm.Equal(now.Values(), c.Values()) {
			return
		}
		why = "is an old copy of " + folder
	}
	l.doubts = append(l.doubts, doubt(archive+" "+why+"; Helm takes it as it is, so that is what was checked",
		"run `helm dependency update` in the chart's folder")...)
}
