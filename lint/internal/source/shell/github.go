package shell

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// readGitHub reads a workflow or a composite action.
func readGitHub(r *runner, name string, _ *text.File) source.Found {
	if dir := path.Dir(name); strings.HasSuffix("/"+dir, "/.github/workflows") {
		r.root = workspace.Absolute(workspace.Join(dir, "../.."))
	}
	top := r.parsePipeline()
	for _, entry := range top.Get("jobs").Merged() {
		r.startJob()
		job := gitHubJob{runner: r, workflow: top, job: entry.Value, checkout: r.root}
		job.env = job.withEnv(job.withEnv(nil, top), entry.Value)
		job.run()
	}
	if action := top.Get("runs"); action != nil {
		// The workflow that uses the action may have done anything before it.
		r.files.anyMayAppear = true
		job := gitHubJob{runner: r, job: action, checkout: r.root}
		job.run()
	}
	return r.found
}

type gitHubJob struct {
	*runner
	workflow, job *yamlpos.Node
	env           map[string]text.Text
	// checkout is the absolute path that stands for the job's workspace.
	checkout string
	// subfolder is where in the workspace this repository is, if not at the top.
	subfolder string
}

func (j *gitHubJob) run() {
	for _, step := range j.job.Get("steps").List() {
		if !j.spend(bytesPerStep + len(j.env)) {
			return
		}
		if step.Get("run") == nil {
			j.use(step.Get("uses").String(), step.Get("with"))
		} else {
			j.runStep(step)
		}
	}
}

// quietActions are the starts of the names of actions that make no file that
// a Helm command could read.
var quietActions = []string{
	"actions/checkout@", "actions/setup-", "aws-actions/", "azure/aks-set-context@", "azure/k8s-set-context@",
	"azure/login@", "azure/setup-", "docker/", "google-github-actions/get-gke-credentials@", "helm/kind-action@",
}

func (j *gitHubJob) use(action string, with *yamlpos.Node) {
	action = strings.ToLower(action)
	if !slices.ContainsFunc(quietActions, func(start string) bool { return strings.HasPrefix(action, start) }) {
		j.files.anyMayAppear = true
	}
	if !strings.HasPrefix(action, "actions/checkout@") {
		return
	}
	subfolder, repository := path.Clean(with.Get("path").String()), with.Get("repository").String()
	isOwn := repository == "" || strings.Contains(repository, "github.")
	switch {
	case subfolder == "." && !isOwn:
		j.checkout = text.StandIn
	case subfolder == ".":
		j.checkout = j.root
	case isOwn && with.Get("ref") == nil:
		j.subfolder = subfolder
	default:
		j.files.change(j.root, subfolder)
	}
	if subfolder != "." || with.Get("submodules") != nil || with.Get("ref") != nil {
		j.files.anyMayAppear = true
	}
}

func (j *gitHubJob) runStep(step *yamlpos.Node) {
	env := j.withEnv(j.env, step)
	j.start(".", j.shellOf(step))
	j.state.dir = j.checkout
	dir := path.Clean(j.evaluate(j.setting(step, "working-directory").Text(), env).String())
	if inside, found := strings.CutPrefix(dir+"/", j.subfolder+"/"); found && j.subfolder != "" {
		dir = "./" + inside
	}
	j.state.dir = j.state.resolve(dir)
	j.state.variables["GITHUB_WORKSPACE"] = variable{text.Plain(j.checkout)}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		j.set(name, variable{env[name]})
	}
	script := j.evaluate(step.Get("run").Text(), env)
	j.runScript(script)

	if code := script.String(); strings.Contains(code, "GITHUB_ENV") {
		// What a step appends there, later steps have in place of the job's value.
		maps.DeleteFunc(j.env, func(name string, _ text.Text) bool {
			return strings.Contains(code, name+"=") || strings.Contains(code, name+"<<") || !strings.Contains(code, "=")
		})
	}
}

// setting returns a setting of a step, or the default for it.
func (j *gitHubJob) setting(step *yamlpos.Node, name string) *yamlpos.Node {
	return cmp.Or(step.Get(name), j.job.Get("defaults", "run", name), j.workflow.Get("defaults", "run", name))
}

func (j *gitHubJob) shellOf(step *yamlpos.Node) string {
	switch shell := j.setting(step, "shell").String(); {
	case strings.Contains(shell, "${{"):
		return "sh"
	case shell != "":
		return programOf(shell)
	case j.job.Get("container") != nil:
		return "sh"
	case strings.HasPrefix(j.job.Get("runs-on").String(), "windows"):
		return "pwsh"
	}
	return "bash"
}

// withEnv returns outer with the env of a workflow, a job or a step on top.
func (j *gitHubJob) withEnv(outer map[string]text.Text, owner *yamlpos.Node) map[string]text.Text {
	env := map[string]text.Text{}
	if own := owner.Get("env"); own.IsNull() || own.Kind == yamlpos.Mapping {
		maps.Copy(env, outer)
	}
	for _, entry := range owner.Get("env").Merged() {
		env[entry.Key.Value] = j.evaluate(envValue(entry.Value), outer)
	}
	return env
}

var gitHubExpression = regexp.MustCompile(`(?s)\$\{\{.*?\}\}`)

// evaluate replaces the expressions that GitHub evaluates before any shell sees the text.
func (j *gitHubJob) evaluate(t text.Text, env map[string]text.Text) text.Text {
	return t.Replace(gitHubExpression, func(whole text.Range) text.Text {
		at, expression := t.Locate(whole), strings.TrimSpace(t.String()[whole.Start+len("${{"):whole.End-len("}}")])
		name, isEnv := strings.CutPrefix(expression, "env.")
		switch value, known := env[name]; {
		case expression == "github.workspace" && !strings.ContainsFunc(j.checkout, needsQuotes):
			return text.Computed(j.checkout, at)
		case !isEnv || !known || !j.spend(len(value.String())) || len(value.String()) > maxValueSize:
			return text.Unknown(at)
		}
		return env[name].Via(text.Stop{Span: at.Span, Message: "it is used here, as " + expression})
	})
}
