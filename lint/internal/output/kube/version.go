package kube

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/feature"

	"github.com/helmvet/helmvet/lint"
)

const (
	// linkedMinor is the version of the linked code.
	linkedMinor = 37
	// oldestMinor is the oldest version that upstream lets it stand in for.
	oldestMinor  = linkedMinor - 3
	firstWithCEL = 25
)

// emulation guards the feature gates, which are global, and the version that
// they are set to.
var emulation struct {
	sync.RWMutex
	minor uint
}

// emulate runs the server's code with the default feature gates of a version.
func emulate(minor uint, work func()) {
	minor = min(minor, linkedMinor)
	emulation.RLock()
	if emulation.minor == minor {
		defer emulation.RUnlock()
		work()
		return
	}
	emulation.RUnlock()

	emulation.Lock()
	defer emulation.Unlock()
	// Gates that have been asked would log each change.
	gates := feature.DefaultMutableFeatureGate.DeepCopyAndReset()
	_ = gates.SetEmulationVersion(version.MajorMinor(1, minor)) // It fails only for a gate that was set by hand.
	feature.DefaultMutableFeatureGate, feature.DefaultFeatureGate = gates, gates
	emulation.minor = minor
	work()
}

// excuseGated marks the refusals that a cluster of unknown version may be too old to make.
func (c Cluster) excuseGated(refusals []Fault, manifest object, kind schema.GroupVersionKind) {
	for minor := c.Minor; minor > c.oldest() && len(refusals) > 0; minor-- {
		earlier, _ := validate(manifest, kind, minor-1)
		for i := range refusals {
			if !slices.ContainsFunc(earlier, refusals[i].IsAt) {
				refusals[i].onlyFrom(minor)
			}
		}
	}
}

// oldest returns the oldest version that the cluster is likely to have.
func (c Cluster) oldest() uint {
	if c.Assumed {
		return min(c.Minor, oldestMinor)
	}
	return c.Minor
}

// newRules holds the rules that came without a feature gate, so that the linked
// code applies them to any version. Each has a pattern for "Kind field: cause", and a
// version that is known to have it. The test against an older server finds them.
var newRules = []struct {
	minor   uint
	pattern string
}{
	{22, `^Ingress .*\.secretName:`},
	{28, `^StatefulSet metadata\.name:`},
	{28, `\.(topologySpreadConstraints|podAffinity|podAntiAffinity)\b.*Selector\.match`},
	{31, `\.dataSource(Ref)?\.apiGroup:|\.serviceAccountToken\.path:|\.sysctls.*: .* (host net|host ipc|hostNetwork|hostIPC)`},
	{33, `^StatefulSet spec\.serviceName:`},
	{33, `\.nodeSelectorTerms.*\.values\[`},
	{34, `^StatefulSet spec\.(volumeClaimTemplates|template\.spec)`},
	{34, `^HorizontalPodAutoscaler .*\.apiVersion:`},
	{37, `\.resizePolicy.*non-sidecar|\.image\.reference:|with format (int32|float)`},
}

// excuseUngated marks a refusal that the cluster may be too old to make.
func (c Cluster) excuseUngated(f *Fault) {
	if f.Stage != lint.Validation || f.Code == lint.Repeated {
		return
	}
	for _, rule := range slices.Backward(newRules) {
		if rule.minor > c.oldest() &&
			regexp.MustCompile(rule.pattern).MatchString(fmt.Sprintf("%s %s: %s", f.Kind, f.Field, f.Cause)) {
			f.onlyFrom(rule.minor)
		}
	}
}

var deprecatedSince = regexp.MustCompile(`(?:deprecated|non-functional) (?:in|since) v1\.(\d+)`)

// firstDeprecating returns the first version that gives a warning, or 0 if that is not known.
func firstDeprecating(warning Fault) uint {
	if warning.Field.String() == "spec.externalIPs" && strings.Contains(warning.Cause, "deprecated") {
		return 36
	}
	match := deprecatedSince.FindStringSubmatch(warning.Cause)
	if match == nil {
		return 0
	}
	minor, _ := strconv.ParseUint(match[1], 10, 8)
	return uint(minor)
}
