package fleet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// Pair returns what each release of a later fleet was in this one. One that is new has no entry.
//
// Releases and their files get renamed, and several may have one name. So the surest pairs go first.
func (f *Fleet) Pair(later *Fleet) map[*Release]*Release {
	before, after := f.Releases, later.Releases
	anywhere := func(r *Release) string { return fmt.Sprintln(r.Namespace, cmp.Or(r.Name, r.chartName())) }
	name := func(r *Release) string { return fmt.Sprintln(r.Environment, anywhere(r)) }
	files := func(r *Release) string { return name(r) + strings.Join(r.Reads, "\n") }
	label := func(r *Release) string {
		return fmt.Sprintln(r.Environment, r.chartName(), cmp.Or(r.Deployer.Label, r.Name))
	}
	declaration := func(r *Release) string { return name(r) + r.ID.File }
	declared := groupBy(slices.Concat(before, after), declaration)
	p := pairing{was: map[*Release]*Release{}, taken: map[*Release]bool{}}
	if f.search.CommandLine != nil && len(before) > 0 && len(after) > 0 {
		p.add(before[0], after[0])
	}
	for _, round := range []struct {
		key  func(*Release) string
		pair func(old, now []*Release)
	}{
		{func(r *Release) string { return fmt.Sprint(files(r), r.Digest(), r.Deployer, r.Guessed) }, p.inOrder},
		{files, p.byLikeness},
		{name, p.byLikeness},
		// The one release of its name that a file declares stays itself, whatever becomes of its values.
		{declaration, func(old, now []*Release) {
			if len(old) == 1 && len(declared[declaration(now[0])]) == 2 && mayBecome(old[0], now[0]) {
				p.add(old[0], now[0])
			}
		}},
		{anywhere, p.byLikeness},
		{label, p.byLikeness},
		{func(r *Release) string { return fmt.Sprintln(r.ID.File, r.Environment, r.chartName()) }, p.ifRenamed},
	} {
		old, now := p.group(before, round.key), p.group(after, round.key)
		for key, group := range now {
			round.pair(old[key], group)
		}
	}
	return p.was
}

// mayBecome reports whether two releases can be one, before and after a change.
func mayBecome(old, now *Release) bool {
	becomesGuess := now.Guessed && !now.IsPrinted && !old.Guessed
	if old.Deployer.IsParked != now.Deployer.IsParked || old.IsDefaults != now.IsDefaults || becomesGuess {
		return false // One of the two is deployed, and the other is not.
	}
	// Argo CD names the cluster itself. For other tools, a folder or a file may have been renamed.
	isRenamed := old.Deployer.Tool != release.ArgoCD && old.Digest() == now.Digest()
	return old.Environment == now.Environment || old.Environment == "" || now.Environment == "" || isRenamed
}

// Uninstalls reports whether the fleet's deploy tools delete the objects of a release that it no longer has.
func (f *Fleet) Uninstalls(gone *Release) bool {
	return gone.Deployer.Uninstalls || slices.ContainsFunc(f.Units, func(u *Unit) bool {
		return slices.ContainsFunc(u.uninstalled, func(s *release.Spec) bool {
			return s.Name == gone.Name && s.Namespace == gone.Namespace && s.Environment == gone.Environment
		})
	})
}

// SharesChart reports whether two releases have the same chart, in any version.
func (r *Release) SharesChart(other *Release) bool {
	return r.Chart.Path == other.Chart.Path && r.Chart.Name == other.Chart.Name
}

func (r *Release) chartName() string { return cmp.Or(r.Chart.Name, path.Base(r.Chart.Path)) }

type pairing struct {
	was   map[*Release]*Release
	taken map[*Release]bool
}

func (p pairing) add(old, now *Release) { p.was[now], p.taken[old], p.taken[now] = old, true, true }

func (p pairing) group(releases []*Release, key func(*Release) string) map[string][]*Release {
	return groupBy(slices.DeleteFunc(slices.Clone(releases), func(r *Release) bool { return p.taken[r] }), key)
}

func (p pairing) inOrder(old, now []*Release) {
	for i := range min(len(old), len(now)) {
		p.add(old[i], now[i])
	}
}

// minLikeness is the least likeness of a pair. Files and values each add up to 1.
const minLikeness = 0.5

func (p pairing) byLikeness(old, now []*Release) {
	type match struct {
		old, now *Release
		likeness float64
	}
	if len(old) == 0 {
		return
	}
	var matches []match
	traits := map[*Release]traits{}
	for _, r := range slices.Concat(old, now) {
		traits[r] = traitsOf(r)
	}
	for _, a := range old {
		for _, b := range now {
			if likeness := traits[a].likeness(traits[b]); likeness >= minLikeness && mayBecome(a, b) {
				matches = append(matches, match{a, b, likeness})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, m := range matches {
		if !p.taken[m.old] && !p.taken[m.now] {
			p.add(m.old, m.now)
		}
	}
}

// ifRenamed pairs the one release of a chart that a file has lost with the one that it has gained.
func (p pairing) ifRenamed(old, now []*Release) {
	if len(old) == 1 && len(now) == 1 && !now[0].Guessed {
		p.byLikeness(old, now)
	}
}

// traits are the files that a release reads, and the lines of its values.
type traits struct{ files, lines map[string]bool }

func traitsOf(r *Release) traits {
	t := traits{map[string]bool{}, map[string]bool{r.chartName(): true}}
	for _, file := range r.Reads {
		t.files[file] = true
	}
	for _, layer := range r.Layers {
		for line := range strings.Lines(layer.Text.String()) {
			t.lines[strings.TrimSpace(line)] = true
		}
	}
	return t
}

func (t traits) likeness(other traits) float64 {
	return overlap(t.files, other.files) + overlap(t.lines, other.lines)
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
