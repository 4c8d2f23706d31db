package eval

import (
	"maps"
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// Limits on one run. A step is one expression, or one element or bytesPerStep
// of a value that is copied.
const (
	maxSteps = 1_000_000
	// stepsPerInstance lets the allowance grow with the number of releases.
	stepsPerInstance = 500
	bytesPerStep     = 64
	maxValueSize     = workspace.MaxFileSize / bytesPerStep
	maxDepth         = 1000
	maxInstances     = 10_000
)

// A Run evaluates one root module. It is not safe for concurrent use.
type Run struct {
	Reader *config.Reader
	// Dir is the folder that Terraform would run in.
	Dir string
	// Unit, if not nil, has Terragrunt run it.
	Unit *Unit
	// Vars and VarFiles are Terraform's -var and -var-file.
	Vars, VarFiles []string
	Environment    string // It is the name that the VarFiles go by, if any.

	// Secrets are the sensitive texts met so far.
	Secrets []text.Text

	repository *source.Repository
	// failures are those of the expression at hand, which try() may yet catch.
	// Settled ones are past catching.
	failures, settled []problem.Problem
	exceeded          *problem.Problem
	steps, depth      int
	instances         int
	// read collects the paths that file functions are given.
	read map[string]bool
	// reading is the file of Terragrunt that is being evaluated, if there is one.
	reading reading
}

// NewRun returns a run in a folder, with the variables that helmvet is given.
func NewRun(repository *source.Repository, reader *config.Reader, dir string) *Run {
	return &Run{
		Reader: reader, Dir: dir, Vars: repository.Vars, VarFiles: repository.VarFiles,
		repository: repository, read: map[string]bool{},
	}
}

// Getenv returns a variable of the environment.
func (r *Run) Getenv(name string) string { return r.Reader.Snapshot.Getenv(name) }

// Locate returns the clean path of a name that is relative to the folder that Terraform runs in.
func (r *Run) Locate(name string) string {
	switch {
	case r.reading.file != "":
		return workspace.Join(path.Dir(r.reading.file), name)
	case r.Unit != nil:
		return r.Unit.locate(r.Reader.Snapshot, name)
	}
	return workspace.Join(r.Dir, name)
}

// Problems returns what has gone wrong so far.
func (r *Run) Problems() []problem.Problem {
	problems := slices.Concat(r.settled, r.failures)
	if r.exceeded != nil {
		problems = append(problems, *r.exceeded)
	}
	return problems
}

// IsExhausted reports whether a limit was hit. From then on, every value is unknown.
func (r *Run) IsExhausted() bool { return r.exceeded != nil }

// Reads returns the paths of the files that the values evaluated by do depend on.
func (r *Run) Reads(do func()) []string {
	outer := r.read
	r.read = map[string]bool{}
	do()
	paths := slices.Sorted(maps.Keys(r.read))
	r.read = outer
	return paths
}

// Quietly is Reads for what is allowed to fail without a word.
func (r *Run) Quietly(do func()) []string {
	failures, settled := len(r.failures), len(r.settled)
	paths := r.Reads(do)
	r.failures, r.settled = r.failures[:failures], r.settled[:settled]
	return paths
}

func (r *Run) noteRead(paths ...string) {
	for _, path := range paths {
		r.read[path] = true
	}
}

// attempt evaluates something that is allowed to fail.
func (r *Run) attempt(evaluate func() *Value) (v *Value, succeeded bool) {
	before := len(r.failures)
	v = evaluate()
	succeeded = len(r.failures) == before
	r.failures = r.failures[:before]
	return v, succeeded
}

// fail records an expression that has no value. It is no error, since a module
// is often checked without the inputs that its users give it.
func (r *Run) fail(at text.Place, format string, args ...any) *Value {
	return r.report(*problem.Skipped(at, "this expression went unchecked: "+format, args...))
}

func (r *Run) report(p problem.Problem) *Value {
	r.failures = append(r.failures, p)
	return unknown(p.At)
}

func (r *Run) exceed(at text.Place, format string, args ...any) {
	if r.exceeded == nil {
		r.exceeded = problem.OverLimit(at, "the rest of this root module was not evaluated: "+format, args...)
	}
}

// spend counts the making of a value, and reports whether the run may go on.
func (r *Run) spend(size int, at text.Place) bool {
	if size > maxValueSize {
		r.exceed(at, "a value may hold %d elements or %d MiB", maxValueSize, workspace.MaxFileSize>>20)
	}
	if r.steps += size; r.steps > maxSteps+r.instances*stepsPerInstance {
		r.exceed(at, "it takes more than %d steps", maxSteps+r.instances*stepsPerInstance)
	}
	return r.exceeded == nil
}

// Conceal notes the secrets in a value, and returns it marked as sensitive.
func (r *Run) Conceal(v *Value) *Value {
	r.Secrets = append(r.Secrets, v.Texts()...)
	return v.asSensitive()
}
