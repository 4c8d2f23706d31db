package eval

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// ofString is a function whose first argument has to be a known string.
func ofString(f func(c *call, s *Value) *Value) func(*call) *Value {
	return func(c *call) *Value {
		if s := c.text(0); s.IsKnown() {
			return f(c, s)
		}
		return unknown(c.at)
	}
}

// mapped is a function from one string to a new one.
func mapped(f func(string) string) func(*call) *Value {
	return ofString(func(c *call, s *Value) *Value {
		c.run.spend(s.size, c.at)
		return c.computed(cty.StringVal(f(s.cty.AsString())))
	})
}

func predicate(f func(a, b string) bool) func(*call) *Value {
	return func(c *call) *Value {
		if a, b := c.text(0), c.text(1); a.IsKnown() && b.IsKnown() {
			return scalar(cty.BoolVal(f(a.cty.AsString(), b.cty.AsString())), c.at)
		}
		return unknown(c.at)
	}
}

// trimmed is a function that strips white space from the ends of a string.
func trimmed(f func(string) string) func(*call) *Value {
	return func(c *call) *Value {
		t := c.text(0).Text()
		kept := f(t.String())
		start := strings.Index(t.String(), kept)
		return c.reworded(t.Slice(start, start+len(kept)))
	}
}

func base64Decode(c *call, v *Value) *Value {
	decoded, err := base64.StdEncoding.DecodeString(v.String())
	if err != nil || !utf8.Valid(decoded) {
		return c.refuse(err)
	}
	return c.computed(cty.StringVal(string(decoded)))
}

func join(c *call) *Value {
	separator := c.text(0).Text()
	if separator.String() == "" {
		separator = text.Text{} // It would only lend its place to the first item.
	}
	var texts []text.Text
	for _, list := range c.args[1:] {
		switch {
		case !list.IsKnown():
			return c.joinedUnknown(separator)
		case !c.run.spend(len(list.items), c.at):
			return unknown(c.at)
		case !list.IsList():
			return c.refuse(nil)
		}
		for _, item := range list.Items() {
			if item.IsNull() || item.IsCollection() {
				return c.refuse(nil)
			}
			texts = append(texts, separator, text.Seam(), item.Text(), text.Seam())
		}
	}
	if len(texts) == 0 {
		return scalar(cty.StringVal(""), c.at)
	}
	return c.reworded(texts[1:]...)
}

func indent(c *call) *Value {
	spaces, isKnown := c.args[0].integer()
	if !isKnown || spaces < 0 || !c.run.spend(spaces/bytesPerStep, c.at) {
		return unknown(c.at)
	}
	t := c.text(1).Text()
	var texts []text.Text
	margin, at := text.Plain(strings.Repeat(" ", spaces)), 0
	for line := range strings.SplitAfterSeq(t.String(), "\n") {
		texts, at = append(texts, margin, t.Slice(at, at+len(line))), at+len(line)
	}
	return c.reworded(texts[1:]...)
}

func replace(c *call) *Value {
	subject, search, with := c.text(0), c.text(1), c.text(2)
	pattern, t := search.String(), subject.Text()
	isRegexp := len(pattern) > 1 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/")
	if isRegexp {
		pattern = pattern[1 : len(pattern)-1]
	} else {
		pattern = regexp.QuoteMeta(pattern)
	}
	compiled, err := regexp.Compile(pattern)
	switch {
	case !search.IsKnown():
		return unknown(c.at)
	case err != nil:
		return c.refuse(err)
	case t.IsUnknown() && (isRegexp || compiled.MatchString(text.StandIn)), isRegexp && !with.IsKnown():
		return unknown(c.at)
	}
	matches := len(compiled.FindAllStringIndex(t.String(), maxValueSize+1))
	switch {
	case !c.run.spend(matches*with.size+strings.Count(with.String(), "$")*subject.size, c.at):
		return unknown(c.at)
	case isRegexp:
		return c.computed(cty.StringVal(compiled.ReplaceAllString(t.String(), with.String())))
	case pattern == ",":
		t = text.Forget(t, c.at) // Whatever is unknown has no bare comma now.
	}
	// Editing the replacement would change every match.
	replacement := func(match text.Range) text.Text { return text.Computed(with.String(), t.Locate(match)) }
	return c.reworded(t.Replace(compiled, replacement))
}

var (
	formatVerb   = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)
	formatNumber = regexp.MustCompile(`[0-9]+`)
)

// formatted is format or formatlist, whose widths can ask for any amount of memory.
func formatted(f function.Function) func(*call) *Value {
	return func(c *call) *Value {
		verbs := strings.Join(formatVerb.FindAllString(c.args[0].String(), -1), "")
		for _, number := range formatNumber.FindAllString(verbs, -1) {
			width, _ := strconv.Atoi(number) // Out of range, it is the largest int.
			c.run.spend(min(width/bytesPerStep, maxValueSize+1), c.at)
		}
		return c.computed(c.invoke(f))
	}
}
