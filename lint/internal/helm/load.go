package helm

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// A LoadError is a mistake in the YAML of a chart's Chart.yaml or values.yaml.
type LoadError struct {
	File string
	error
}

// ErrLeadsOut marks a chart that was not loaded, since a template could print
// whatever a link in it leads to.
var ErrLeadsOut = errors.New("is a link that leads out of the repository")

// Load reads the chart in a folder or an archive.
func (g Generation) Load(snapshot *workspace.Snapshot, chartPath string) (Chart, error) {
	if !snapshot.IsFolder(chartPath) {
		archive, err := snapshot.BytesUpTo(chartPath, loader.MaxDecompressedChartSize)
		if err != nil {
			return Chart{}, err
		}
		return g.LoadArchive(archive)
	}
	f := folder{snapshot: snapshot, root: chartPath, maxFileSize: g.library().maxFileSize()}
	var err error
	if f.ignored, err = f.ignoreRules(); err != nil {
		return Chart{}, err
	}
	f.ignored.AddDefaults()
	if err := f.read(""); err != nil {
		return Chart{}, err
	}
	loaded, err := g.library().load(f.files)
	for _, name := range []string{"Chart.yaml", "values.yaml"} {
		if err != nil && strings.HasPrefix(err.Error(), "cannot load "+name) {
			return Chart{}, &LoadError{name, err}
		}
	}
	return Chart{loaded, g.library()}, err
}

// LoadArchive reads a packaged chart.
func (g Generation) LoadArchive(archive []byte) (Chart, error) {
	files, err := g.library().unpack(archive)
	if errors.Is(err, gzip.ErrHeader) {
		err = fmt.Errorf("it is no gzipped archive, but %s", http.DetectContentType(archive))
	}
	if err != nil {
		return Chart{}, err
	}
	loaded, err := g.library().load(files)
	return Chart{loaded, g.library()}, err
}

// A folder collects the files that Helm's loader would, which can read only the disk.
type folder struct {
	snapshot *workspace.Snapshot
	root     string
	ignored  *ignore.Rules
	files    []*loader.BufferedFile

	maxFileSize int64
}

func (f *folder) ignoreRules() (*ignore.Rules, error) {
	file := path.Join(f.root, ignore.HelmIgnore)
	if !f.snapshot.Exists(file) {
		return ignore.Empty(), nil
	}
	if f.snapshot.LeadsOut(file) {
		return nil, fmt.Errorf("%s %w", file, ErrLeadsOut)
	}
	stored, err := f.snapshot.Bytes(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return ignore.Parse(bytes.NewReader(stored))
}

// read adds the files beneath a folder of the chart. Like Helm, it follows links.
func (f *folder) read(dir string) error {
	own := f.snapshot.OwnPath(path.Join(f.root, dir))
	entries, err := f.snapshot.ReadDir(own)
	if err != nil {
		return fmt.Errorf("%s: %w", path.Join(f.root, dir), err)
	}
	for _, entry := range entries {
		name, stored := path.Join(dir, entry.Name()), path.Join(own, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		file, err := f.snapshot.Stat(path.Join(f.root, name)) // That path fails for links in a circle.
		switch {
		case err != nil:
			err = fmt.Errorf("%s: %w", path.Join(f.root, name), err)
		case f.ignored.Ignore(name, file):
		case file.IsDir() && name == ".git":
			// A chart at the top of a repository could print a CI job's token from there.
		case isLink && f.snapshot.LeadsOut(stored) && !f.snapshot.IsForeign(f.root):
			// A whole chart may lie elsewhere, as a downloaded one does.
			err = fmt.Errorf("%s %w", path.Join(f.root, name), ErrLeadsOut)
		case file.IsDir():
			err = f.read(name)
		case isLink:
			err = f.add(name, f.snapshot.OwnPath(stored))
		default:
			err = f.add(name, stored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) add(name, ownPath string) error {
	stored, err := f.snapshot.BytesUpTo(ownPath, f.maxFileSize)
	switch {
	case errors.Is(err, workspace.ErrTooLarge):
		return fmt.Errorf("%s is larger than Helm's limit of %d MiB", name, f.maxFileSize>>20)
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	f.files = append(f.files, &loader.BufferedFile{Name: name, Data: bytes.TrimPrefix(stored, []byte("\ufeff"))})
	return nil
}
