package chartstore

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A request names a chart in one way, however the user spelt it.
type request struct {
	// repository is a URL without a user or a final slash. If name is empty,
	// it is that of an archive.
	repository, name string
	// version is a version, a range, a tag or a digest.
	version string
	access  release.Access
	// alias is the name under which Helm knows the repository, if it does.
	alias string
}

// anyVersion also admits pre-releases.
const anyVersion = ">0.0.0-0"

func newRequest(chart release.Chart) (request, error) {
	wanted := request{repository: cmp.Or(chart.Repository, chart.Name), access: chart.Access}
	switch version := strings.TrimSpace(chart.Version); {
	case chart.Repository == "":
	case chart.Devel:
		wanted.name, wanted.version = chart.Name, cmp.Or(version, anyVersion)
	default:
		wanted.name, wanted.version = chart.Name, cmp.Or(version, "*")
	}

	known, err := helmRepositories()
	if !strings.Contains(wanted.repository, "://") {
		alias := strings.TrimPrefix(strings.TrimPrefix(wanted.repository, "@"), "alias:")
		at := slices.IndexFunc(known, func(r helmRepository) bool { return r.Name == alias })
		if at < 0 {
			return request{}, cmp.Or(err, fmt.Errorf("no folder or Helm repository is named %s; run `helm repo add %[1]s URL`, %s", alias, orMapIt))
		}
		wanted.repository, known = known[at].URL, known[at:at+1]
	}

	address, err := url.Parse(wanted.repository)
	switch {
	case err != nil, address.Scheme == "oci" && address.RawQuery != "":
		return request{}, errors.New("its repository is not a valid URL")
	case !slices.Contains([]string{"http", "https", "oci"}, address.Scheme):
		return request{}, fmt.Errorf("%s:// needs a Helm plugin, and helmvet runs none; give the chart's path under `charts:` in .helmvet.yaml", address.Scheme)
	case address.User != nil && wanted.access.Username == "":
		wanted.access.Username = address.User.Username()
		wanted.access.Password, _ = address.User.Password()
	}
	wanted.repository = canonical(wanted.repository)
	for _, repository := range known {
		own := canonical(repository.URL)
		if own == wanted.repository || wanted.name == "" && strings.HasPrefix(wanted.repository, own+"/") {
			wanted.alias, wanted.access = repository.Name, repository.complete(wanted.access)
			break
		}
	}
	return wanted, nil
}

// canonical returns the spelling of a URL that the cache is keyed by.
func canonical(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	parsed.User, parsed.Host = nil, strings.ToLower(parsed.Host)
	parsed.Path, parsed.RawPath = strings.TrimRight(parsed.Path, "/"), strings.TrimRight(parsed.RawPath, "/")
	return parsed.String()
}

// isPinned reports whether a request names one version or one digest.
func (r request) isPinned() bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(r.version, "v"))
	return err == nil || strings.Contains(r.version, "sha256:")
}

// isRange reports whether the request takes the newest of several versions. As
// in Helm, 1.2 is a tag in a registry, though a range in an HTTP repository.
func (r request) isRange() bool {
	_, versionErr := semver.NewVersion(r.version)
	_, rangeErr := semver.NewConstraint(r.version)
	return rangeErr == nil && !r.isPinned() && (versionErr != nil || !helm.IsOCI(r.repository))
}

func (r request) exactly(version string) request {
	r.version = version
	return r
}

func (r request) url() *url.URL {
	parsed, _ := url.Parse(r.repository) // It has been parsed before.
	return parsed
}

// fitting returns the versions that meet the request, in the order in which Helm prefers
// them: the one that is spelt like the request, or else the newest first.
func (r request) fitting(versions []string) []string {
	if slices.Contains(versions, r.version) {
		return []string{r.version}
	}
	fitting := slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return !helm.InRange(r.version, v) })
	slices.SortFunc(fitting, func(a, b string) int {
		return cmp.Or(semver.MustParse(b).Compare(semver.MustParse(a)), strings.Compare(b, a))
	})
	return fitting
}

// choose returns the version that Helm takes.
func (r request) choose(versions []string) (string, error) {
	if fitting := r.fitting(versions); len(fitting) > 0 {
		return fitting[0], nil
	}
	if all := r.exactly(anyVersion).fitting(versions); len(all) > 0 {
		return "", fmt.Errorf("no version matches %s; the newest is %s", r.version, all[0])
	}
	return "", fmt.Errorf("%s has no chart named %s", r.repository, r.name)
}
