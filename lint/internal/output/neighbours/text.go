package neighbours

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A text is what can be told of a release without loading its chart.
type text struct {
	// names are those that the names of its objects are likely to hold.
	names []string
	// given are the words of its name and values. chart are those of its chart's name, and of a local chart's files.
	given, chart words
}

// words holds the words of some text. The word shop-db-auth also counts as shop-db and as shop.
type words struct {
	set  map[string]bool
	list []string
}

func (t text) has(word string) bool { return t.given.set[word] || t.chart.set[word] }

func wordsIn(texts []string) words {
	w := words{set: map[string]bool{}}
	isBreak := func(char rune) bool {
		return char != '-' && char != '.' && !unicode.IsLetter(char) && !unicode.IsDigit(char)
	}
	for _, content := range texts {
		for word := range strings.FieldsFuncSeq(content, isBreak) {
			for ; word != "" && !w.set[word]; word = word[:max(strings.LastIndexAny(word, "-."), 0)] {
				w.set[word], w.list = true, append(w.list, word)
			}
		}
	}
	return w
}

var nameOverride = regexp.MustCompile(`[nN]ameOverride"?[:=] *["']?([\w.-]+)`)

// chartName is empty for a chart at a path such as "..".
func chartName(spec *release.Spec) string {
	return strings.Trim(path.Base(cmp.Or(spec.Chart.Path, spec.Chart.Name)), ".")
}

// namesOf returns the names that the user has given a release.
func namesOf(spec *release.Spec) []string {
	names := []string{spec.Name}
	for _, layer := range spec.Layers {
		for _, match := range nameOverride.FindAllStringSubmatch(layer.Text.String(), -1) {
			names = append(names, match[1])
		}
	}
	return names
}

func (x *Index) textOf(r *fleet.Release) text {
	t, _ := x.texts.Get(r, func() (text, error) {
		given, name := namesOf(r.Spec), chartName(r.Spec)
		t := text{names: append(slices.Clone(given), name), chart: wordsIn([]string{name})}
		for _, layer := range r.Layers {
			given = append(given, layer.Text.String())
		}
		if t.given = wordsIn(given); r.Chart.Path != "" {
			t.chart, _ = x.charts.Get(r.Chart.Path, func() (words, error) {
				return wordsIn(slices.AppendSeq([]string{name}, chart.Texts(x.fleet.Snapshot, r.Chart.Path))), nil
			})
		}
		return t, nil
	})
	return t
}
