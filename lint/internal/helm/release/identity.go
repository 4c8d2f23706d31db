package release

import (
	"crypto/sha256"
	"fmt"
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
		s.AppliesServerSide())
	for _, layer := range s.Layers {
		fmt.Fprintln(sum, layer.Syntax, layer.ByHelm4, layer.Separate, len(layer.Text.String()), layer.Text)
		for _, name := range layer.Files() {
			content, err := layer.ReadFile(name)
			fmt.Fprintln(sum, err, len(content), content)
		}
	}
	return Digest(sum.Sum(nil))
}
