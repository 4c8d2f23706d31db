package experiment

import (
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// noise is what a lab has learnt of the fields that tell nothing about a change.
type noise struct {
	// sums holds the checksums of all values. It is nil until they are looked for.
	random, sums object.Fields
	// examined holds the templates in Output whose random fields are known.
	examined map[string]bool
}

// Diff returns all that differs between two renders of the release, with its noise tagged.
func (l *Lab) Diff(before, after *render.Result, pairing object.Pairing) []object.Difference {
	differences := object.Diff(before.Objects(), after.Objects(), pairing)
	if after == l.Output {
		before, after = after, before
	}
	l.findRandom(before, after, differences)
	if slices.ContainsFunc(differences, mayBeSum) {
		l.findSums()
	}
	for i, d := range differences {
		if l.noise.random.Covers(d.Old, d) {
			differences[i].Noise = object.Random
		} else if l.noise.sums.Covers(d.Old, d) {
			differences[i].Noise = object.Checksum
		}
	}
	return differences
}

// Compare returns the real differences between two renders of the release.
func (l *Lab) Compare(before, after *render.Result) []object.Difference {
	return object.WithoutNoise(l.Diff(before, after, object.ByPlace))
}

// Random returns all fields of Output that chance or the clock decides.
func (l *Lab) Random() object.Fields {
	if l.Renderer.Chart.Variation(l.Output.Overrides()) != templates.Deterministic {
		l.renderAgain(l.Output, nil)
	}
	return l.noise.random
}

// findRandom notes the random fields among the differences between a render and another.
func (l *Lab) findRandom(steady, other *render.Result, differences []object.Difference) {
	if len(differences) == 0 {
		return
	}
	variation := l.Renderer.Chart.Variation(steady.Overrides())
	// The clock has to be read again after each experiment.
	isKept := variation == templates.ByChance && steady == l.Output
	isOpen := func(d object.Difference) bool {
		return d.Noise == 0 && (!isKept || !l.noise.examined[d.Object().Template])
	}
	if variation == templates.Deterministic || !slices.ContainsFunc(differences, isOpen) {
		return
	}
	again := l.renderAgain(steady, l.Renderer.Affected(steady.Overrides(), other.Overrides()))
	for name := range again.Files {
		l.noise.examined[name] = l.noise.examined[name] || isKept
	}
}

// renderAgain runs some templates, or all for nil, with the values of a render, and notes what differs.
func (l *Lab) renderAgain(steady *render.Result, only []string) *render.Result {
	scope := l.Scope()
	scope.Only = only
	again := l.Renderer.Render(steady.Overrides(), scope)
	for _, d := range object.Diff(steady.Objects(), again.Objects(), object.ByPlace) {
		l.noise.random.Add(d)
	}
	return again
}

var hexDigits = regexp.MustCompile(`[0-9a-f]{6}`)

func mayBeSum(d object.Difference) bool {
	after, _ := d.After.(string)
	return d.Noise == 0 && hexDigits.MatchString(after)
}

// findSums notes the checksums of all values, whatever they look like. Such a field
// changes with a key that nothing reads, and does not grow by that key.
func (l *Lab) findSums() {
	const unread = "helmvet-unread-key"
	if l.noise.sums != nil || !l.Renderer.Chart.Usage().ReadsAll() {
		return
	}
	l.noise.sums = object.Fields{}
	other := l.Run(l.Base.Supplying(lint.Path{}.Key(unread), unread))
	for _, d := range object.Diff(l.Output.Objects(), other.Objects(), object.ByPlace) {
		before, _ := d.Before.(string)
		if after, _ := d.After.(string); mayBeSum(d) && len(after)-len(before) < len(unread) {
			l.noise.sums.Add(d)
		}
	}
}
