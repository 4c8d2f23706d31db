package check_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/kube/kubetest"
)

var (
	chartPattern  = flag.String("charts", "", "a pattern for the charts of TestAccuracy and BenchmarkCharts, in place of the example")
	accuracyCases = flag.Int("cases", 20, "the number of cases of each kind of mistake, for each chart")
	accuracySeed  = flag.Uint64("seed", 1, "the seed of the cases")
)

// harmlessPerCase is the number of overrides that a mistake is hidden among.
const harmlessPerCase = 8

// A rate counts the cases of one kind.
type rate struct {
	kind string
	// floor is the percentage that has to be right on the example chart.
	floor        int
	right, total int
}

// A mistakeKind is a way to make mistakes, and how helmvet fares on them.
type mistakeKind struct {
	rate
	// try returns a mistake, or nil if this attempt gives none.
	try func(*generator) *mistake
}

// A measurement holds the rates over all charts.
type measurement struct {
	defaults, harmless rate
	kinds              []*mistakeKind
}

// TestAccuracy counts false alarms on the defaults of any chart and on harmless overrides of it. Then it hides
// one mistake among those, and counts how often that alone is reported. Helm and a real API server say what is
// harmless and what is a mistake. So no case needs a label, and helmvet has no say in which cases count.
func TestAccuracy(t *testing.T) {
	helm.MuteLog()
	charts, err := filepath.Glob(cmp.Or(*chartPattern, exampleChart))
	if err != nil || len(charts) == 0 {
		t.Fatalf("no chart matches %s", *chartPattern)
	}
	m := &measurement{
		defaults: rate{kind: "a chart's defaults", floor: 100},
		harmless: rate{kind: "a harmless override", floor: 100},
		kinds: []*mistakeKind{
			{rate: rate{kind: "a value that Helm refuses", floor: 100}, try: (*generator).refusedValue},
			{rate: rate{kind: "a misspelt key", floor: 100}, try: (*generator).misspeltKey},
			{rate: rate{kind: "a key at the wrong level", floor: 100}, try: (*generator).misplacedKey},
			{rate: rate{kind: "a reference renamed at one end", floor: 100}, try: (*generator).renamedEnd},
			{rate: rate{kind: "a forgotten switch", floor: 100}, try: (*generator).forgottenSwitch},
		},
	}
	server := kubetest.Start(t)
	if server == nil {
		t.Log("there is no API server, so what only that could confirm counts as a false alarm")
	}
	for _, chart := range charts {
		t.Run(filepath.Base(chart), func(t *testing.T) { m.addChart(newOracle(t, chart, server)) })
	}
	m.defaults.report(t)
	m.harmless.report(t)
	for _, kind := range m.kinds {
		kind.report(t)
	}
}

func (r *rate) count(t *testing.T, isRight bool, format string, arguments ...any) {
	t.Helper()
	if r.total++; isRight {
		r.right++
	} else {
		t.Logf("wrong, for %s: %s", r.kind, fmt.Sprintf(format, arguments...))
	}
}

func (r *rate) report(t *testing.T) {
	t.Helper()
	t.Logf("%s: %d of %d cases are right", r.kind, r.right, r.total)
	if isLow := r.total == 0 || 100*r.right < r.floor*r.total; isLow && *chartPattern == "" {
		t.Errorf("%s: that is less than %d%%", r.kind, r.floor)
	}
}

// A subject is helmvet at work on the chart of an oracle.
type subject struct {
	*oracle
	session check.Session
}

func (s *subject) findings(given map[string]any) []lint.Finding {
	arguments := []string{s.chart, "-f", "-", "--kube-version", s.kubeVersion}
	result, err := s.session.Run(s.Context(), check.Options{Arguments: arguments, Stdin: []byte(asJSON(given))})
	if err != nil {
		s.Fatal(err)
	}
	return result.Findings
}

func (m *measurement) addChart(o *oracle) {
	s, plain := &subject{oracle: o}, o.render(map[string]any{})
	found := s.findings(map[string]any{})
	if plain == nil {
		isRefused := slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Severity == lint.Error })
		m.defaults.count(o.T, isRefused, "Helm refuses them, and the findings are %s", summary(found))
		o.Log("the chart gives no more cases, since Helm refuses its defaults")
		return
	}
	refusals, warnings := o.objections(plain)
	if len(refusals)+len(warnings) > 0 {
		o.Logf("the server objects to the defaults: %s %s", refusals, warnings)
	}
	unconfirmed := slices.DeleteFunc(newAlarms(nil, found), func(f lint.Finding) bool {
		return len(refusals) > 0 || f.Severity == lint.Warning && len(warnings) > 0
	})
	m.defaults.count(o.T, len(unconfirmed) == 0, "%s", summary(unconfirmed))

	g := newGenerator(o, rand.New(rand.NewPCG(*accuracySeed, 0)))
	for range *accuracyCases {
		g.start(plain)
		known := found
		for range harmlessPerCase {
			known = m.addHarmless(s, g, known)
		}
		for _, kind := range m.kinds {
			m.addMistake(s, g, kind, known)
		}
	}
}

// noEffectRules say that an override does nothing, which Helm's output can confirm.
var noEffectRules = []string{"unknown-key", "discarded-value", "overruled-global", "ignored-zero", "empty-map", "switched-off"}

// addHarmless gives the generator one more override. It takes the findings before that, and returns those after.
func (m *measurement) addHarmless(s *subject, g *generator, known []lint.Finding) []lint.Finding {
	path, hasEffect := g.addHarmless()
	if path == nil {
		return known
	}
	found := s.findings(g.given)
	unconfirmed := slices.DeleteFunc(newAlarms(known, found), func(f lint.Finding) bool {
		return !hasEffect && slices.Contains(noEffectRules, f.Rule) && blames(f, path)
	})
	m.harmless.count(s.T, len(unconfirmed) == 0, "%s in %s draws %s", path, asJSON(g.given), summary(unconfirmed))
	return found
}

// addMistake counts one case of a kind, if it finds one.
func (m *measurement) addMistake(s *subject, g *generator, kind *mistakeKind, known []lint.Finding) {
	const attempts = 50
	var made *mistake
	for i := 0; i < attempts && made == nil; i++ {
		made = kind.try(g)
	}
	if made == nil {
		return
	}
	// An alarm that the harmless overrides raise alone has been counted with them.
	found := s.findings(made.given)
	alarms := newAlarms(known, found)
	isAboutIt := func(f lint.Finding) bool { return blames(f, made.ends...) }
	isRight := len(alarms) > 0 && !slices.ContainsFunc(alarms, func(f lint.Finding) bool { return !isAboutIt(f) })
	if made.isRefused {
		isRight = isRight && slices.ContainsFunc(alarms, func(f lint.Finding) bool { return f.Severity == lint.Error })
	}
	kind.count(s.T, isRight, "%s in %s draws %s", made.ends, asJSON(made.given), summary(found))
}

// newAlarms returns the errors and warnings that were not there before.
func newAlarms(before, after []lint.Finding) []lint.Finding {
	return slices.DeleteFunc(slices.Clone(after), func(f lint.Finding) bool {
		return f.Severity == lint.Info || slices.ContainsFunc(before, func(old lint.Finding) bool {
			return old.Rule == f.Rule && old.Severity == f.Severity && old.Key == f.Key && old.Message == f.Message
		})
	})
}

// blames reports whether a finding is about one of some paths, or about a key beneath it.
func blames(f lint.Finding, paths ...lint.Path) bool {
	key, _ := values.ParsePath(f.Key)
	return slices.ContainsFunc(paths, key.Within)
}

func summary(findings []lint.Finding) (lines string) {
	for _, f := range findings {
		lines += fmt.Sprintf("\n\t%s at %q: %s [%s]", f.Severity, f.Key, f.Message, f.Rule)
	}
	return cmp.Or(lines, "no finding")
}
