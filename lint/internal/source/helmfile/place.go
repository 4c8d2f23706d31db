package helmfile

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// join makes one text of a template's output, in which what an action has
// printed is tied to the state value or the file that it came from.
func (r *renderer) join(pieces []gotemplate.Piece, isYAML bool) text.Text {
	parts := make([]text.Text, len(pieces))
	for i, p := range pieces {
		parts[i] = p.Source
	}
	for i, p := range pieces {
		if !p.IsAction {
			continue
		}
		if s, isScalar := r.scalarOf(p); isScalar {
			parts[i] = s.among(parts, pieces, i, isYAML)
		} else if made, isMade := r.reindented(p.Output); isMade {
			parts[i] = made
		} else {
			parts[i] = tieTree(p)
		}
	}
	return text.Concat(parts...).Compact()
}

// reindented ties output to a text that a function has made, if the two differ only in white space.
func (r *renderer) reindented(output string) (text.Text, bool) {
	lines := slices.Collect(text.Range{End: len(output)}.Lines(output))
	for _, made := range slices.Backward(r.made) {
		own := slices.Collect(made.All().Lines(made.String()))
		if slices.EqualFunc(lines, own, func(a, b text.Range) bool { return a.Of(output) == b.Of(made.String()) }) {
			tied := text.Splice{Source: text.Plain(output)}
			for i, line := range lines {
				tied.Replace(line, made.Slice(own[i].Start, own[i].End))
			}
			return tied.Text().Compact(), true
		}
	}
	return text.Text{}, false
}

// tieTree ties the keys and scalars of what toYaml or toJson has printed.
func tieTree(p gotemplate.Piece) text.Text {
	isCollection := func(v *manifest.Value) bool { return v.Shape() == lint.Map || v.Shape() == lint.List }
	if slices.ContainsFunc(p.From, isCollection) {
		// After indent and trim, the first line lacks the margin of the others.
		for _, margin := range []string{"", marginOf(p.Output)} {
			tied := text.Splice{Source: text.Plain(margin + p.Output)}
			documents, broken := manifest.Parse(tied.Source)
			if broken == nil && len(documents) == 1 && isCollection(documents[0]) {
				tie(&tied, documents[0], manifest.Relocate(documents[0].Data(), p.Source.Place(), p.From...), putHere(p))
				return tied.Text().Slice(len(margin), len(margin+p.Output))
			}
		}
	}
	return text.Computed(p.Output, p.Source.Place())
}

// marginOf returns the least indentation among the lines after the first.
func marginOf(s string) string {
	least := len(s)
	for _, line := range strings.Split(strings.TrimSpace(s), "\n")[1:] {
		least = min(least, len(line)-len(strings.TrimLeft(line, " ")))
	}
	return strings.Repeat(" ", least)
}

// tie gives each key and scalar that is printed the place that it has in the same data.
func tie(tied *text.Splice, printed, located *manifest.Value, use text.Stop) {
	for _, field := range printed.Fields() {
		own := located.Field(field.Key.String())
		tie(tied, field.Key, own.Key, use)
		tie(tied, field.Value, own.Value, use)
	}
	for i, item := range printed.Items() {
		tie(tied, item, located.Items()[i], use)
	}
	if node := printed.Written(); len(node.Entries)+len(node.Items) == 0 && node.Start >= tied.Done {
		tied.Replace(node.Range, located.Spelt(node.Raw().String()).Via(use))
	}
}

func putHere(p gotemplate.Piece) text.Stop {
	return text.Stop{Span: p.Source.Place().Span, Message: "the template puts it here"}
}
