package argocd

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A fileName is an entry of valueFiles or fileParameters, resolved.
type fileName struct {
	at text.Place
	// path is the clean path of a file or pattern in the checkout.
	path string
	// ref is the source that the name starts in, if that is not the chart's.
	ref *manifest.Value
	// inChart is the name of a file inside a chart that is not in the checkout.
	inChart string
	// unread says why the content is not known.
	unread *problem.Problem
}

func (r *reader) resolve(entry *manifest.Value) fileName {
	f, written, dir := fileName{at: entry.Place()}, entry.Text(), r.Chart.Path
	first, _, _ := strings.Cut(written.String(), "/")
	for _, s := range sourcesOf(r.application) {
		if ref := s.Get("ref").String(); ref != "" && "$"+ref == first {
			f.ref, written, dir = s, written.Slice(len(first), len(written.String())), r.checkout.Root
		}
	}
	expanded, lost := r.expand(written)
	name := expanded.String()
	resolved, inside := r.checkout.Resolve(dir, name)
	if len(lost) > 0 {
		p := emptyVariable(written, lost, nil)
		if f.ref == nil && lost[0].Of(written.String()) == first {
			p.Help, p.Fixes = "to start in another source, give that source `ref: "+strings.Trim(first, "${}")+"`", nil
		}
		if dir == "" || !r.checkout.Has(resolved) {
			// The missing file gets no second finding.
			f.unread = p
			return f
		}
		r.Report(p)
	}
	switch {
	case expanded.IsUnknown():
		f.unread = problem.Skipped(f.at, "this file's name is known only at deploy time, so its content went unchecked")
	case strings.Contains(name, "://"):
		f.unread = problem.Skipped(f.at, "this file is a URL, which helmvet does not download, so its content went unchecked")
	case f.ref != nil && !r.checkout.MayBe(f.ref.Get("repoURL").String()):
		f.unread = problem.Unchecked(f.at, inOtherRepository)
	case dir == "":
		f.inChart, f.unread = path.Clean(name), problem.Skipped(f.at, "this file is part of a chart that is not in this checkout, so its content went unchecked")
	case !inside:
		f.unread = problem.Invalid(f.at, "Argo CD refuses this path, since it leaves the repository")
	default:
		f.path = resolved
	}
	return f
}

const inOtherRepository = "this file is in a repository or a revision that is not checked out, so its content went unchecked"

// isMissing reports whether Argo CD would not find a file that the checkout lacks.
func (r *reader) isMissing(f fileName) bool {
	if f.ref == nil {
		return true
	}
	url, revision := f.ref.Get("repoURL").String(), f.ref.Get("targetRevision").String()
	besideChart := r.Chart.Path != "" && url == r.source.Get("repoURL").String() &&
		revision == r.source.Get("targetRevision").String()
	return besideChart || r.checkout.Lacks(f.path, url, revision)
}

// failure explains why a file could not be read. It is nil if Argo CD skips the file.
func (r *reader) failure(f fileName, cause error, ignoreMissing bool) *problem.Problem {
	absent := errors.Is(cause, fs.ErrNotExist)
	switch {
	case absent && !r.isMissing(f) && ignoreMissing:
		return problem.Skipped(f.at, inOtherRepository)
	case absent && !r.isMissing(f):
		return problem.Unchecked(f.at, inOtherRepository)
	case absent && ignoreMissing:
		return nil
	}
	return problem.Unreadable(f.at, f.path, cause)
}

// addValueFiles adds each file once, at its first place. A file that is named
// outright takes that place even if an earlier pattern matches it.
func (r *reader) addValueFiles(entries []*manifest.Value, ignoreMissing bool) {
	names := make([]fileName, len(entries))
	named, added := map[string]bool{}, map[string]bool{}
	for i, entry := range entries {
		names[i] = r.resolve(entry)
		named[names[i].path] = true
	}
	for _, f := range names {
		switch {
		case f.inChart == "values.yaml" && len(r.Layers)+len(r.Chart.ValuesFiles) == 0:
			// These are the defaults anyway.
		case f.inChart != "" && len(r.Layers) == 0 && !ignoreMissing && !r.Chart.Git && fs.ValidPath(f.inChart) &&
			!strings.ContainsAny(f.inChart, "*?["):
			if r.Chart.ValuesFiles == nil {
				r.Chart.ValuesFiles = []string{"values.yaml"}
			}
			r.Chart.ValuesFiles = append(r.Chart.ValuesFiles, f.inChart)
		case f.unread != nil:
			r.Lack(f.unread)
		case strings.ContainsAny(f.path, "*?["):
			matches := r.matching(f.path)
			if len(matches) == 0 {
				r.Lack(r.failure(f, fs.ErrNotExist, ignoreMissing))
			}
			for _, f.path = range slices.DeleteFunc(matches, func(match string) bool { return named[match] || added[match] }) {
				added[f.path] = true
				r.addValueFile(f, ignoreMissing)
			}
		case !added[f.path]:
			added[f.path] = true
			r.addValueFile(f, ignoreMissing)
		}
	}
}

func (r *reader) matching(pattern string) []string {
	dir, _ := doublestar.SplitPattern(pattern)
	return slices.DeleteFunc(slices.Clone(manifest.Beneath(r.checkout.Files, dir)), func(file string) bool {
		return !doublestar.MatchUnvalidated(pattern, file)
	})
}

func (r *reader) addValueFile(f fileName, ignoreMissing bool) {
	r.Files = append(r.Files, f.path)
	r.PinTo(r.checkout.Checkout, f.ref.Get("targetRevision").String(), f.path)
	if file, err := r.checkout.Snapshot.Read(f.path); err != nil {
		r.Lack(r.failure(f, err, ignoreMissing))
	} else {
		r.AddYAML(file.Text())
	}
}

func (r *reader) addFileParameters(entries []*manifest.Value) {
	for _, entry := range lastOfEachName(entries) {
		if entry.Get("path").String() == "" {
			r.GiveUp(problem.Invalid(entry.Place(), "this file parameter has no path"))
			continue
		}
		f, content := r.resolve(entry.Get("path")), text.StandIn
		if f.unread == nil {
			r.Files = append(r.Files, f.path)
			var err error
			if content, err = source.FileReader(r.checkout.Snapshot, ".")(f.path); err != nil {
				content, f.unread = text.StandIn, r.failure(f, err, false)
			}
		}
		if f.unread != nil {
			f.unread.Key, _ = values.ParsePath(entry.Get("name").String())
			r.Report(f.unread)
		}
		r.Layers = append(r.Layers, values.Layer{
			Syntax: lint.SetFile,
			Text: text.Concat(entry.Get("name").Text(), text.Plain("="),
				escapeCommas(text.Computed(entry.Get("path").String(), f.at))),
			ReadFile: func(string) (string, error) { return content, nil },
		})
	}
}
