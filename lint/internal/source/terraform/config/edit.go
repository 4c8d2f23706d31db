package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A Change collects edits that make sense only together. The zero Change is empty.
type Change struct {
	edits      []text.Edit
	impossible bool
}

// Edits returns the edits. It reports false if one could not be spelt.
func (c *Change) Edits() ([]text.Edit, bool) {
	if c.impossible {
		return nil, false
	}
	return c.edits, true
}

// Fix returns the fix that a change makes, or none if it cannot be spelt.
func Fix(title string, safe bool, spell func(*Change)) []problem.Fix {
	var change Change
	if spell(&change); change.impossible {
		return nil
	}
	return []problem.Fix{{Title: title, Safe: safe, Edits: change.edits}}
}

// Include adds edits that were spelt elsewhere.
func (c *Change) Include(edits []text.Edit, ok bool) {
	c.edits, c.impossible = append(c.edits, edits...), c.impossible || !ok
}

// Sharing adds the edits that spell makes, marked as shared if they are.
func (c *Change) Sharing(isShared bool, spell func(*Change)) {
	first := len(c.edits)
	if spell(c); isShared {
		c.edits = append(c.edits[:first], text.AsShared(c.edits[first:])...)
	}
}

// Refuse marks the change as one that cannot be spelt.
func (c *Change) Refuse() { c.impossible = true }

// Replace writes HCL in place of a part.
func (c *Change) Replace(p Part, with string) {
	if p.Source.Dialect != Native || strings.Contains(with, text.StandIn) {
		c.Refuse()
		return
	}
	c.Include(p.Source.Text.Edit(p.Range, with))
}

// Wrap writes HCL around a part.
func (c *Change) Wrap(before string, p Part, after string) {
	c.Replace(p.between(p.Start, p.Start), before)
	c.Replace(p.between(p.End, p.End), after)
}

// Remove deletes a part with the comma after it, and the lines that it has to itself.
func (c *Change) Remove(p Part) {
	s := p.Source.Text.String()
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(s[p.End:], " \t"), ","), " \t\r")
	if margin, alone := p.margin(); alone && strings.HasPrefix(rest, "\n") {
		p.Start, rest = p.Start-len(margin), rest[1:]
	}
	c.Replace(p.between(p.Start, len(s)-len(rest)), "")
}

// Add writes one more attribute at the end of a body, in the body's layout.
func (c *Change) Add(body *Body, name, value string) {
	if body == nil || len(body.Attributes) == 0 {
		c.Refuse()
		return
	}
	last := body.Attributes[len(body.Attributes)-1]
	s := body.Source.Text.String()
	margin, ownLine := last.Key.margin()
	rest, _, _ := strings.Cut(s[last.Value.End:], "\n")
	end := last.Value.End + len(strings.TrimSuffix(rest, "\r"))
	switch {
	case last.Key.Source != body.Source:
		c.Refuse()
	case !ownLine || end >= body.End:
		c.Replace(body.between(last.Value.End, last.Value.End), ", "+Key(name)+" = "+value)
	default:
		width := max(strings.IndexAny(s[last.Key.End:], "=:")+len(last.Key.String())-1, 0)
		if strings.HasPrefix(rest, ",") {
			value += ","
		}
		c.Replace(body.between(end, end), fmt.Sprintf("%s%s%-*s = %s", yamlpos.LineEnd(s), margin, width, Key(name), value))
	}
}

// InsertBefore writes a line of HCL above the one that a part starts.
func (c *Change) InsertBefore(p Part, line string) {
	c.Replace(p.between(p.Start, p.Start), line+p.newLine())
}

// Append adds an item to the end of a list.
func (c *Change) Append(list Expr, item string) {
	items := list.List()
	// The marker at the end of a heredoc needs its line to itself.
	if len(items) == 0 || strings.HasPrefix(items[len(items)-1].String(), "<<") {
		c.Wrap("concat(", list.Part, ", ["+item+"])")
		return
	}
	last, separator := items[len(items)-1], " "
	if _, ownLine := last.margin(); ownLine {
		separator = last.newLine()
	}
	c.Replace(last.between(last.End, last.End), ","+separator+item)
}

// A Member is an attribute to write. Its value is HCL.
type Member struct{ Name, Value string }

// Rewrite replaces an entry, be it a block or an object, with several in the same layout. The
// new blocks are of blockType.
func (c *Change) Rewrite(body *Body, blockType string, bodies [][]Member) {
	whole := body.Whole()
	if len(bodies) == 0 {
		c.Remove(whole)
		return
	}
	eol := whole.newLine()
	open, between, end, width := "{ ", ", ", " }", 0
	if body.IsBlock() || strings.Contains(body.String(), "\n") {
		open, between, end, width = "{"+eol+"  ", eol+"  ", eol+"}", len("value")
	}
	spelt := make([]string, len(bodies))
	for i, members := range bodies {
		var lines []string
		for _, member := range members {
			lines = append(lines, fmt.Sprintf("%-*s = %s", width, member.Name, member.Value))
		}
		spelt[i] = open + strings.Join(lines, between) + end
	}
	if body.IsBlock() {
		c.Replace(whole, blockType+" "+strings.Join(spelt, strings.TrimRight(eol, " \t")+eol+blockType+" "))
	} else {
		c.Replace(whole, strings.Join(spelt, ","+eol))
	}
}

// MakeObject turns a block into an attribute that holds an object.
func (c *Change) MakeObject(block *Block) {
	if block.Type == "dynamic" {
		c.Refuse()
	}
	c.Replace(block.between(block.Header.End, block.Header.End), " =")
	for _, nested := range block.Blocks {
		c.MakeObject(nested)
	}
}

// MakeList turns neighbouring blocks into an attribute that holds a list of objects.
func (c *Change) MakeList(name string, blocks []*Block) {
	first, last := blocks[0].Whole(), blocks[len(blocks)-1].Whole()
	eol := first.newLine()
	c.Replace(first.between(first.Start, first.Start), name+" = ["+eol+"  ")
	at := first.Start
	for _, block := range blocks {
		if block.Type == "dynamic" || block.Source != first.Source || strings.Contains(block.String(), "<<") ||
			!onlyComments(first.between(at, block.Header.Start).String()) {
			c.Refuse()
			return
		}
		c.indent(first.between(at, block.Header.Start))
		c.Replace(first.between(block.Header.Start, block.Start), "")
		c.indent(block.Part)
		if at = block.End; at < last.End {
			c.Replace(first.between(at, at), ",")
		}
	}
	c.Replace(last.between(last.End, last.End), ","+eol+"]")
}

// indent moves the lines that start within p to the right.
func (c *Change) indent(p Part) {
	s := p.Source.Text.String()
	for at := p.Start + 1; at <= p.End; at++ {
		if s[at-1] == '\n' && s[at] != '\n' && s[at] != '\r' {
			c.Replace(p.between(at, at), "  ")
		}
	}
}

func onlyComments(s string) bool {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.HasPrefix(line, "//") {
			return false
		}
	}
	return true
}

// HasComment reports whether a part holds a comment, which a rewrite would lose.
func (p Part) HasComment() bool {
	tokens, _ := hclsyntax.LexExpression([]byte(p.String()), "", hcl.InitialPos) // It has been parsed before.
	return slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenComment })
}

// Holds reports whether a place lies within p.
func (p Part) Holds(place text.Place) bool { return p.Place().Contains(place.Span) }

// IsBlock reports whether b is the body of a block in the native syntax.
func (b *Body) IsBlock() bool { return b.Header.Source != nil && b.Source.Dialect == Native }

// Whole returns an object, or a block with its header.
func (b *Body) Whole() Part {
	if b.IsBlock() {
		return b.between(b.Header.Start, b.End)
	}
	return b.Part
}

// Whole returns the attribute from its name to the end of its value.
func (a *Attribute) Whole() Part { return a.Key.between(a.Key.Start, a.Value.End) }

func (p Part) between(start, end int) Part { return Part{p.Source, text.Range{Start: start, End: end}} }

// margin returns the indentation of p's first line, and whether p follows it at once.
func (p Part) margin() (string, bool) {
	before := p.Source.Text.String()[:p.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

// newLine returns what starts a line that is indented like p.
func (p Part) newLine() string {
	margin, _ := p.margin()
	return yamlpos.LineEnd(p.Source.Text.String()) + margin
}
