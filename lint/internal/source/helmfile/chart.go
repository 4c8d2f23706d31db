package helmfile

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// findChart reports false for a folder of manifests or a kustomization, which takes no values.
func (r *reader) findChart() bool {
	written := cmp.Or(r.entry.Get("chart"), r.entry.Get("directory"))
	name, snapshot := strings.TrimSpace(written.String()), r.loader.Snapshot
	local, version := workspace.Join(r.state.dir, name), r.entry.Get("version").Text()
	alias, rest, _ := strings.Cut(name, "/")
	repositories := slices.Concat(r.state.Get("repositories").Items(), r.state.repositories)
	at := slices.IndexFunc(repositories, func(repository *manifest.Value) bool {
		return repository.Get("name").String() == alias
	})
	r.Chart = release.Chart{Name: name, At: written.Place()}
	switch {
	case name == "":
		r.GiveUp(problem.Invalid(r.At, "helmfile refuses a release without a chart"))
	case snapshot.IsFolder(local):
		r.Chart = release.Chart{Path: local, At: written.Place()}
		return snapshot.Exists(path.Join(local, "Chart.yaml"))
	case strings.Contains(name, "::"), strings.Contains(name, "@") && strings.Contains(name, "?"):
		address, _, _ := strings.Cut(name, "?")
		r.Chart.Git, r.Chart.Name = true, address[strings.LastIndexAny(address, "/@")+1:]
	case at >= 0 && !snapshot.Exists(local):
		r.fromRepository(repositories[at], rest, version)
	case !written.Text().IsUnknown():
		r.Chart = source.ChartNamed(snapshot, text.Computed(name, written.Place()), "", r.state.dir)
		source.SetVersion(r.Spec, version)
		if r.Chart.Path != "" && !snapshot.Exists(local) && (r.isPrepared() || r.loader.isElsewhere(local)) {
			// It is made or fetched at the deploy.
			r.Chart = release.Chart{Git: true, Name: path.Base(local), At: written.Place()}
		}
	}
	r.Chart.Devel = r.setting("devel").IsTrue()
	return true
}

func (r *reader) fromRepository(repository *manifest.Value, name string, version text.Text) {
	url := repository.Get("url").String()
	if repository.Get("oci").IsTrue() {
		url = "oci://" + strings.TrimPrefix(url, "oci://")
		r.Chart = source.ChartNamed(r.loader.Snapshot, text.Computed(strings.TrimSuffix(url, "/")+"/"+name, r.Chart.At),
			"", r.state.dir)
	} else {
		r.Chart.Repository = cmp.Or(url, repository.Get("name").String())
		r.Chart.Name, r.Chart.Git = name, strings.HasPrefix(url, "git+")
	}
	r.Chart.Access.PlainHTTP = repository.Get("plainHttp").IsTrue()
	r.Chart.Access.InsecureTLS = repository.Get("skipTLSVerify").IsTrue()
	user, password := repository.Get("username").Text(), text.Hide(repository.Get("password").Text(), reference)
	if r.Secrets = append(r.Secrets, password); !text.Concat(text.Hide(user, reference), password).IsUnknown() {
		r.Chart.Access.Username, r.Chart.Access.Password = user.String(), password.String()
	}
	// For a registry, helmfile takes latest for no version.
	if version.String() == "latest" && helm.IsOCI(url) {
		version = text.Text{}
	}
	source.SetVersion(r.Spec, r.locked(name, version))
}

var stateExtension = regexp.MustCompile(`(\.ya?ml)?(\.gotmpl)?$`)

// locked returns the version of a chart that the lock file gives, if there is one.
func (r *reader) locked(name string, version text.Text) text.Text {
	lockFile := stateExtension.ReplaceAllString(r.state.file, "") + ".lock"
	if named := r.state.Get("lockFilePath").String(); named != "" {
		lockFile = workspace.Join(r.state.dir, named)
	}
	if !r.loader.Snapshot.Exists(lockFile) || version.IsUnknown() {
		return version
	}
	r.Files = append(r.Files, lockFile)
	lock, failure := manifest.First(r.loader.Parse(lockFile, r.Chart.At))
	if failure != nil {
		r.Report(failure)
	}
	if lock == nil {
		return version
	}
	for _, dependency := range lock.Get("dependencies").Items() {
		own := dependency.Get("version")
		if path.Base(dependency.Get("name").String()) == path.Base(name) &&
			helm.InRange(cmp.Or(version.String(), "*"), own.String()) {
			return own.Text()
		}
	}
	r.Report(&problem.Problem{
		Rule: rule.ChartUnavailable, At: cmp.Or(r.entry.Get("version"), r.entry.Get("chart")).Place(), Help: "run `helmfile deps`, and commit the lock file",
		Message: "helmfile refuses this release, since " + lockFile + " has no version of " + name + " that fits",
	})
	return version
}
