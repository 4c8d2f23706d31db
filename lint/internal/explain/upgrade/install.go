package upgrade

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Install returns what stops a first install of a release that Helm renders.
func Install(state State) (obstacles []lint.Obstacle) {
	s, spec := newSide(state), state.Evaluation.Spec
	if !s.renders {
		return nil
	}
	obstacles = s.printedTwice()
	if !spec.Deployer.Tool.KeepsRecord() {
		return obstacles
	}
	if !s.chart.FitsRecord(s.values, s.result.Files) {
		largest := slices.MaxFunc(slices.Concat(s.chart.Chart.Templates(), s.chart.Files()), func(a, b helm.File) int {
			return len(a.Data) - len(b.Data)
		})
		obstacles = append(obstacles, lint.Obstacle{
			What: "makes a release that Helm cannot store, since it is larger than the 1 MiB that a Secret holds",
			Help: "the Secret holds every file of the chart, and the largest is " + largest.Name + "; list those that no template needs in .helmignore",
		})
	}
	if !spec.IsUpgrade {
		obstacles = slices.Concat(obstacles, s.emptyCRDFiles(), s.earlyKinds())
	}
	return obstacles
}

// onlyComments matches a YAML file with no document in it.
var onlyComments = regexp.MustCompile(`\A(\s+|---|#.*)*\z`)

func (s *side) emptyCRDFiles() (obstacles []lint.Obstacle) {
	instance, err := s.chart.Instance(s.values)
	if err != nil || s.deployer().Tool != release.Helm || s.deployer().CRDs == release.SkipCRDs {
		return nil
	}
	for _, file := range instance.CRDFiles() {
		if !bytes.Contains(file.Data, []byte("\nkind:")) && onlyComments.Match(file.Data) {
			what := "makes Helm's install fail, since " + file.Name + " holds no object"
			obstacles = append(obstacles, lint.Obstacle{What: what, Help: "remove the file"})
		}
	}
	return obstacles
}

// earlyKinds finds the objects whose kind the cluster lacks, since Helm looks all up before it creates a CRD.
func (s *side) earlyKinds() (obstacles []lint.Obstacle) {
	if s.Evaluation.Spec.NoCluster {
		return nil
	}
	printed := s.result.CRDs()
	for _, o := range s.output.All() {
		kind := kube.Kind{Group: o.Group, Kind: o.Kind}
		isLate := len(kube.Defining(kind, printed)) > 0 && len(kube.Defining(kind, s.crdFiles)) == 0
		if o.Group == "" || !isLate || s.isHook(o) {
			continue
		}
		// A later release finds the CRD of the first, so this may never have shown.
		obstacles = append(obstacles, lint.Obstacle{
			What: "renders " + o.String() + " beside the CRD of its kind, so a first install fails: Helm looks up every kind before it creates anything",
			Help: "install the CRD first, from crds/ or by a release of its own", MayDeploy: true,
			Update: s.needs(o.ID, func(objects *object.Set) bool { return objects.Get(o.ID) != nil }, o.Template),
		})
	}
	return obstacles
}

func (s *side) printedTwice() (obstacles []lint.Obstacle) {
	spec := s.Evaluation.Spec
	for _, o := range s.result.Objects().All() {
		last := s.result.Objects().Get(o.ID)
		if last == o || !o.IsApplied || strings.Contains(o.Name, text.StandIn) {
			continue
		}
		isTwice := func(objects *object.Set) bool {
			isOther := func(other *object.Object) bool { return other.ID != o.ID || s.isHook(other) }
			return len(slices.DeleteFunc(slices.Clone(objects.All()), isOther)) > 1
		}
		// The stored templates may put random text into the names.
		if !isTwice(s.result.Objects()) || !isTwice(s.Renderer.AsUpgrade(s.values)) {
			continue
		}
		isRefused := spec.Deployer.Tool == release.Helm && spec.Helm() != helm.Helm4 && !spec.AssumesHelmVersion
		outcome, mayDeploy := "Helm 3's install fails", !isRefused || spec.IsUpgrade
		if mayDeploy {
			outcome = "only one of the two counts"
		}
		obstacles = append(obstacles, lint.Obstacle{
			What:   fmt.Sprintf("renders %s twice, so %s", o.ID, outcome),
			Help:   "give one of the two another name, or switch it off; the second is in " + last.Template,
			Update: s.needs(o.ID, isTwice, o.Template, last.Template), IsRepeat: true, MayDeploy: mayDeploy,
		})
	}
	return obstacles
}

// needs traces the trouble with an object to the overrides that some templates need to show it.
func (s *side) needs(id object.ID, isTroubled trouble, templates ...string) lint.Update {
	u := lint.Update{Kind: id.Kind, Object: id.String()}
	for _, o := range s.Needs(experiment.Fault{
		Scope: s.Scope(templates...),
		IsIn:  func(result *render.Result) bool { return isTroubled(result.Objects()) },
	}, s.Base.Pieces(s.Merged.Root)) {
		u.Culprits = append(u.Culprits, o.Path)
	}
	return u
}
