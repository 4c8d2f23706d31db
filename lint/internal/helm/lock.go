package helm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
)

// HasStaleLock reports whether `helm dependency build` refuses the chart, since
// its dependencies have changed after its lock file was written. Helm's own
// function for the digest is private.
func (c Chart) HasStaleLock() bool {
	declared, lock := c.loaded.Metadata.Dependencies, c.loaded.Lock
	// The digest is made of the URL that an alias has on the user's machine.
	hasAlias := slices.ContainsFunc(declared, func(d *chart.Dependency) bool {
		return strings.HasPrefix(d.Repository, "@") || strings.HasPrefix(d.Repository, "alias:")
	})
	if lock == nil || hasAlias {
		return false
	}
	byHelm2 := c.loaded.Metadata.APIVersion == chart.APIVersionV1 &&
		lock.Digest == digestOf(map[string][]*chart.Dependency{"dependencies": declared})
	return !byHelm2 && lock.Digest != digestOf([][]*chart.Dependency{declared, lock.Dependencies})
}

func digestOf[T any](dependencies T) string {
	spelt, _ := json.Marshal(dependencies) // They were read from JSON.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(spelt))
}
