package helmfile

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm"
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
	for _, made := range slices.Backward(r.made) {
		if !slices.Equal(strings.Fields(made.String()), strings.Fields(output)) {
			continue
		}
		tied, done := text.Splice{Source: text.Plain(output)}, 0
		for line := range tied.Source.All().Lines(output) {
			skipped := strings.Index(made.String()[done:], line.Of(output))
			if skipped < 0 {
				return text.Text{}, false
			}
			start := done + skipped
			done = start + len(line.Of(output))
			tied.Replace(line, made.Slice(start, done))
		}
		return tied.Text().Compact(), true
	}
	return text.Text{}, false
}

// A tree ties the keys and scalars of what toYaml or toJson has printed.
type tree struct {
	gotemplate.Piece
	tied text.Splice
}

func tieTree(p gotemplate.Piece) text.Text {
	isCollection := func(v *manifest.Value) bool { return v.Shape() == lint.Map || v.Shape() == lint.List }
	if slices.ContainsFunc(p.From, isCollection) {
		// After indent and trim, the first line lacks the margin of the others.
		for _, margin := range []string{"", marginOf(p.Output)} {
			t := &tree{p, text.Splice{Source: text.Plain(margin + p.Output)}}
			documents, err := yamlpos.Parse(t.tied.Source)
			if err == nil && len(documents) == 1 && documents[0].Kind != yamlpos.Scalar {
				t.tie(documents[0], p.From)
				return t.tied.Text().Slice(len(margin), len(margin+p.Output))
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

func (t *tree) tie(node *yamlpos.Node, candidates []*manifest.Value) {
	for _, entry := range node.Entries {
		var keys, inner []*manifest.Value
		for _, candidate := range candidates {
			if field := candidate.Field(entry.Key.Value); field.Key != nil {
				keys, inner = append(keys, field.Key), append(inner, field.Value)
			}
		}
		if t.tie(entry.Key, keys); inner == nil {
			inner = t.From // The template has put them under a key of its own.
		}
		t.tie(entry.Value, inner)
	}
	for i, item := range node.Items {
		var inner []*manifest.Value
		for _, candidate := range candidates {
			if i < len(candidate.Items()) {
				inner = append(inner, candidate.Items()[i])
			}
		}
		t.tie(item, inner)
	}
	if len(node.Entries)+len(node.Items) == 0 && node.Start >= t.tied.Done {
		t.tieLeaf(node, candidates)
	}
}

func (t *tree) tieLeaf(node *yamlpos.Node, candidates []*manifest.Value) {
	spelt := node.Of(t.tied.Source.String())
	part := text.Computed(spelt, t.Source.Place())
	printed := manifest.Read(spelt)
	for _, v := range candidates {
		isSameString := v.Shape() == lint.String && v.String() == node.Value
		if printed != nil && (isSameString || helm.Equal(v.Data(), printed.Data())) {
			part = v.Spelt(spelt).Via(putHere(t.Piece))
			break
		}
	}
	t.tied.Replace(node.Range, part)
}

func putHere(p gotemplate.Piece) text.Stop {
	return text.Stop{Span: p.Source.Place().Span, Message: "the template puts it here"}
}
