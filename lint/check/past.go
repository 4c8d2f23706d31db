package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A past is what the releases were before the change that From, Since or Staged names.
type past struct {
	*run
	// fleet finds them when it is first called.
	fleet func() *fleet.Fleet
	// deleted are the files that a staged change takes away.
	deleted []string
}

// lookBack leads to the releases as they were, if an option asks for that.
func (r *run) lookBack() (err error) {
	if r.From+r.Since == "" && !r.Staged {
		return nil
	}
	old := new(*r)
	old.search = &fleet.Search{
		CommandLine: r.search.CommandLine, Paths: r.search.Paths, RuleNames: r.search.RuleNames, Config: r.config,
		HelmVersion: r.HelmVersion, Vars: r.Vars, VarFiles: r.VarFiles, Tasks: r.tasks, TaskPrefix: "earlier ",
		IsConfigNamed: r.search.IsConfigNamed, Evaluator: r.inspector.Evaluator,
	}
	r.past = &past{run: old, fleet: sync.OnceValue(func() *fleet.Fleet {
		found := old.search.Discover(old.snapshot)
		if r.From == "" {
			old.useCatalogOf(found)
		}
		return found
	})}
	switch {
	case r.From != "" && (r.Since != "" || r.Staged):
		err = errors.New("give --from without --since and --staged")
	case r.From != "":
		old.search.CommandLine, err = r.onOldChart()
	default:
		err = r.past.goBack(r)
	}
	return err
}

// onOldChart returns the release of the command line with the chart of From.
func (r *run) onOldChart() (source.Unit, error) {
	unit := r.search.CommandLine
	if unit == nil {
		return nil, errors.New("--from is for one chart, as in helmvet lint ./chart --from ./old; for a repository use --since")
	}
	old := unit(r.snapshot).Releases[0].Chart
	switch {
	case r.snapshot.Exists(r.From):
		old = release.Chart{Path: workspace.Clean(r.From), At: old.At}
	case strings.Contains(r.From, "://"):
		old = source.ChartNamed(r.snapshot, text.Computed(r.From, old.At), "", ".")
	case old.Path != "" || strings.Contains(r.From, "/") || path.Ext(r.From) == ".tgz":
		return nil, fmt.Errorf("--from %s: no such file or folder; a version will do only for a chart in a repository", r.From)
	default:
		old.Version = r.From
	}
	return func(snapshot *workspace.Snapshot) source.Found {
		found := unit(snapshot)
		found.Releases[0].Chart, found.Releases[0].HasLaterValues = old, true
		return found
	}, nil
}

// goBack has the past read a commit, where another run reads the disk.
func (p *past) goBack(present *run) (err error) {
	// With --from-ref, pre-commit names the files that differ from that commit.
	ref := cmp.Or(p.Since, p.snapshot.Getenv("PRE_COMMIT_FROM_REF"), "HEAD")
	if p.snapshot, err = present.search.Earlier(present.snapshot, ref); err != nil {
		return fmt.Errorf("--since %s: %w", ref, err)
	}
	if p.config, err = p.readConfig(); err != nil {
		p.config = &config.Config{} // The change may be what mends it.
	}
	p.charts = &charts{run: p.run, store: present.charts.store, session: &Session{isBrief: true}, present: present.charts}
	p.inspector = p.newInspector(present.inspector.Outputs)
	p.inspector.Readings = present.inspector.Readings
	p.search.Config, p.search.Evaluator = p.config, p.inspector.Evaluator
	if repository := present.search.Repository(present.snapshot); p.Staged {
		p.deleted = slices.DeleteFunc(p.snapshot.Tracked(repository.Root), func(file string) bool {
			_, isListed := slices.BinarySearch(repository.Files, file)
			return isListed || present.snapshot.Exists(file)
		})
	}
	return nil
}
