package release

import (
	"regexp"
	"slices"
	"strings"
)

// A Deployer says what a deploy tool does with the objects of a release over time. The zero Deployer is helm itself.
type Deployer struct {
	Tool Tool
	// Label is the tool's own name for the release: that of an Application, a HelmRelease or a Terraform module.
	Label string
	// IsAddress says that Label is a Terraform address. Moved holds those that moved and removed blocks name.
	IsAddress bool
	Moved     string
	// Uninstalls says that the tool deletes the objects once the release is no longer declared.
	Uninstalls bool
	// SparesObjects says that Argo CD leaves alone what the chart no longer renders.
	SparesObjects bool
	// TakesOwnership says that the tool adopts an object which belongs to no release, or to another.
	TakesOwnership bool
	CRDs           CRDPolicy
	// IsParked says that the declaration lies in a folder that is deployed without it.
	IsParked bool
}

// A Tool is the program that hands a release's objects to the cluster.
type Tool int

// The tools. Helm stands for all that only call it, such as Terraform. OtherTool applies the output of helm template.
const (
	Helm Tool = iota
	Flux
	ArgoCD
	OtherTool
)

// KeepsRecord reports whether the tool installs a release of Helm's, which owns its objects.
func (t Tool) KeepsRecord() bool { return t == Helm || t == Flux }

// A CRDPolicy says when the files in a chart's crds/ reach the cluster.
type CRDPolicy int

// The policies. With AddCRDs an upgrade creates those that are new, and with ApplyCRDs it also updates the others.
const (
	InstallCRDs CRDPolicy = iota
	AddCRDs
	ApplyCRDs
	SkipCRDs
)

// addressSyntax matches what a Terraform address has beside the names that a Label joins.
var addressSyntax = regexp.MustCompile(`(^|[.\s"])(?:module|helm_release)\.|\[[^\]]*\]`)

// Replaces reports whether the tool deletes a release and makes another, since it now has another label for it.
func (d Deployer) Replaces(old Deployer) bool {
	goesByLabel := d.Tool == Flux || d.Tool == ArgoCD || d.IsAddress && old.IsAddress
	moved := strings.Fields(addressSyntax.ReplaceAllString(d.Moved, "$1"))
	explains := func(from string) bool { return strings.Contains("."+old.Label+".", "."+strings.Trim(from, `"`)+".") }
	return goesByLabel && d.Tool == old.Tool && d.Label != old.Label && old.Uninstalls &&
		!slices.ContainsFunc(moved, explains)
}
