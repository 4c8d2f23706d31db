package manifest

import (
	"regexp"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
)

// An Installer is a way in which a manifest installs some version of a deploy tool.
type Installer struct {
	// Pattern has the version as its group. It starts with plain text, which makes the search quick.
	Pattern *regexp.Regexp
	// Helm holds the tool's Helm, by ranges of that version.
	Helm map[string]string
}

// An installation is the Helm of the deploy tool that a file installs.
type installation struct{ file, helm string }

// UseInstalledHelm gives the release the Helm of the tool that the manifests nearest to a
// path install, unless they differ. Those that lie further away are for other clusters.
func (d *Draft) UseInstalledHelm(c *Checkout, installers []*Installer, near string) {
	var nearest installation
	most := -1
	for _, installer := range installers {
		all, _ := c.installed.Get(installer, func() ([]installation, error) { return installer.search(c), nil })
		for _, found := range all {
			switch nearness := chart.Nearness(c.FromRoot(found.file), c.FromRoot(near)); {
			case nearness > most:
				nearest, most = found, nearness
			case nearness == most && found.helm != nearest.helm:
				nearest = installation{}
			}
		}
	}
	if d.InstalledHelm = nearest.helm; nearest.file != "" {
		d.Files = append(d.Files, nearest.file)
	}
}

func (i *Installer) search(c *Checkout) (all []installation) {
	for _, name := range c.Manifests {
		file, err := c.Snapshot.Read(name)
		if err != nil {
			continue
		}
		for _, match := range i.Pattern.FindAllStringSubmatch(file.Content, -1) {
			for versions, own := range i.Helm {
				if helm.InRange(versions, match[1]) {
					all = append(all, installation{name, own})
				}
			}
		}
	}
	return all
}
