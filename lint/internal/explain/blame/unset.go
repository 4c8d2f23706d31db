package blame

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// This file suggests the paths at which a value may be missing.

const (
	// maxSupplied bounds the paths that are tried for one failure.
	maxSupplied = 16
	// nearLines is how far before a failing line a value may be printed. A parser gives up late.
	nearLines = 3
)

// unset returns the values that the user has not given and that the failing
// lines use, nearest first.
func (t *trial) unset() []lint.Path {
	sites := t.failingSites()
	return t.likeliest(t.least, func(read usage.Read) (nearness int) {
		_, isGiven := read.Path.In(t.merged.Values)
		isUnset := read.IsEmpty() || !isGiven && lint.ShapeOf(read.Value) == lint.String
		if !isUnset || read.Path.HasIndex() {
			return 0
		}
		// A line that is left out for want of a value is near to nothing.
		isBeside := func(o *lint.Override) bool {
			return len(o.Path) > 1 && slices.Equal(o.Path.Parent(), read.Path.Parent())
		}
		if t.failure.Stage == lint.Validation && read.IsEmpty() && slices.ContainsFunc(t.suspects, isBeside) {
			nearness = 1
		}
		for _, site := range sites {
			for _, own := range read.Sites {
				if own.File == site.File && own.Line <= site.Line {
					nearness = max(nearness, nearLines+1-(site.Line-own.Line))
				}
			}
		}
		return nearness
	})
}

// failingSites returns the template lines that fail, or that print the line which does.
func (t *trial) failingSites() (sites []templates.Site) {
	for _, frame := range t.frames {
		sites = append(sites, t.siteOf(frame))
	}
	if seen := t.evidence.Find(t.failure); seen != nil && seen.Document != nil {
		// A value may stand below its key, and a parser may give up on the next line.
		for line := max(seen.Line()-1, 1); line <= seen.Line()+1; line++ {
			t.Renderer.Locate(t.least.Values(), t.scope, seen.Template, t.evidence.Files[seen.Template], line,
				func(site templates.Site) bool {
					sites = append(sites, site)
					return false
				})
		}
	}
	// A helper that prints a word may use values on any of its lines.
	for _, site := range sites {
		sites = append(sites, t.Renderer.Chart.Templates.LinesOf(site.Calls)...)
	}
	return sites
}

// fieldChain matches an expression such as .url, $item.tls.name or .Values.db.host.
var fieldChain = regexp.MustCompile(`^(?:\$\w*)?(?:\.\w+)*?(\.Values)?((?:\.[a-z]\w*)+)$`)

// namedByExpression takes the failing expression for a path, from the top or from each suspect list item.
// The parse trees lose track of an item that goes through fromYaml, and know nothing of a file for tpl.
func (t *trial) namedByExpression() (paths []lint.Path) {
	match := fieldChain.FindStringSubmatch(t.failure.Engine.Expression)
	if match == nil {
		return nil
	}
	field, _ := values.ParsePath(match[2][1:])
	isUsersText := func(o *lint.Override) bool { return strings.Contains(fmt.Sprint(o.Value), match[0]) }
	if _, isSet := field.In(t.merged.Values); match[1] != "" && !isSet && !slices.ContainsFunc(t.suspects, isUsersText) {
		return []lint.Path{field}
	}
	for _, o := range t.suspects {
		if t.failure.Absent && o.Path.Last().IsIndex {
			paths = append(paths, slices.Concat(o.Path, field))
		}
	}
	return paths
}

// absences returns the empty values that may be behind the failure, likeliest first.
func (t *trial) absences() []lint.Path {
	return t.likeliest(t.Given, func(read usage.Read) int {
		// Of a list that the user gave, only the items among the suspects count.
		owner := values.Nearest(t.merged.Root, read.Path).Path
		isSuspect := slices.ContainsFunc(t.suspects, func(o *lint.Override) bool { return owner.Within(o.Path) })
		if !read.IsEmpty() || owner.HasIndex() && !isSuspect {
			return 0
		}
		return t.likelihood(read)
	})
}

func (t *trial) likelihood(empty usage.Read) int {
	f, path := t.failure, empty.Path
	isHere := slices.ContainsFunc(t.frames, func(frame helm.Frame) bool {
		return slices.Contains(empty.Sites, t.siteOf(frame))
	})
	isNamed := names(f.Cause+" "+f.Engine.Expression, path.Last().Key)
	isRequired, isGuard := f.Refused && empty.Use&usage.Required != 0, f.Refused && empty.Use&usage.GuardsFail != 0
	switch {
	case isHere && (isNamed || isRequired):
		return 3
	case isHere, isNamed && (isRequired || isGuard):
		return 2
	case isRequired, f.Refused && len(path) > 1 && strings.Contains(f.Cause, path[len(path)-2:].String()):
		return 1
	case isGuard && t.testedByRefusal(path) && !t.asksCluster():
		return 1 // Any other empty switch might only lead around the refusal.
	}
	return 0
}

// likeliest returns the paths that the templates read with a setting, by a score. It leaves out those that score 0.
func (t *trial) likeliest(s experiment.Setting, score func(usage.Read) int) (paths []lint.Path) {
	final, err := t.Renderer.Final(s.Values())
	if err != nil {
		final = helm.CloneMap(t.Renderer.Chart.Defaults)
		helm.Overlay(final, t.merged.Values)
	}
	reads := slices.DeleteFunc(t.Renderer.Chart.Usage().Exact().Reads(final), func(read usage.Read) bool {
		return score(read) == 0
	})
	slices.SortStableFunc(reads, func(a, b usage.Read) int { return score(b) - score(a) })
	for _, read := range reads[:min(len(reads), maxSupplied)] {
		paths = append(paths, read.Path)
	}
	return paths
}
