package fleet

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// NameOf returns a release's name, followed by its place wherever that is needed, as in shop@prod.
func (f *Fleet) NameOf(r *Release, name string) string {
	if r.showsPlace && r.Place != "" {
		return f.Shown(r, name) + "@" + f.Shown(r, r.Place)
	}
	return f.Shown(r, name)
}

// IsNamed reports whether a word such as shop, shop@prod or @prod fits the release.
// A place takes in those within it, as prod does prod/eu.
func (r *Release) IsNamed(word string) bool {
	wanted, place, hasPlace := strings.Cut(word, "@")
	isThere := !hasPlace || r.Place == place || strings.HasPrefix(r.Place, place+"/")
	return isThere && (wanted == "" || wanted == r.name || wanted == r.Title())
}

// place gives each release its Place. It starts from the deploy tool's word, and adds to that until no two are alike.
func (f *Fleet) place() {
	byName := map[string][]*Release{}
	for _, r := range f.Releases {
		name := cmp.Or(r.Name, r.Chart.Name)
		if name == "" && r.Chart.Path != "" {
			name = f.nameOfChart(r.Spec)
		}
		r.name, r.Place, byName[name] = name, r.Environment, append(byName[name], r)
	}
	for _, namesakes := range byName {
		for _, r := range namesakes {
			// A destination or a cluster's folder is often the only one. Other tools have a word only if the user chose one.
			r.showsPlace = len(namesakes) > 1 || r.Deployer.Tool == release.Helm
		}
		tellApart(namesakes)
	}
}

// nameOfChart returns that of a local chart. Only an archive has to be loaded to tell.
func (f *Fleet) nameOfChart(spec *release.Spec) string {
	name := chart.ReadMetadata(f.Snapshot, spec.Chart.Path).Name
	if name == "" && f.search.Evaluator != nil {
		return f.search.Evaluator.Prepare(spec).Name
	}
	return name
}

// tellApart adds to the places that some releases share.
func tellApart(namesakes []*Release) {
	for _, alike := range groupBy(namesakes, func(r *Release) string { return r.Place }) {
		if len(alike) == 1 {
			continue
		}
		for _, wordOf := range []func(*Release) string{
			ownPathOf(alike),
			func(r *Release) string { return r.Namespace },
			func(r *Release) string { return r.Deployer.Label },
			func(r *Release) string { return strconv.Itoa(slices.Index(alike, r) + 1) },
		} {
			byWord := groupBy(alike, wordOf)
			if len(byWord) == 1 {
				continue
			}
			for word, releases := range byWord {
				for _, r := range releases {
					r.Place = path.Join(r.Place, strings.ReplaceAll(word, text.StandIn, "…"))
				}
			}
			tellApart(alike)
			break
		}
	}
}

func groupBy(releases []*Release, key func(*Release) string) map[string][]*Release {
	groups := map[string][]*Release{}
	for _, r := range releases {
		groups[key(r)] = append(groups[key(r)], r)
	}
	return groups
}

// valuesAffix matches what the names of values files have in common, as in values-prod.yaml and prod-values.yaml.
var valuesAffix = regexp.MustCompile(`^values(?:[-_.]([^.]*))?\.\w+$|([-_.]values)?\.\w+$`)

// ownPathOf returns the function that finds the file of a release whose path is the
// rarest among some releases. It gives the parts of that path which most of them lack.
func ownPathOf(releases []*Release) func(*Release) string {
	partsOf := func(file string) []string {
		return strings.Split(path.Join(path.Dir(file), valuesAffix.ReplaceAllString(path.Base(file), "$1")), "/")
	}
	owners := map[string]int{}
	for _, r := range releases {
		parts := append(strings.Split(r.Chart.Path, "/"), ".", "..")
		for _, file := range r.Reads {
			parts = append(parts, partsOf(file)...)
		}
		for _, part := range slices.Compact(slices.Sorted(slices.Values(parts))) {
			owners[part]++
		}
	}
	isUsual := func(part string) bool { return 4*owners[part] > 3*len(releases) }
	return func(r *Release) (word string) {
		fewest := len(releases)
		// The folder of the declaration goes first, as the prod of live/prod/terragrunt.hcl.
		for _, file := range append([]string{path.Dir(r.ID.File) + "/."}, r.Reads...) {
			own := slices.DeleteFunc(partsOf(file), isUsual)
			for _, part := range own {
				if owners[part] < fewest {
					word, fewest = path.Join(own...), owners[part]
				}
			}
		}
		return word
	}
}
