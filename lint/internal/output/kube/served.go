package kube

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
)

// A lifetime holds the first version that serves an API, and the first that no
// longer does, which is 0 for one that stays.
type lifetime struct{ introduced, removed uint }

func (l lifetime) covers(minor uint) bool {
	return l.introduced <= minor && (l.removed == 0 || minor < l.removed)
}

// lifetimes returns those of the built-in kinds, as their Go types tell them.
var lifetimes = sync.OnceValue(func() map[schema.GroupVersionKind]lifetime {
	// Upstream has deleted the Go types of these.
	all := map[schema.GroupVersionKind]lifetime{
		{Group: "autoscaling", Version: "v2beta1", Kind: "HorizontalPodAutoscaler"}: {8, 25},
		{Group: "autoscaling", Version: "v2beta2", Kind: "HorizontalPodAutoscaler"}: {12, 26},
		{Group: "batch", Version: "v2alpha1", Kind: "CronJob"}:                      {5, 21},
		{Group: "extensions", Version: "v1beta1", Kind: "PodSecurityPolicy"}:        {2, 16},
		{Group: "policy", Version: "v1beta1", Kind: "PodSecurityPolicy"}:            {10, 25},
		{Group: "scheduling.k8s.io", Version: "v1beta1", Kind: "PriorityClass"}:     {11, 22},
	}
	for kind, goType := range goTypes() {
		var life lifetime
		zero := reflect.New(goType).Interface()
		if tagged, ok := zero.(interface{ APILifecycleIntroduced() (int, int) }); ok {
			_, minor := tagged.APILifecycleIntroduced()
			life.introduced = uint(minor)
		}
		if tagged, ok := zero.(interface{ APILifecycleRemoved() (int, int) }); ok {
			_, minor := tagged.APILifecycleRemoved()
			life.removed = uint(minor)
		}
		all[kind] = life
	}
	return all
})

func isBuiltIn(group string) bool {
	return scheme.Scheme.IsGroupRegistered(group) || legacyscheme.Scheme.IsGroupRegistered(group)
}

// CustomGroup returns the group of an apiVersion, or "" for a built-in one.
// Built-in kinds have moved between groups, and stayed the same objects.
func CustomGroup(apiVersion string) string {
	if group := schema.FromAPIVersionAndKind(apiVersion, "").Group; !isBuiltIn(group) {
		return group
	}
	return ""
}

// firstWithoutBetas is the version from which a new beta API is off by default.
const firstWithoutBetas = 24

var apiVersions once.Map[uint, []string, error]

// APIVersions returns what the cluster tells a template of its built-in APIs. Do not change the list.
func (c Cluster) APIVersions() []string {
	served, _ := apiVersions.Get(c.Minor, func() (served []string, _ error) {
		for _, kind := range c.served() {
			if !strings.Contains(kind.Version, "beta") || lifetimes()[kind].introduced < firstWithoutBetas {
				served = append(served, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
			}
		}
		return slices.Clip(served), nil
	})
	return served
}

// served returns the built-in kinds of the cluster, the most mature version first.
func (c Cluster) served() []schema.GroupVersionKind {
	kinds := slices.DeleteFunc(slices.Collect(maps.Keys(lifetimes())), func(kind schema.GroupVersionKind) bool {
		return !lifetimes()[kind].covers(c.Minor) || strings.Contains(kind.Version, "alpha")
	})
	slices.SortFunc(kinds, func(a, b schema.GroupVersionKind) int {
		return cmp.Or(version.CompareKubeAwareVersionStrings(b.Version, a.Version), strings.Compare(a.String(), b.String()))
	})
	return kinds
}

// unserved returns the fault of a kind that the cluster cannot have, if it is one.
func (c Cluster) unserved(kind schema.GroupVersionKind) []Fault {
	life, isKnown := lifetimes()[kind]
	// A CRD's group has a dot, so app/v1 can only be a slip.
	mayBeCustom := !isBuiltIn(kind.Group) && strings.Contains(kind.Group, ".")
	if mayBeCustom || isKnown && life.covers(c.Minor) {
		return nil
	}
	var versions, siblings []string
	for _, other := range c.served() {
		if other.Kind == kind.Kind {
			versions = append(versions, other.GroupVersion().String())
		} else if other.GroupVersion() == kind.GroupVersion() {
			siblings = append(siblings, other.Kind)
		}
	}
	fault := notServed("apiVersion", versions[:min(len(versions), 1)])
	apiVersion := kind.GroupVersion().String()
	isPrerelease := strings.Contains(kind.Version, "alpha") || strings.Contains(kind.Version, "beta")
	switch {
	case isKnown && c.Minor < life.introduced:
		fault.Cause = fmt.Sprintf("Kubernetes 1.%d has no %s in %s, which came in 1.%d", c.Minor, kind.Kind, apiVersion, life.introduced)
		fault.Deploys = c.Assumed
	case isKnown:
		fault.Cause = fmt.Sprintf("%s was removed from %s in Kubernetes 1.%d", kind.Kind, apiVersion, life.removed)
		fault.Deploys = c.Assumed
	case spelling.Closest(kind.Kind, siblings) != "":
		fault = notServed("kind", []string{spelling.Closest(kind.Kind, siblings)})
		fault.Cause = fmt.Sprintf("%s has no kind %s", apiVersion, kind.Kind)
	case c.Minor > linkedMinor, isPrerelease && c.Minor < linkedMinor, !isBuiltIn(kind.Group) && len(versions) == 0:
		return nil // The linked code cannot know.
	default:
		fault.Cause = fmt.Sprintf("Kubernetes has no %s in %s", kind.Kind, apiVersion)
		fault.Deploys = c.Assumed && isPrerelease
	}
	return []Fault{fault}
}

func notServed(key string, instead []string) Fault {
	return Fault{
		Stage: lint.Validation, Field: lint.Path{}.Key(key), Code: lint.NotServed, Want: "one that the cluster serves",
		Known: instead,
	}
}
