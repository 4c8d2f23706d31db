package provider

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A version is major, minor and patch. A pre-release counts as its release.
type version [3]int

func (v version) compare(other version) int { return slices.Compare(v[:], other[:]) }

// A bound is one term of a version constraint.
type bound struct {
	operator string
	version
	// given is the number of parts that were written.
	given int
}

var boundSyntax = regexp.MustCompile(`^\s*(=|!=|>=|<=|>|<|~>)?\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:[-+]\S+)?\s*$`)

// parseConstraint leaves out the terms that it cannot read.
func parseConstraint(constraint string) []bound {
	var bounds []bound
	for term := range strings.SplitSeq(constraint, ",") {
		match := boundSyntax.FindStringSubmatch(term)
		if match == nil {
			continue
		}
		b := bound{operator: match[1]}
		for i, part := range match[2:] {
			if n, err := strconv.Atoi(part); err == nil {
				b.version[i], b.given = n, i+1
			}
		}
		bounds = append(bounds, b)
	}
	return bounds
}

func (b bound) admits(v version) bool {
	switch order := v.compare(b.version); b.operator {
	case "!=":
		return order != 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case "~>":
		fixed := max(b.given-1, 1)
		return order >= 0 && slices.Equal(v[:fixed], b.version[:fixed])
	default:
		return order == 0
	}
}

func admit(bounds []bound, v version) bool {
	return !slices.ContainsFunc(bounds, func(b bound) bool { return !b.admits(v) })
}
