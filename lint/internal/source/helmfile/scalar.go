package helmfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A scalar is a state value that an action prints.
type scalar struct {
	gotemplate.Piece
	value *manifest.Value
	// printed is the value as a template prints it, and isQuoted says that the output has quotes around that.
	printed  string
	isQuoted bool
	// quotes are those two, if they are the template's own text.
	quotes []text.Text
	// isWhole says that the output is all of a scalar, and not a part of a longer one.
	isWhole bool
}

func (r *renderer) scalarOf(p gotemplate.Piece) (*scalar, bool) {
	bare := strings.TrimSpace(p.Output)
	unquoted, err := strconv.Unquote(bare)
	if err != nil || bare[0] != '"' {
		unquoted = strings.Trim(bare, "'")
	}
	for _, v := range p.From {
		printed := fmt.Sprint(r.state.typed(v))
		if v.Shape().IsScalar() && v.Place().File != nil && (printed == bare || printed == unquoted) {
			return &scalar{Piece: p, value: v, printed: printed, isQuoted: printed != bare}, true
		}
	}
	return nil, false
}

var (
	beforeScalar = regexp.MustCompile(`(^|[:\-\n]\s|[\[,{])\s*$`)
	afterScalar  = regexp.MustCompile(`^([ \t]*($|[\r\n,\]}:])|[ \t]+#)`)
)

// among returns the located output of piece i. It takes the quotes around it from its neighbours among parts.
func (s *scalar) among(parts []text.Text, pieces []gotemplate.Piece, i int, isYAML bool) text.Text {
	if !isYAML {
		s.isWhole, s.isQuoted = len(pieces) == 1, true
		return s.text(s.editString)
	}
	var before, after string
	if i > 0 {
		before = parts[i-1].String()
	}
	if i+1 < len(pieces) {
		after = pieces[i+1].Output
	}
	isBounded := func(before, after string) bool {
		return beforeScalar.MatchString(before[strings.LastIndexByte(strings.TrimRight(before, " \n"), '\n')+1:]) &&
			afterScalar.MatchString(after)
	}
	s.isWhole = isBounded(before, after)
	if s.isWhole || after == "" || pieces[i+1].IsAction || i == 0 || pieces[i-1].IsAction {
		return s.text(s.edit)
	}
	quote, end := after[:1], len(before)-1
	if strings.ContainsAny(quote, `"'`) && strings.HasSuffix(before, quote) && isBounded(before[:end], after[1:]) {
		s.quotes = []text.Text{parts[i-1].Slice(end, end+1), parts[i+1].Slice(0, 1)}
		parts[i-1], parts[i+1] = parts[i-1].Slice(0, end), parts[i+1].Slice(1, len(after))
		s.Output, s.isWhole, s.isQuoted = quote+s.Output+quote, true, true
	}
	return s.text(s.edit)
}

func (s *scalar) text(edit func(wanted string) ([]text.Edit, bool)) text.Text {
	use, at := putHere(s.Piece), s.value.Place()
	if at.Trail = append(slices.Clip(at.Trail), use); s.changesType() {
		at = text.Place{Span: use.Span, Trail: []text.Stop{{Span: at.Span, Message: "the state value is set here"}}}
	}
	return text.Respelt(text.Computed(s.Output, at), func(wanted string) ([]text.Edit, bool) {
		edits, ok := edit(wanted)
		// A hook or a selector may read a state value too.
		if slices.ContainsFunc(edits, func(e text.Edit) bool { return s.value.Place().Contains(e.Span) }) {
			edits = text.AsShared(edits)
		}
		return edits, ok
	})
}

// changesType reports whether the state value is as its author wrote it, and
// the template makes something else of it, with quotes or for want of them.
func (s *scalar) changesType() bool {
	switch {
	case !s.isWhole:
		return false
	case s.value.Shape() != lint.String:
		return s.isQuoted && s.printed == s.value.String()
	}
	return !s.isQuoted && manifest.Read(s.Output).Data() != s.value.Data()
}

// editString changes the state value so that the action prints a text.
func (s *scalar) editString(wanted string) ([]text.Edit, bool) {
	return s.value.Replace(yamlpos.Quote(wanted))
}

// edit changes the state value, the quotes in the template, or both, so that the output is some YAML.
func (s *scalar) edit(wanted string) ([]text.Edit, bool) {
	if !s.isWhole {
		return s.editString(wanted)
	}
	value, source := manifest.Read(wanted), s.Source.String()
	if value == nil || strings.Contains(strings.TrimSpace(wanted), "\n") {
		return nil, false
	}
	var edits []text.Edit
	isSpelt := true
	add := func(more []text.Edit, ok bool) { edits, isSpelt = append(edits, more...), isSpelt && ok }
	if !value.Shape().IsScalar() || value.String() != s.printed {
		add(s.value.Replace(strings.TrimSpace(wanted)))
	}
	switch isString := value.Shape() == lint.String; {
	case isString && !s.isQuoted && yamlpos.Quote(value.String()) != value.String():
		end := actionEnd.FindStringIndex(source)[0]
		add(s.Source.Edit(text.Range{Start: end, End: end}, " | quote"))
	case !isString && s.quotes != nil:
		add(s.quotes[0].Edit(s.quotes[0].All(), ""))
		add(s.quotes[1].Edit(s.quotes[1].All(), ""))
	case !isString && s.isQuoted && quoteCall.MatchString(source):
		call := quoteCall.FindStringIndex(source)
		add(s.Source.Edit(text.Range{Start: call[0], End: call[1]}, ""))
	}
	return edits, isSpelt && len(edits) > 0
}

var (
	actionEnd = regexp.MustCompile(`\s*(-?\}\})?$`)
	quoteCall = regexp.MustCompile(`\s*\|\s*s?quote\b|\bs?quote\s+`)
)
