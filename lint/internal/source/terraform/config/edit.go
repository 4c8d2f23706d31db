package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A Change is edits that make sense only together. The zero Change has none.
type Change struct {
	edits      []text.Edit
	impossible bool
}

// Impossible is the change that cannot be spelt.
var Impossible = Change{impossible: true}

// Edit makes a text say something else, in whatever syntax it is written.
func Edit(t text.Text, wanted string) Change {
	if t.String() == wanted {
		return Change{}
	}
	edits, ok := t.Edit(t.All(), wanted)
	return Change{edits, !ok}
}

// And returns both changes as one.
func (c Change) And(other Change) Change {
	return Change{slices.Concat(c.edits, other.edits), c.impossible || other.impossible}
}

// SharedIf marks the edits as shared, under a condition.
func (c Change) SharedIf(isShared bool) Change {
	if isShared {
		c.edits = text.AsShared(c.edits)
	}
	return c
}

// Edits returns the edits. It reports false if one could not be spelt.
func (c Change) Edits() ([]text.Edit, bool) {
	if c.impossible {
		return nil, false
	}
	return c.edits, true
}

// Fix returns the fix that the change makes, or none if it cannot be spelt.
func (c Change) Fix(title string, safe bool) []problem.Fix {
	if c.impossible {
		return nil
	}
	return []problem.Fix{{Title: title, Safe: safe, Edits: c.edits}}
}

// Replace writes HCL in place of a part.
func (p Part) Replace(with string) Change {
	if p.Source.Dialect != Native || strings.Contains(with, text.StandIn) {
		return Impossible
	}
	edits, ok := p.Source.Text.Edit(p.Range, with)
	return Change{edits, !ok}
}

// Rewrite writes a Helm value in place of a literal. Outside the native syntax it writes JSON, which is YAML too.
func (e Expr) Rewrite(value any) Change {
	encoded, err := json.Marshal(value)
	switch spelt := string(encoded); {
	case err != nil, e.Source.Dialect != Data && !e.IsPlain():
		return Impossible
	case e.Source.Dialect == Native:
		return e.Replace(Spell(value))
	case e.Source.Dialect == Data:
		return Edit(e.Text(), spelt)
	default:
		return Edit(e.Text(), EscapeTemplate(spelt))
	}
}

func (s *Source) insert(at int, code string) Change { return s.between(at, at).Replace(code) }

// Wrap writes HCL around a part.
func (p Part) Wrap(before, after string) Change {
	return p.Source.insert(p.Start, before).And(p.Source.insert(p.End, after))
}

// Remove deletes a part with the comma after it, and the lines that it has to itself.
func (p Part) Remove() Change {
	s := p.Source.Text.String()
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(s[p.End:], " \t"), ","), " \t\r")
	if margin, alone := p.margin(); alone && strings.HasPrefix(rest, "\n") {
		p.Start, rest = p.Start-len(margin), rest[1:]
	}
	return p.Source.between(p.Start, len(s)-len(rest)).Replace("")
}

// Add writes one more attribute after the last one, in its layout. The body may be nil.
func (b *Body) Add(name, value string) Change {
	if b == nil || len(b.Attributes) == 0 {
		return Impossible
	}
	last, s := b.Attributes[len(b.Attributes)-1], b.Source.Text.String()
	if last.Key.Source != b.Source { // It is in an override file.
		return Impossible
	}
	margin, ownLine := last.Key.margin()
	rest, _, _ := strings.Cut(s[last.Value.End:], "\n")
	end := last.Value.End + len(strings.TrimSuffix(rest, "\r"))
	if !ownLine || end >= b.End {
		return b.Source.insert(last.Value.End, ", "+Key(name)+" = "+value)
	}
	width := max(strings.IndexAny(s[last.Key.End:], "=:")+len(last.Key.String())-1, 0)
	if strings.HasPrefix(rest, ",") {
		value += ","
	}
	return b.Source.insert(end, fmt.Sprintf("%s%s%-*s = %s", yamlpos.LineEnd(s), margin, width, Key(name), value))
}

// Append adds an item to the end of a list.
func (e Expr) Append(item string) Change {
	items := e.List()
	// The marker at the end of a heredoc needs its line to itself.
	if len(items) == 0 || strings.HasPrefix(items[len(items)-1].String(), "<<") {
		return e.Wrap("concat(", ", ["+item+"])")
	}
	return e.Source.insert(items[len(items)-1].End, ", "+item)
}

// MakeObject turns a block into an attribute that holds an object.
func MakeObject(block *Block) Change {
	if block.Type == "dynamic" {
		return Impossible
	}
	change := block.Source.insert(block.Header.End, " =")
	for _, nested := range block.Blocks {
		change = change.And(MakeObject(nested))
	}
	return change
}

// MakeList turns neighbouring blocks into an attribute that holds a list of objects.
func MakeList(name string, blocks []*Block) Change {
	source, end := blocks[0].Source, blocks[0].Header.Start
	change := source.insert(end, name+" = [")
	for i, block := range blocks {
		// Any other argument between two of them has one of these signs.
		if block.Type == "dynamic" || strings.ContainsAny(source.between(end, block.Header.Start).String(), "={") {
			return Impossible
		}
		if i > 0 {
			change = change.And(source.insert(end, ","))
		}
		change, end = change.And(source.between(block.Header.Start, block.Start).Replace("")), block.End
	}
	return change.And(source.insert(end, "]"))
}

// HasComment reports whether a part holds a comment, which a rewrite would lose.
func (p Part) HasComment() bool {
	tokens, _ := hclsyntax.LexExpression([]byte(p.String()), "", hcl.InitialPos) // It has been parsed before.
	return slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenComment })
}

// IsPlain reports whether e can be written anew without losing a reference or a comment.
func (e Expr) IsPlain() bool { return len(e.Syntax.Variables()) == 0 && !e.HasComment() }

// Holds reports whether a place lies within p.
func (p Part) Holds(place text.Place) bool { return p.Place().Contains(place.Span) }

// IsBlock reports whether b is the body of a block in the native syntax.
func (b *Body) IsBlock() bool { return b.Header.Source != nil && b.Source.Dialect == Native }

// Whole returns an object, or a block with its header.
func (b *Body) Whole() Part {
	if b.IsBlock() {
		return b.Source.between(b.Header.Start, b.End)
	}
	return b.Part
}

// Whole returns the attribute from its name to the end of its value.
func (a *Attribute) Whole() Part { return a.Key.Source.between(a.Key.Start, a.Value.End) }

func (s *Source) between(start, end int) Part { return Part{s, text.Range{Start: start, End: end}} }

// margin returns the indentation of p's first line, and whether p follows it at once.
func (p Part) margin() (string, bool) {
	before := p.Source.Text.String()[:p.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}
