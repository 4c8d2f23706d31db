package helm

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"helm.sh/helm/v3/pkg/chart"
)

// randomValues draws from few keys, so that all layers meet often.
func randomValues(random *rand.Rand, depth int) map[string]any {
	drawn := map[string]any{}
	for range random.IntN(4) {
		switch key := []string{"a", "b", "c", "global", "child", "grandchild"}[random.IntN(6)]; {
		case depth > 0 && (len(key) > 1 && random.IntN(20) > 0 || random.IntN(2) == 0):
			drawn[key] = randomValues(random, depth-1)
		case len(key) == 1 || depth > 0:
			drawn[key] = []any{nil, 1.0, "text", []any{"item"}}[random.IntN(4)]
		}
	}
	return drawn
}

func TestCoalesceAgainEqualsHelm(t *testing.T) {
	MuteLog()
	for _, g := range []Generation{Helm3, EarlyHelm3, Helm4} {
		compareCoalescing(t, g.library())
	}
}

func compareCoalescing(t *testing.T, by library) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 600 {
		var root *chart.Chart
		for _, name := range []string{"grandchild", "child", "root"} {
			parent := &chart.Chart{Metadata: &chart.Metadata{Name: name, Version: "1.0.0"}, Values: randomValues(random, 4)}
			if root != nil {
				parent.AddDependency(root)
				parent.Metadata.Dependencies = []*chart.Dependency{{Name: root.Name(), Version: "1.0.0"}}
			}
			root = parent
		}
		overrides := randomValues(random, 4)
		instance, err := Chart{root, by}.Instance(overrides)
		if err != nil {
			continue
		}
		want, wantErr := instance.Coalesce(overrides)
		got, err := instance.CoalesceAgain(overrides)
		if compared++; (err != nil) != (wantErr != nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%T with the overrides %v\ngot  %v, %v\nwant %v, %v", by, overrides, got, err, want, wantErr)
		}
	}
	if compared < 400 {
		t.Errorf("only %d cases were compared", compared)
	}
}
