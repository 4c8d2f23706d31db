package check_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A generator makes cases of a chart's own defaults.
type generator struct {
	*oracle
	random   *rand.Rand
	defaults map[string]any
	// leaves are the defaults that are no maps with entries.
	leaves []lint.Path

	// given holds the harmless overrides of the case at hand, and rendered their output.
	given    map[string]any
	rendered *output
}

// A mistake is the harmless overrides of a case, with one wrong.
type mistake struct {
	given map[string]any
	// ends are the paths that may get the blame. A reference has two.
	ends      []lint.Path
	isRefused bool
}

func newGenerator(o *oracle, random *rand.Rand) *generator {
	loaded, err := loader.Load(o.chart)
	if err != nil {
		o.Fatal(err)
	}
	g := &generator{oracle: o, random: random, defaults: loaded.Values}
	walk(nil, g.defaults, func(at lint.Path, value any) {
		if entries, _ := value.(map[string]any); len(at) > 0 && len(entries) == 0 && !at.HasIndex() {
			g.leaves = append(g.leaves, at)
		}
	})
	return g
}

// start begins a case, given the output of the defaults.
func (g *generator) start(plain *output) { g.given, g.rendered = map[string]any{}, plain }

// pick returns one of some choices, or the zero value if there is none.
func pick[T any](g *generator, choices []T) (chosen T) {
	if len(choices) > 0 {
		chosen = choices[g.random.IntN(len(choices))]
	}
	return chosen
}

// leaf returns one that the case does not set and whose default meets a test, or nil.
func (g *generator) leaf(fits func(path lint.Path, usual any) bool) lint.Path {
	return pick(g, slices.DeleteFunc(slices.Clone(g.leaves), func(path lint.Path) bool {
		usual, _ := path.In(g.defaults)
		_, isGiven := path.In(g.given)
		return isGiven || !fits(path, usual)
	}))
}

func canVary(path lint.Path, usual any) bool { return varied(path, usual) != nil }

// with returns some values with the leaf at a path varied.
func (g *generator) with(given map[string]any, path lint.Path) map[string]any {
	usual, _ := path.In(g.defaults)
	return values.With(given, path, varied(path, usual))
}

// otherWords pairs each of Kubernetes' usual choices with another.
var otherWords = map[string]any{
	"ClusterIP": "NodePort", "LoadBalancer": "NodePort", "IfNotPresent": "Always", "Always": "IfNotPresent",
	"Prefix": "Exact", "ClusterFirst": "Default", "OrderedReady": "Parallel", "info": "debug",
}

// fillings hold what people put in place of an empty default, by the end of its key and by its shape.
var fillings = []struct {
	suffix string
	value  any
}{
	{"name", "example"},
	{"nameoverride", "example"},
	{"host", "db.example.com"},
	{"tag", "v1.2.3"},
	{"annotations", map[string]any{"example.com/team": "shop"}},
	{"labels", map[string]any{"team": "shop"}},
	{"nodeselector", map[string]any{"pool": "web"}},
	{"resources", map[string]any{"requests": map[string]any{"cpu": "100m", "memory": "128Mi"}}},
	{"tolerations", []any{map[string]any{"key": "spot", "operator": "Exists"}}},
	{"env", []any{map[string]any{"name": "TEAM", "value": "shop"}}},
	{"args", []any{"--verbose"}},
}

var (
	lastNumber = regexp.MustCompile(`(\d{1,6})\D*$`)
	plainWord  = regexp.MustCompile(`^[a-z][-a-z./]*$`)
)

// varied returns another value that someone might give in place of a default, or nil if it knows none.
func varied(path lint.Path, usual any) any {
	switch usual := usual.(type) {
	case bool:
		return !usual
	case float64:
		return usual + 1
	case string:
		if at := lastNumber.FindStringSubmatchIndex(usual); at != nil {
			number, _ := strconv.Atoi(usual[at[2]:at[3]])
			return usual[:at[2]] + strconv.Itoa(number+1) + usual[at[3]:]
		}
		if otherWords[usual] == nil && plainWord.MatchString(usual) {
			return usual + "2"
		}
		if usual != "" {
			return otherWords[usual]
		}
	}
	for _, filling := range fillings {
		fitsKey := strings.HasSuffix(strings.ToLower(path.Last().Key), filling.suffix)
		if fitsKey && lint.ShapeOf(usual) == lint.ShapeOf(filling.value) {
			return filling.value
		}
	}
	return nil
}

// addHarmless adds an override that Helm renders, that breaks no reference in that output, and that draws
// no new objection from the server. It returns its path, or nil if it finds none.
func (g *generator) addHarmless() (path lint.Path, hasEffect bool) {
	const attempts = 10
	old := slices.Concat(g.objections(g.rendered))
	for range attempts {
		if path = g.leaf(canVary); path == nil {
			break
		}
		given := g.with(g.given, path)
		rendered := g.render(given)
		isNew := func(objection string) bool { return !slices.Contains(old, objection) }
		if rendered != nil && !breaksReference(g.rendered, rendered) &&
			!slices.ContainsFunc(slices.Concat(g.objections(rendered)), isNew) {
			hasEffect = g.differs(g.given, g.rendered, rendered)
			g.given, g.rendered = given, rendered
			return path, hasEffect
		}
	}
	return nil, false
}

// slips are what people write in place of another shape.
var slips = []any{
	"text", "{a,b}", "a: b", "*all", 8080, true, []any{"a"}, []any{map[string]any{"a": 1}}, map[string]any{"a": "b"},
}

func (g *generator) refusedValue() *mistake {
	// A slip that only turns something on is not what is wrong.
	path := g.leaf(func(_ lint.Path, usual any) bool { return lint.ShapeOf(usual) != lint.Boolean })
	if path == nil {
		return nil
	}
	given := values.With(g.given, path, pick(g, slips))
	if g.render(given) != nil {
		return nil
	}
	return &mistake{given: given, ends: []lint.Path{path}, isRefused: true}
}

func (g *generator) misspeltKey() *mistake {
	return g.strayKey(func(path lint.Path) lint.Path {
		i := g.random.IntN(len(path))
		key := path[i].Key
		if len(key) < 2 {
			return path
		}
		at := g.random.IntN(len(key) - 1)
		before, first, second, after := key[:at], key[at:at+1], key[at+1:at+2], key[at+2:]
		typo := pick(g, []string{second + first, first, first + first + second, first + strings.ToUpper(second)})
		return slices.Concat(path[:i].Key(before+typo+after), path[i+1:])
	})
}

func (g *generator) misplacedKey() *mistake {
	return g.strayKey(func(path lint.Path) lint.Path {
		if len(path) > 1 && g.random.IntN(2) == 0 {
			i := g.random.IntN(len(path) - 1)
			return slices.Concat(path[:i], path[i+1:])
		}
		// The key is indented too far, so it lands in the map before it.
		neighbour := g.leaf(func(other lint.Path, _ any) bool {
			return len(other) > len(path) && other.Within(path.Parent())
		})
		if neighbour == nil {
			return path
		}
		return neighbour[:len(path)].Key(path.Last().Key)
	})
}

// strayKey moves an override that has an effect to a path which the defaults lack, and where it has none.
func (g *generator) strayKey(move func(lint.Path) lint.Path) *mistake {
	meant := g.leaf(canVary)
	if meant == nil {
		return nil
	}
	written, known := move(meant), 0
	for ; known < len(written); known++ {
		if _, isDeclared := written[:known+1].In(g.defaults); !isDeclared {
			break
		}
	}
	if known == len(written) {
		return nil
	}
	if changed := g.render(g.with(g.given, meant)); changed == nil || !g.differs(g.given, g.rendered, changed) {
		return nil
	}
	value, _ := meant.In(g.with(g.given, meant))
	return g.ifSilent(values.With(g.given, written, value), written[:known+1])
}

// ifSilent returns the mistake if Helm makes the same of some values as of the harmless ones alone.
func (g *generator) ifSilent(given map[string]any, wrong lint.Path) *mistake {
	if rendered := g.render(given); rendered == nil || g.differs(g.given, g.rendered, rendered) {
		return nil
	}
	return &mistake{given: given, ends: []lint.Path{wrong}}
}

// forgottenSwitch gives a value that has an effect only while a switch beside or above it is on.
func (g *generator) forgottenSwitch() *mistake {
	off := g.leaf(func(path lint.Path, usual any) bool { return usual == false && path.Last().Key == "enabled" })
	path := g.leaf(func(path lint.Path, usual any) bool {
		return off != nil && path.Within(off.Parent()) && !path.Within(off) && canVary(path, usual)
	})
	if path == nil {
		return nil
	}
	on := g.with(g.given, off)
	without, with := g.render(on), g.render(g.with(on, path))
	// The switch alone may not render, if the chart requires the value.
	if hasEffect := with != nil && (without == nil || g.differs(on, without, with)); !hasEffect {
		return nil
	}
	return g.ifSilent(g.with(g.given, path), path)
}

var (
	envKey  = regexp.MustCompile(`(?i)env(s|vars)?$`)
	nameKey = regexp.MustCompile(`(?i)(name|nameoverride|key)$`)
)

// renamedEnd renames one end of a reference. That is one of the chart's own, or one that the case adds:
// a variable that takes its value from a ConfigMap or a Secret of the release.
func (g *generator) renamedEnd() *mistake {
	given, before := g.given, g.rendered
	var ends []lint.Path
	env := g.leaf(func(path lint.Path, usual any) bool {
		return lint.ShapeOf(usual) == lint.List && envKey.MatchString(path.Last().Key)
	})
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(before.targets())), func(t target) bool {
		return strings.Count(string(t), "/") != 2
	})
	if key := pick(g, keys); env != nil && key != "" {
		given, ends = values.With(given, env, variableFrom(key)), []lint.Path{env}
		if before = g.render(given); before == nil {
			return nil
		}
		// Renaming the key nearly always gives a case. It is tried seldom, to leave room for the other end.
		if g.random.IntN(10) == 0 {
			return g.ifBroken(before, values.With(given, env, variableFrom(key+"2")), ends)
		}
	}
	name := g.leaf(func(path lint.Path, usual any) bool {
		return lint.ShapeOf(usual) == lint.String && nameKey.MatchString(path.Last().Key)
	})
	if name == nil {
		return nil
	}
	return g.ifBroken(before, values.With(given, name, "renamed"), append(ends, name))
}

// variableFrom returns a list of one variable, which takes its value from a key.
func variableFrom(key target) []any {
	steps := strings.Split(string(key), "/")
	field := map[string]string{"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"}[steps[0]]
	from := map[string]any{field: map[string]any{"name": steps[1], "key": steps[2]}}
	return []any{map[string]any{"name": "SETTING", "valueFrom": from}}
}

func (g *generator) ifBroken(before *output, given map[string]any, ends []lint.Path) *mistake {
	if after := g.render(given); after == nil || !breaksReference(before, after) {
		return nil
	}
	return &mistake{given: given, ends: ends}
}
