package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// Pieces tells which part of the chart prints each part of some templates'
// output in a result. The pieces of a template always add up to that output.
//
// It takes a render with marks, which can change what a template does. So marks
// go into the defines too only where that keeps more lines as they were.
func (r *Renderer) Pieces(result *Result, names []string) map[string][]templates.Piece {
	pieces, misses := map[string][]templates.Piece{}, map[string]int{}
	for _, withDefines := range []bool{true, false} {
		if len(names) == 0 {
			break
		}
		marker, files := r.renderMarked(result.overrides, names, withDefines)
		for _, name := range names {
			top := templates.Piece{Site: templates.Site{File: r.Chart.Templates.File(name), Line: 1}, IsAction: true}
			aligned, missed := align(marker.Lines(files[name]), result.Files[name], top)
			if fewest, tried := misses[name]; !tried || missed < fewest {
				pieces[name], misses[name] = aligned, missed
			}
		}
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return misses[name] == 0 })
	}
	return pieces
}

func (r *Renderer) renderMarked(
	overrides map[string]any, names []string, withDefines bool,
) (*templates.Marker, map[string]string) {
	marker, defined := &templates.Marker{}, r.Chart.Templates.Defined()
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		for _, tree := range defined[name] {
			isDefine := tree.File.Path != name
			if slices.Contains(names, name) || withDefines && isDefine && tree.PrintsLines() {
				marker.Mark(tree)
			}
		}
	}
	// The first try runs all templates, since one may change the values for another.
	scope := Scope{IsQuick: true}
	for _, name := range names {
		if !withDefines {
			scope.Only = append(scope.Only, r.Chart.Templates.Needs(name)...)
		}
	}
	instance, final, err := r.coalesce(overrides, scope)
	if err != nil {
		return marker, nil
	}
	// With a failure there are none, so all lines are missed.
	files, _ := r.execute(instance, final, overrides, scope, marker.Edits)
	return marker, files
}

// align lays the lines of a marked render over the real output, and counts
// those that differ. Such a line goes to its last action, or else to top.
func align(marked [][]templates.Piece, output string, top templates.Piece) (pieces []templates.Piece, missed int) {
	lines := slices.Collect(strings.Lines(output))
	if len(lines) != len(marked) {
		top.Text = output
		return []templates.Piece{top}, len(lines)
	}
	for i, line := range lines {
		own := marked[i]
		if templates.TextOf(own) != line {
			missed++
			whole := own[len(own)-1]
			whole.Text, whole.IsAction = line, true
			own = []templates.Piece{whole}
		}
		pieces = append(pieces, own...)
	}
	return joinContinued(pieces), missed
}

// joinContinued makes one piece of the lines that one run of an action prints.
func joinContinued(pieces []templates.Piece) (joined []templates.Piece) {
	for start, end := 0, 1; start < len(pieces); start, end = end, end+1 {
		first := pieces[start]
		// Each line starts with what is left of the piece before it, even if that is nothing.
		for end < len(pieces) && pieces[end].File == first.File && pieces[end].Start == first.Start &&
			strings.HasSuffix(pieces[end-1].Text, "\n") {
			end++
		}
		first.Text = templates.TextOf(pieces[start:end])
		joined = append(joined, first)
	}
	return joined
}
