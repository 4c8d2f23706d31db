package provider

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A behaviour is how the versions of one era behave.
type behaviour struct {
	helm   string
	traits trait
}

// Versions are the versions of a provider that a root module may be run with.
type Versions struct {
	// possible is never empty, and oldest first.
	possible []behaviour
	// name is for messages: "provider 3.1.2", or "provider ~> 3.1".
	name string
	// pin is the text that selects them, if there is any.
	pin text.Place
}

// VersionsOf returns the versions of a provider, "helm" or "kubernetes": the
// one in the lock file, which may be nil, or else all that the constraints admit.
func VersionsOf(provider string, lock *config.Body, constraints []config.Expr) Versions {
	history := helmHistory
	if provider == "kubernetes" {
		history = kubernetesHistory
	}
	var versions Versions
	var bounds []bound
	var written []string
	for _, constraint := range constraints {
		if bounds = append(bounds, parseConstraint(constraint.Literal())...); versions.pin.File == nil {
			versions.pin = constraint.Place()
		}
		if !slices.Contains(written, constraint.Literal()) {
			written = append(written, constraint.Literal())
		}
	}
	versions.possible, versions.name = admitted(history, bounds), "the provider"
	if len(written) > 0 {
		versions.name = "provider " + strings.TrimLeft(strings.Join(written, ", "), "= ")
	}

	for _, block := range lock.Nested("provider") {
		locked := parseConstraint(block.Literal("version"))
		// Terraform refuses a lock that the constraints have left behind.
		if !isOfficial(block.Label(0), provider) || len(locked) != 1 || !admit(bounds, locked[0].version) {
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

// Constraints returns what modules require of a provider's version.
func Constraints(provider string, modules []*config.Module) []config.Expr {
	var found []config.Expr
	add := func(attribute *config.Attribute) {
		if attribute != nil && attribute.Value.Literal() != "" {
			found = append(found, attribute.Value)
		}
	}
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
		if add(requirement); requirement != nil {
			add(requirement.Value.Object().Attribute("version"))
		}
		for _, block := range module.All("provider") {
			if block.Label(0) == provider {
				add(block.Attribute("version"))
			}
		}
	}
	return found
}

// admitted returns the behaviour of each era that has a version within bounds.
// Versions not yet examined count only if there are no others.
func admitted(history []era, bounds []bound) []behaviour {
	starts := make([]version, len(history))
	for i, row := range history {
		starts[i] = parseConstraint(row.from)[0].version
	}
	// The lowest admitted version of an era is its first, or is at a bound.
	candidates := slices.Clone(starts)
	for _, b := range bounds {
		candidates = append(candidates, b.version, version{b.version[0], b.version[1], b.version[2] + 1})
	}
	var possible []behaviour
	var traits trait
	for i, row := range history {
		traits = traits&^row.loses | row.gains
		isLast := i+1 == len(history)
		within := func(v version) bool {
			return v.compare(starts[i]) >= 0 && (isLast || v.compare(starts[i+1]) < 0) && admit(bounds, v)
		}
		if slices.ContainsFunc(candidates, within) && (!isLast || len(possible) == 0) {
			possible = append(possible, behaviour{row.helm, traits})
		}
	}
	return possible
}

// all reports whether every version has a trait.
func (v Versions) all(t trait) bool {
	return !slices.ContainsFunc(v.possible, func(b behaviour) bool { return b.traits&t == 0 })
}

// none reports whether every version lacks a trait.
func (v Versions) none(t trait) bool {
	return !slices.ContainsFunc(v.possible, func(b behaviour) bool { return b.traits&t != 0 })
}

// newest is what `terraform init` would choose.
func (v Versions) newest() behaviour { return v.possible[len(v.possible)-1] }

func (b behaviour) has(t trait) bool { return b.traits&t != 0 }

// where returns the versions that have a trait or that lack it, unless there are none.
func (v Versions) where(t trait, has bool) Versions {
	fewer := slices.DeleteFunc(slices.Clone(v.possible), func(b behaviour) bool { return b.has(t) != has })
	if len(fewer) > 0 {
		v.possible = fewer
	}
	return v
}

// A version is major, minor and patch. A pre-release counts as its release.
type version [3]int

func (v version) compare(other version) int { return slices.Compare(v[:], other[:]) }

// A bound is one term of a version constraint.
type bound struct {
	operator string
	version
	// given is the number of parts that were written.
	given int
}

var boundSyntax = regexp.MustCompile(`^\s*(=|!=|>=|<=|>|<|~>)?\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:[-+]\S+)?\s*$`)

// parseConstraint leaves out the terms that it cannot read.
func parseConstraint(constraint string) []bound {
	var bounds []bound
	for term := range strings.SplitSeq(constraint, ",") {
		match := boundSyntax.FindStringSubmatch(term)
		if match == nil {
			continue
		}
		b := bound{operator: match[1]}
		for i, part := range match[2:] {
			if n, err := strconv.Atoi(part); err == nil {
				b.version[i], b.given = n, i+1
			}
		}
		bounds = append(bounds, b)
	}
	return bounds
}

func (b bound) admits(v version) bool {
	switch order := v.compare(b.version); b.operator {
	case "!=":
		return order != 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case "~>":
		fixed := max(b.given-1, 1)
		return order >= 0 && slices.Equal(v[:fixed], b.version[:fixed])
	default:
		return order == 0
	}
}

func admit(bounds []bound, v version) bool {
	return !slices.ContainsFunc(bounds, func(b bound) bool { return !b.admits(v) })
}
