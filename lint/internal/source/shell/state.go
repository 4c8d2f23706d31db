package shell

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A state is what is known at one point of a script, whichever way led there.
type state struct {
	// variables lacks those that are unknown. The arguments are the array "@".
	variables map[string]variable
	// dir is an absolute path, or a stand-in.
	dir string
	// dirStack holds the folders that popd goes back to.
	dirStack []string
	// ended says that no way leads here.
	ended bool
}

// A variable is the items of an array, or the one value of any other. An item
// that is only a stand-in may be any number of items.
type variable []text.Text

func (s *state) clone() *state {
	return &state{variables: maps.Clone(s.variables), dir: s.dir, dirStack: slices.Clone(s.dirStack), ended: s.ended}
}

// join returns what holds whichever of the two states was reached. It may
// reuse either.
func (s *state) join(other *state) *state {
	if s.ended {
		return other
	}
	if other.ended {
		return s
	}
	for name, own := range s.variables {
		theirs, known := other.variables[name]
		if shared, found := own.shared(theirs); known && found {
			s.variables[name] = shared
		} else {
			delete(s.variables, name)
		}
	}
	if s.dir != other.dir {
		s.dir = text.StandIn
	}
	if !slices.Equal(s.dirStack, other.dirStack) {
		s.dirStack = nil
	}
	return s
}

// shared returns what two values of a variable have in common. Scripts often
// add flags to a list under a condition, and the flags before those still count.
func (v variable) shared(other variable) (variable, bool) {
	same := 0
	for same < min(len(v), len(other)) && v[same].String() == other[same].String() {
		same++
	}
	switch {
	case same == len(v) && same == len(other):
		return v, true
	case same > 0:
		return append(slices.Clip(v[:same]), unknown()), true
	case len(v) != 1 || len(other) != 1:
		return nil, false
	}
	short, long := v[0], other[0]
	if len(long.String()) < len(short.String()) {
		short, long = long, short
	}
	known := strings.TrimRight(strings.TrimSuffix(short.String(), " "+text.StandIn), " ")
	return variable{text.Concat(short.Slice(0, len(known)), text.Plain(" "+text.StandIn))},
		strings.HasPrefix(known, "-") && strings.HasPrefix(long.String(), known+" ")
}

// resolve returns the absolute form of a path, or a stand-in.
func (s *state) resolve(path string) string {
	switch {
	case strings.Contains(path, text.StandIn):
		return text.StandIn
	case filepath.IsAbs(path) || strings.HasPrefix(path, "/"):
		return filepath.ToSlash(filepath.Clean(path))
	case s.dir == text.StandIn:
		return text.StandIn
	}
	return filepath.ToSlash(filepath.Join(s.dir, path))
}
