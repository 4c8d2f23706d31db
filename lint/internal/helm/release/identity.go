package release

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// An ID tells a release from the others of its unit. It holds no position, no
// value and no version, so it survives the edits that change those.
type ID struct {
	// File is where the release is declared.
	File                         string
	Environment, Namespace, Name string
	// Ordinal counts the earlier releases that agree in all the rest.
	Ordinal int
}

// Identify gives each release of a unit its ID.
func Identify(specs []*Spec) {
	earlier := map[ID]int{}
	for _, s := range specs {
		id := ID{Environment: s.Environment, Namespace: s.Namespace, Name: s.Name}
		if s.At.File != nil {
			id.File = s.At.File.Path
		}
		s.ID = id
		s.ID.Ordinal = earlier[id]
		earlier[id]++
	}
}

// A Digest is equal for two releases of which Helm makes the same, as long as
// the files of the chart are the same.
type Digest [sha256.Size]byte

// Digest sums up what Helm is given. Where that was written does not count.
func (s *Spec) Digest() Digest {
	sum := sha256.New()
	c := s.Chart
	fmt.Fprintf(sum, "%q\n", []string{
		s.Name, s.Namespace, s.KubeVersion, s.HelmVersion, c.Path, c.Repository, c.Name, c.Version, c.Build,
	})
	fmt.Fprintf(sum, "%q %q\n", s.APIVersions, c.ValuesFiles)
	fmt.Fprintln(sum, s.SkipSchema, s.IsUpgrade, s.Unchecked, c.Devel, c.WithoutDefaults, s.AssumesKubeVersion,
		s.AppliesServerSide(), s.SkipTests, s.SkipHooks, s.RefusesRepeats)
	for _, layer := range s.Layers {
		fmt.Fprintln(sum, layer.Syntax, layer.ByHelm4, layer.Separate, len(layer.Text.String()), layer.Text)
		for _, name := range layer.Files() {
			content, err := layer.ReadFile(name)
			fmt.Fprintln(sum, err, len(content), content)
		}
	}
	return Digest(sum.Sum(nil))
}

// An Unknown is a value, a layer or a patch whose effect helmvet cannot see.
type Unknown struct {
	// What is its key, or else ALayer or APatch.
	What string
	At   text.Place
	// source is the text that it comes from.
	source string
}

// NewUnknowns returns those that have another source than in an earlier state of the release, and
// a patch that is gone. A [Digest] cannot tell, since the same stand-in takes the place of any source.
func (s *Spec) NewUnknowns(earlier *Spec) (found []Unknown) {
	old := earlier.unknowns()
	for _, u := range s.unknowns() {
		if !slices.ContainsFunc(old, func(other Unknown) bool { return other.What == u.What && other.source == u.source }) {
			found = append(found, u)
		}
	}
	if len(s.Patches) < len(earlier.Patches) {
		found = append(found, Unknown{What: APatch, At: s.At})
	}
	return found
}

func (s *Spec) unknowns() (all []Unknown) {
	add := func(what string, at text.Place) {
		var source strings.Builder
		for _, stop := range append([]text.Stop{{Span: at.Span}}, at.Trail...) {
			if stop.File != nil {
				source.WriteString(stop.String() + "\n")
			}
		}
		all = append(all, Unknown{what, at, source.String()})
	}
	for _, layer := range s.Layers {
		if layer.IsUnknown() {
			add(ALayer, layer.Text.Place())
		} else if layer.Text.IsUnknown() {
			merged := values.Merge([]values.Layer{layer})
			for o := range merged.Root.All() {
				if o.Unknown {
					add(o.Path.String(), merged.Place(o))
				}
			}
		}
	}
	for _, patch := range s.Patches {
		all = append(all, Unknown{APatch, patch.Place(), patch.String()})
	}
	return all
}

// The What of those that have no key.
const (
	ALayer = "a source of values"
	APatch = "a patch"
)
