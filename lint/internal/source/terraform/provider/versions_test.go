package provider

import (
	"slices"
	"testing"
)

func TestConstraintsSelectEras(t *testing.T) {
	for _, c := range []struct{ constraint, oldestHelm, newestHelm string }{
		{"2.8.0", "3.9.4", "3.9.4"},
		{"= v2.12.1", "3.13.2", "3.13.2"},
		{"~> 2.8.0", "3.9.4", "3.9.4"},
		{"~> 2.8", "3.9.4", "3.15.3"},
		{"~> 2", "3.3.4", "3.15.3"},
		{"> 2.12.0, < 2.13", "3.13.2", "3.13.2"},
		{">= 3.0.0, != 3.1.2", "3.17.2", "3.18.4"},
		{"3.0.0-pre2", "3.17.2", "3.17.2"},
		{"<= 3.1.1", "2.11.0", "3.18.4"},
		{"9.0.0", "3.18.5", "3.18.5"},
	} {
		possible := admitted(helmHistory, parseConstraint(c.constraint))
		if oldest, newest := possible[0].helm, possible[len(possible)-1].helm; oldest != c.oldestHelm || newest != c.newestHelm {
			t.Errorf("%s admits Helm %s to %s, want %s to %s", c.constraint, oldest, newest, c.oldestHelm, c.newestHelm)
		}
	}
}

func TestFaultsNeedEveryVersion(t *testing.T) {
	for _, c := range []struct {
		constraint string
		fault      trait
		want       bool
	}{
		{"3.0.1", deploysMask, true},
		{"~> 3.0.1", deploysMask, false},
		{"~> 3.1", manifestFault, true},
		{"~> 3.0", manifestFault, false},
		{"3.2.0", manifestFault, false},
	} {
		if got := (Versions{possible: admitted(helmHistory, parseConstraint(c.constraint))}).all(c.fault); got != c.want {
			t.Errorf("all of %s have fault %b: %t, want %t", c.constraint, c.fault, got, c.want)
		}
	}
}

func TestHistoriesAreInOrder(t *testing.T) {
	byVersion := func(a, b era) int { return parseConstraint(a.from)[0].Compare(parseConstraint(b.from)[0].Version) }
	if !slices.IsSortedFunc(helmHistory, byVersion) || !slices.IsSortedFunc(kubernetesHistory, byVersion) {
		t.Error("a row is out of order")
	}
}
