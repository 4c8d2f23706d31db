package argocd

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// git runs a generator of folders or files.
func (set *applicationSet) git(spec, outer *manifest.Value) (results []parameters) {
	url := spec.Get("repoURL")
	isUnknown := func(part *manifest.Value) bool { return part.Text().IsUnknown() }
	switch {
	case url == nil:
		set.fail(problem.Invalid(spec.Place(), "this git generator has no repoURL"))
	case !set.checkout.MayBe(url.String()), slices.ContainsFunc(spec.Without("repoURL", "revision").Parts(), isUnknown):
		return unknownParameters(url.Place())
	case len(spec.Get("directories").Items()) > 0:
		for _, folder := range choose(spec.Get("directories"), set.foldersMatching) {
			results = append(results, parameters{values: set.withPath(nil, spec, folder, "")})
		}
	default:
		results = set.gitFiles(spec)
	}
	if len(results) == 0 && outer == nil {
		set.fail(problem.Unchecked(url.Place(), "this git generator matches nothing in the checkout, so any Applications that it makes went unchecked"))
	}
	return results
}

// choose returns the names that one of the entries matches and none excludes, sorted.
func choose(entries *manifest.Value, matching func(pattern string) []string) []string {
	var included []string
	excluded := map[string]bool{}
	for _, entry := range entries.Items() {
		for _, name := range matching(entry.Get("path").String()) {
			if entry.Get("exclude").IsTrue() {
				excluded[name] = true
			} else {
				included = append(included, name)
			}
		}
	}
	slices.Sort(included)
	return slices.DeleteFunc(slices.Compact(included), func(name string) bool { return excluded[name] })
}

// foldersMatching returns those that hold a file of the checkout and are not hidden, named from its root.
func (set *applicationSet) foldersMatching(pattern string) []string {
	names, _ := fs.Glob(set.checkout.Snapshot.Folder(set.checkout.Root), pattern) // What is no pattern matches nothing.
	return slices.DeleteFunc(names, func(name string) bool {
		folder, _ := set.checkout.Resolve(set.checkout.Root, name)
		return strings.Contains("/"+name, "/.") || len(manifest.Beneath(set.checkout.Files, folder)) == 0
	})
}

// filesMatching returns those of the checkout, named from its root.
func (set *applicationSet) filesMatching(pattern string) (names []string) {
	dir, _ := set.checkout.Resolve(set.checkout.Root, path.Dir(pattern[:strings.IndexAny(pattern+"*", `*?[\`)]))
	matcher, err := regexp.Compile(pathspec(pattern))
	for _, file := range manifest.Beneath(set.checkout.Files, dir) {
		if name := set.checkout.FromRoot(file); err == nil && matcher.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

func (set *applicationSet) gitFiles(spec *manifest.Value) (results []parameters) {
	for _, name := range choose(spec.Get("files"), set.filesMatching) {
		local, _ := set.checkout.Resolve(set.checkout.Root, name)
		document, failure := manifest.First(set.checkout.Parse(local, spec.Get("files").Place()))
		objects := []*manifest.Value{document}
		if document == nil {
			set.fail(failure)
		} else if document.Shape() == lint.List {
			objects = document.Items()
		}
		for _, object := range objects {
			results = append(results, parameters{set.withPath(object, spec, path.Dir(name), path.Base(name)), []string{local}})
		}
	}
	return results
}

// pathspec translates a pattern of git ls-files, in which a * also matches
// slashes, to a regular expression.
func pathspec(pattern string) string {
	wildcards := strings.NewReplacer(`\*`, `.*`, `\?`, `.`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`)
	expression := wildcards.Replace(regexp.QuoteMeta(path.Clean(pattern)))
	if !strings.ContainsAny(pattern, "*?[") {
		expression += "(/.*)?"
	}
	return "^" + expression + "$"
}

// withPath adds the parameters that describe a folder, and a file in it if there is one.
func (set *applicationSet) withPath(given, spec *manifest.Value, folder, file string) *manifest.Value {
	about := orEmpty(nil).With(manifest.Plain(path.Base(folder)),
		"basename").With(manifest.Plain(normalize(path.Base(folder))), "basenameNormalized")
	if file != "" {
		about = about.With(manifest.Plain(file), "filename").With(manifest.Plain(normalize(file)), "filenameNormalized")
	}
	var segments []*manifest.Value
	for segment := range strings.SplitSeq(folder, "/") {
		segments = append(segments, manifest.Plain(segment))
	}
	keys := []string{"path"}
	if prefix := spec.Get("pathParamPrefix").String(); prefix != "" {
		keys = []string{prefix, "path"}
	}
	if set.goTemplate {
		about = about.With(manifest.Plain(folder), "path").With(manifest.List(text.Place{}, segments...), "segments")
		return given.With(about, keys...)
	}
	name := strings.Join(keys, ".")
	given = flat(given)
	for i, segment := range segments {
		given = given.With(segment, name+"["+strconv.Itoa(i)+"]")
	}
	return given.With(manifest.Plain(folder), name).Merge(flat(orEmpty(nil).With(about, name)))
}
