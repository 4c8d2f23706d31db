package argocd

import (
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
func (set *applicationSet) git(spec, outer *manifest.Value) (results []parameters, failure *problem.Problem) {
	url := spec.Get("repoURL")
	if url == nil {
		return nil, problem.Invalid(spec.Place(), "this git generator has no repoURL")
	}
	isUnknown := func(part *manifest.Value) bool { return part.Text().IsUnknown() }
	if !set.checkout.MayBe(url.String()) || slices.ContainsFunc(spec.Without("repoURL", "revision").Parts(), isUnknown) {
		return unknownParameters(url.Place()), nil
	}
	if len(spec.Get("directories").Items()) > 0 {
		results = set.gitFolders(spec)
	} else if results, failure = set.gitFiles(spec); failure != nil {
		return nil, failure
	}
	if len(results) == 0 && outer == nil {
		return nil, problem.Unchecked(url.Place(), "this git generator matches nothing in the checkout, so any Applications that it makes went unchecked")
	}
	return results, nil
}

// tracked returns the files of the checkout that a pattern may match, named from its root.
func (set *applicationSet) tracked(pattern string) []string {
	fixed := pattern[:strings.IndexAny(pattern+"*", `*?[\`)]
	dir, inside := set.checkout.Resolve(set.checkout.Root, path.Dir(fixed))
	if !inside {
		return nil
	}
	var names []string
	for _, file := range manifest.Beneath(set.checkout.Files, dir) {
		names = append(names, set.checkout.FromRoot(file))
	}
	return names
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

func (set *applicationSet) gitFolders(spec *manifest.Value) []parameters {
	folders := choose(spec.Get("directories"), func(pattern string) []string {
		var matches []string
		depth := strings.Count(pattern, "/") + 1
		for _, file := range set.tracked(pattern) {
			segments := strings.Split(file, "/")
			if len(segments) <= depth {
				continue
			}
			folder := path.Join(segments[:depth]...)
			if match, _ := path.Match(pattern, folder); match && !strings.Contains("/"+folder, "/.") {
				matches = append(matches, folder)
			}
		}
		return matches
	})
	results := make([]parameters, len(folders))
	for i, folder := range folders {
		results[i].values = set.withPath(nil, spec, folder, "")
	}
	return results
}

func (set *applicationSet) gitFiles(spec *manifest.Value) ([]parameters, *problem.Problem) {
	var results []parameters
	for _, name := range choose(spec.Get("files"), func(pattern string) []string {
		matcher, err := regexp.Compile(pathspec(pattern))
		return slices.DeleteFunc(set.tracked(pattern), func(file string) bool {
			return err != nil || !matcher.MatchString(file)
		})
	}) {
		local, _ := set.checkout.Resolve(set.checkout.Root, name)
		file, err := set.inputs.Read(set.snapshot, local)
		if err != nil {
			return nil, problem.Unreadable(spec.Get("files").Place(), local, err)
		}
		document, broken := manifest.First(set.checkout.Parse(file))
		if document == nil && broken != nil {
			return nil, broken
		}
		objects := []*manifest.Value{document}
		if document.Shape() == lint.List {
			objects = document.Items()
		}
		for _, object := range objects {
			results = append(results, parameters{set.withPath(object, spec, path.Dir(name), path.Base(name)), []string{local}})
		}
	}
	return results, nil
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
	if set.renderer.goTemplate {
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
