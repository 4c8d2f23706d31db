package lint

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Step leads from a map to one of its values, or from a list to an item.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// A Path leads from the top of the values to one value. The empty path is the
// top itself.
type Path []Step

// Key returns the path of the value under key in the map at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index returns the path of item i of the list at p.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// Parent returns p without its last step. The top is its own parent.
func (p Path) Parent() Path { return p[:max(len(p)-1, 0)] }

// Last returns the last step of p, or the zero Step for the top.
func (p Path) Last() Step {
	if len(p) == 0 {
		return Step{}
	}
	return p[len(p)-1]
}

// HasIndex reports whether p leads into a list.
func (p Path) HasIndex() bool {
	return slices.ContainsFunc(p, func(step Step) bool { return step.IsIndex })
}

// WithoutIndexes returns p with 0 for each index, so that it stays the same when other list items go.
func (p Path) WithoutIndexes() Path {
	p = slices.Clone(p)
	for i := range p {
		p[i].Index = 0
	}
	return p
}

// Within reports whether p is outer or lies beneath it.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// Meets reports whether one of two paths lies within the other.
func (p Path) Meets(other Path) bool { return p.Within(other) || other.Within(p) }

// In returns the value that p leads to in values.
func (p Path) In(values any) (any, bool) {
	for _, step := range p {
		var found bool
		switch container := values.(type) {
		case map[string]any:
			values, found = container[step.Key]
			found = found && !step.IsIndex
		case []any:
			if found = step.IsIndex && step.Index >= 0 && step.Index < len(container); found {
				values = container[step.Index]
			}
		}
		if !found {
			return nil, false
		}
	}
	return values, true
}

// Walk yields a value that lies at p, and then all within it. Keys come in order.
func (p Path) Walk(value any) iter.Seq2[Path, any] {
	return func(yield func(Path, any) bool) { p.walk(value, yield) }
}

func (p Path) walk(value any, yield func(Path, any) bool) bool {
	goesOn := yield(p, value)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			goesOn = goesOn && p.Key(key).walk(value[key], yield)
		}
	case []any:
		for i, item := range value {
			goesOn = goesOn && p.Index(i).walk(item, yield)
		}
	}
	return goesOn
}

var keyEscaper = strings.NewReplacer(`\`, `\\`, `.`, `\.`, `,`, `\,`, `=`, `\=`, `[`, `\[`)

// String spells p as --set reads it: extraEnv[1].value, annotations.example\.com/port.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		if step.IsIndex {
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
			continue
		}
		if i > 0 {
			b.WriteByte('.')
		}
		b.WriteString(keyEscaper.Replace(step.Key))
	}
	return b.String()
}
