package shell

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source"
)

type gitLabPipeline struct {
	*runner
	top *yamlpos.Node
	// used holds the scripts that some job has run.
	used map[*yamlpos.Node]bool
	// takesFiles says that a job may start with files from elsewhere.
	takesFiles bool
}

// A gitLabJob is a job and those that it extends, weakest first. A nil stands
// for one in another file.
type gitLabJob []*yamlpos.Node

// globalKeywords are the keys of a pipeline that name no job.
var globalKeywords = []string{
	"after_script", "before_script", "cache", "default", "image", "include", "services", "stages", "variables", "workflow",
}

func readGitLab(r *runner, name string, file *text.File) source.Found {
	p := gitLabPipeline{runner: r, top: r.parsePipeline(), used: map[*yamlpos.Node]bool{}}
	p.takesFiles = path.Join(r.repository.Root, ".gitlab-ci.yml") != name ||
		slices.ContainsFunc([]string{"artifacts:", "cache:", "include:", "GIT_SUBMODULE"}, func(word string) bool {
			return strings.Contains(file.Content, word)
		})

	// The top level may hold the default scripts, in their older form.
	templates := []*yamlpos.Node{p.top}
	for _, entry := range p.top.Merged() {
		switch name := entry.Key.Value; {
		case strings.HasPrefix(name, "."), name == "default":
			templates = append(templates, entry.Value)
		case !slices.Contains(globalKeywords, name):
			p.runJob(p.lineage(entry.Value, 0))
		}
	}
	// A job in another file may extend these, with any variables.
	for _, template := range slices.Backward(templates) {
		script := cmp.Or(template.Get("script"), template.Get("before_script"), template.Get("after_script"))
		if script != nil && !p.used[script] {
			p.runJob(append(p.lineage(template, 0), nil))
		}
	}
	return p.found
}

func (p *gitLabPipeline) lineage(job *yamlpos.Node, depth int) gitLabJob {
	if job == nil || depth > maxDepth || !p.spend(bytesPerStep) {
		return gitLabJob{nil}
	}
	parents := job.Get("extends").List()
	if parent := job.Get("extends"); parent.String() != "" {
		parents = []*yamlpos.Node{parent}
	}
	var lineage gitLabJob
	for _, parent := range parents {
		lineage = append(lineage, p.lineage(p.top.Get(parent.String()), depth+1)...)
	}
	return append(lineage, job)
}

func (j gitLabJob) get(key string) *yamlpos.Node {
	for _, level := range slices.Backward(j) {
		if value := level.Get(key); value != nil {
			return value
		}
	}
	return nil
}

func (p *gitLabPipeline) runJob(job gitLabJob) {
	isComplete := !slices.Contains(job, nil)
	setting := func(key string) *yamlpos.Node {
		if own := job.get(key); own != nil || !isComplete || job.get("inherit") != nil {
			return own
		}
		return cmp.Or(p.top.Get("default", key), p.top.Get(key))
	}
	// The runner takes bash where the image has it.
	shell := "bash"
	image := cmp.Or(setting("image").Get("name"), setting("image")).String()
	if strings.Contains(image, "alpine") || strings.Contains(image, "busybox") {
		shell = "sh"
	}
	p.startJob()
	p.files.anyMayAppear = p.takesFiles || !isComplete
	variables := p.variablesOf(job)
	for _, sections := range [][]*yamlpos.Node{{setting("before_script"), job.get("script")}, {setting("after_script")}} {
		var lines []text.Text
		for _, section := range sections {
			lines = p.appendLines(lines, section, 0)
		}
		p.start(p.root, shell)
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			p.set(name, variable{p.expandVariables(variables[name], variables, 0)})
		}
		p.runScript(text.Concat(lines...))
	}
}

// appendLines flattens a script, which may nest lists and refer to others.
func (p *gitLabPipeline) appendLines(lines []text.Text, script *yamlpos.Node, depth int) []text.Text {
	if script == nil || depth > maxDepth || !p.spend(bytesPerStep+len(script.Value)) {
		return lines
	}
	p.used[script] = true
	if script.Kind == yamlpos.Scalar {
		return append(lines, text.Hide(script.Text(), gitLabInput), text.Plain("\n"))
	}
	if script.Tag != "!reference" {
		for _, item := range script.Items {
			lines = p.appendLines(lines, item, depth+1)
		}
		return lines
	}
	target := p.top
	for _, key := range script.Items {
		target = target.Get(key.String())
	}
	if target == nil {
		return append(lines, text.Plain("source "+text.StandIn+"\n")) // It is in another file, and may do anything.
	}
	return p.appendLines(lines, target, depth+1)
}

// gitLabInput matches what GitLab fills in before any shell sees the text.
var gitLabInput = regexp.MustCompile(`(?s)\$\[\[.*?\]\]`)

// variablesOf returns the variables that a job has for sure, not yet expanded.
func (p *gitLabPipeline) variablesOf(job gitLabJob) map[string]text.Text {
	variables := map[string]text.Text{}
	if job.get("inherit") == nil {
		job = slices.Concat(gitLabJob{p.top}, job)
	}
	for _, level := range job {
		if declared := level.Get("variables"); level == nil || declared != nil && declared.Kind != yamlpos.Mapping {
			clear(variables)
		}
		for _, entry := range level.Get("variables").Merged() {
			value := cmp.Or(entry.Value.Get("value"), entry.Value)
			variables[entry.Key.Value] = text.Hide(envValue(value), gitLabInput)
			// These are there to be filled in by whoever starts the pipeline.
			if value.String() == "" || entry.Value.Get("description") != nil || entry.Value.Get("expand") != nil {
				delete(variables, entry.Key.Value)
			}
		}
	}
	overriding := slices.Clone(job.get("parallel").Get("matrix").List())
	for _, rule := range slices.Concat(p.top.Get("workflow", "rules").List(), job.get("rules").List()) {
		overriding = append(overriding, rule.Get("variables"))
	}
	for _, override := range overriding {
		for _, entry := range override.Merged() {
			delete(variables, entry.Key.Value)
		}
	}
	return variables
}

var variableUse = regexp.MustCompile(`\$(\$|\w+|\{\w+\})`)

// expandVariables expands the variables within a variable, as GitLab does
// before the shell starts.
func (p *gitLabPipeline) expandVariables(value text.Text, variables map[string]text.Text, depth int) text.Text {
	if !p.spend(bytesPerStep + len(value.String())) {
		return unknown()
	}
	return value.Replace(variableUse, func(use text.Range) text.Text {
		name, at := strings.Trim(use.Of(value.String())[1:], "{}"), value.Locate(use)
		inner, known := variables[name]
		switch {
		case name == "$":
			return text.Computed("$", at)
		case name == "CI_PROJECT_DIR":
			return text.Computed(p.root, at)
		case !known || depth == maxTrail:
			return text.Unknown(at)
		}
		stop := text.Stop{Span: at.Span, Message: "it is used here, as $" + name}
		return p.expandVariables(inner, variables, depth+1).Via(stop)
	})
}
