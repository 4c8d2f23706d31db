package blame

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

const (
	// maxSupplied bounds the paths that are tried for one failure.
	maxSupplied = 16
	// suppliedWord stands in for a missing string. It is easy to recognise in
	// the failures that it causes itself.
	suppliedWord = "helmvet-x"
)

// lacksValue finds a value whose absence stops a template or the schema. The
// parse trees suggest paths, and supplying one confirms it.
func (t *trial) lacksValue(v *Verdict) bool {
	if t.failure.Violation != nil {
		return t.lacksForSchema(v)
	}
	paths := t.namedByExpression()
	if t.failure.Absent && t.failure.Document == nil {
		paths = append(t.absences(), paths...)
	}
	if t.supplies(v, paths) {
		return true
	}
	// A chart that wants one of a few words refuses every sample too.
	for _, path := range paths {
		if t.failure.Refused && names(t.failure.Cause, path.Last().Key) && len(t.accused()) == 0 {
			v.Missing = path
			return true
		}
	}
	return false
}

// supplies calls the first of some paths missing at which a well-formed value ends the failure.
func (t *trial) supplies(v *Verdict, paths []lint.Path) bool {
	for _, path := range paths {
		i := slices.IndexFunc(t.wellFormed(), func(value any) bool {
			return t.suits(path, value) && t.endsWith(t.least.Supplying(path, value))
		})
		if i < 0 {
			continue
		}
		t.cure = t.wellFormed()[i]
		if owner := values.Nearest(t.merged.Root, path); len(owner.Path) < len(path) && owner.Shape().IsScalar() {
			v.Culprit, v.Need, t.cure = owner, lint.Map, values.WithInside(nil, path[len(owner.Path):], t.cure)
		} else {
			v.Missing = path
		}
		return true
	}
	return false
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

// lacksForSchema takes the path from the schema, which may also refuse an
// empty default in order to have it replaced.
func (t *trial) lacksForSchema(v *Verdict) bool {
	seen := t.probe(t.Base).Find(t.failure)
	if seen == nil {
		return false
	}
	_, path := t.Base.Find(seen.Violation.Path)
	usual, declared := path.In(t.Renderer.Chart.Defaults)
	isBlank := usual == nil || usual == ""
	if isLeftBlank := declared && isBlank; !t.failure.Absent && !isLeftBlank {
		v.Cause = fmt.Sprintf("%s: %s", path, v.Cause)
		return false
	}
	v.Missing, t.cure = path, suppliedWord
	if len(seen.Violation.Want) > 0 {
		t.cure = samples(seen.Violation.Want[0])[0]
	}
	return true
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
