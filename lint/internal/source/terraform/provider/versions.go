package provider

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// Versions are the versions of a provider that a root module may be run with.
type Versions struct {
	// possible is never empty, and oldest first.
	possible []era
	// name is for messages: "provider 3.1.2", or "provider ~> 3.1".
	name string
	// pin is the text that selects them, if there is any.
	pin text.Place
}

// VersionsOf returns the versions of a provider, "helm" or "kubernetes": the
// one in the lock file, which may be nil, or else all that some constraints admit.
func VersionsOf(provider string, lock *config.Body, constraints []*config.Attribute) Versions {
	history := helmHistory
	if provider == "kubernetes" {
		history = kubernetesHistory
	}
	versions := Versions{name: "the provider"}
	var written []string
	for _, attribute := range constraints {
		if attribute == nil || attribute.Value.Literal() == "" || slices.Contains(written, attribute.Value.Literal()) {
			continue
		}
		if written = append(written, attribute.Value.Literal()); len(written) == 1 {
			versions.pin = attribute.Value.Place()
		}
		versions.name = "provider " + strings.TrimLeft(strings.Join(written, ", "), "= ")
	}
	bounds := parseConstraint(strings.Join(written, ","))
	versions.possible = admitted(history, bounds)

	for _, block := range lock.Nested("provider") {
		locked := parseConstraint(block.Literal("version"))
		// Terraform refuses a lock that the constraints have left behind.
		if !isOfficial(block.Label(0), provider) || len(locked) != 1 || !admit(bounds, locked[0].Version) {
			continue
		}
		if len(versions.possible) != 1 || versions.pin.File == nil {
			versions.pin = block.Attribute("version").Value.Place()
		}
		versions.possible, versions.name = admitted(history, locked), "provider "+block.Literal("version")
	}
	if len(versions.possible) == 0 {
		versions.possible = admitted(history, nil) // The constraints contradict each other.
	}
	return versions
}

func isOfficial(address, provider string) bool {
	address = "/" + strings.ToLower(address)
	return strings.HasSuffix(address, "/hashicorp/"+provider) || strings.HasSuffix(address, "/opentofu/"+provider)
}

// IsUsed reports whether one of some modules requires or configures the helm provider.
func IsUsed(modules []*config.Module) bool { return len(Constraints("helm", modules)) > 0 }

// Constraints returns the attributes in which modules may limit a provider's version. One that is left out is nil.
func Constraints(provider string, modules []*config.Module) (found []*config.Attribute) {
	for _, module := range modules {
		// A later requirement comes from an override file, and replaces the earlier one.
		var requirement *config.Attribute
		for _, settings := range module.All("terraform") {
			for _, required := range settings.Nested("required_providers") {
				for _, attribute := range required.Attributes {
					if attribute.Name == provider || isOfficial(attribute.Value.Object().Literal("source"), provider) {
						requirement = attribute
					}
				}
			}
		}
		if requirement != nil {
			found = append(found, cmp.Or(requirement.Value.Object().Attribute("version"), requirement))
		}
		for _, block := range module.All("provider") {
			if block.Label(0) == provider {
				found = append(found, block.Attribute("version"))
			}
		}
	}
	return found
}

// admitted returns each era that has a version within bounds, with all that it has gained so far.
// Versions not yet examined count only if there are no others.
func admitted(history []era, bounds []bound) (possible []era) {
	var traits trait
	for i, row := range history {
		traits = traits&^row.loses | row.gains
		span := ">=" + row.from
		if i+1 < len(history) {
			span += ", <" + history[i+1].from
		} else if len(possible) > 0 {
			break
		}
		if isSatisfiable(append(parseConstraint(span), bounds...)) {
			possible = append(possible, era{helm: row.helm, gains: traits})
		}
	}
	return possible
}

// all reports whether every version has a trait.
func (v Versions) all(t trait) bool {
	return !slices.ContainsFunc(v.possible, func(e era) bool { return !e.has(t) })
}

// none reports whether every version lacks a trait.
func (v Versions) none(t trait) bool {
	return !slices.ContainsFunc(v.possible, func(e era) bool { return e.has(t) })
}

// newest is what `terraform init` would choose.
func (v Versions) newest() era { return v.possible[len(v.possible)-1] }

func (e era) has(t trait) bool { return e.gains&t != 0 }

// where returns the versions that have a trait or that lack it, unless there are none.
func (v Versions) where(t trait, has bool) Versions {
	fewer := slices.DeleteFunc(slices.Clone(v.possible), func(e era) bool { return e.has(t) != has })
	if len(fewer) > 0 {
		v.possible = fewer
	}
	return v
}

// A bound is one term of a version constraint. Its ~> is not that of package semver.
type bound struct {
	operator string
	*semver.Version
}

var boundSyntax = regexp.MustCompile(`^\s*(=|!=|>=|<=|>|<|~>)?\s*(v?[\d.]+)(?:[-+]\S+)?\s*$`)

// parseConstraint leaves out the terms that it cannot read. A pre-release counts as its release.
func parseConstraint(constraint string) []bound {
	var bounds []bound
	for term := range strings.SplitSeq(constraint, ",") {
		if match := boundSyntax.FindStringSubmatch(term); match != nil {
			if version, err := semver.NewVersion(match[2]); err == nil {
				bounds = append(bounds, bound{cmp.Or(match[1], "="), version})
			}
		}
	}
	return bounds
}

// signs are the operators that admit a version below a bound, at it, and above it.
var signs = map[int][]string{-1: {"<", "<=", "!="}, 0: {"=", "<=", ">=", "~>"}, 1: {">", ">=", "!=", "~>"}}

func (b bound) admits(v *semver.Version) bool {
	hasPatch := strings.Count(b.Original(), ".") == 2
	isNear := v.Major() == b.Major() && (v.Minor() == b.Minor() || !hasPatch)
	return slices.Contains(signs[v.Compare(b.Version)], b.operator) && (b.operator != "~>" || isNear)
}

func admit(bounds []bound, v *semver.Version) bool {
	return !slices.ContainsFunc(bounds, func(b bound) bool { return !b.admits(v) })
}

// isSatisfiable reports whether bounds admit any version. The lowest is at one of them, or just above.
func isSatisfiable(bounds []bound) bool {
	return slices.ContainsFunc(bounds, func(b bound) bool {
		return admit(bounds, b.Version) || admit(bounds, new(b.IncPatch()))
	})
}
