// Package check finds releases, renders them offline with Helm's engine, and
// runs helmvet's rules on them.
//
// A template can loop or allocate without end, and Go cannot stop it. A caller
// that has to outlive such a chart runs this package in a child process, and
// follows it with [Options.Progress].
package check

import (
	"time"

	"github.com/helmvet/helmvet/lint"
)

// Options say what to check. Paths are relative to the working folder.
type Options struct {
	// Arguments are one of:
	//
	//   - a chart and Helm's flags, for one release;
	//   - files and folders, or nothing for the working folder;
	//   - a whole command: "helm", "upgrade", and so on.
	//
	// Findings count arguments by their index here.
	Arguments []string
	// Name is the release's name, when Arguments name a chart.
	Name string
	// HelmVersion is the version of the deploying Helm, for releases whose
	// deploy tool does not tell it. It is empty for the embedded one.
	HelmVersion string
	// Config is the path of the configuration file. If it is empty, the
	// nearest .helmvet.yaml is used.
	Config string
	// Vars and VarFiles are Terraform's -var and -var-file.
	Vars, VarFiles []string
	// Fetch allows downloading charts. Nothing else uses the network.
	Fetch bool
	// Timeout is the time that a caller will wait for one release, or 0 for 30
	// seconds. Experiments stop well within it, and report what they know.
	Timeout time.Duration
	// Fix says which fixes go into [Result.Rewrites].
	Fix FixLevel

	// Stdin is the content of the values file "-".
	Stdin []byte
	// Unsaved holds contents, by path, to use in place of the stored files.
	Unsaved map[string][]byte

	// Cache, if not nil, keeps charts loaded from one run to the next.
	Cache *Cache
	// Progress, if not nil, is called as each task starts and ends, from one
	// goroutine at a time.
	Progress func(Event)
	// Serial runs one task at a time, so that a crash can be told to its task.
	Serial bool
	// Abandon lists tasks to skip, by [Event.Task], each with what went wrong
	// when it last ran, such as "ran for more than 30s". Each becomes a finding.
	Abandon map[string]string
}

// A FixLevel says how far to trust fixes.
type FixLevel int

// The levels of trust.
const (
	FixNothing FixLevel = iota
	FixSafe
	FixUnsafe
)

// An Event reports the start or the end of a task: reading one group of
// files, downloading a chart, or checking one release.
type Event struct {
	// Task is the same in every run with the same options.
	Task string
	// Label describes the task to a user.
	Label string
	Ended bool
	// Download marks a task that waits for the network and has its own time-outs.
	Download bool
	// Done and Total count releases. Total is 0 until all are found.
	Done, Total int
}

// A Result is the outcome of a run.
type Result struct {
	// Findings are in a stable order. With a FixLevel, they are the ones that
	// remain after the Rewrites.
	Findings []lint.Finding
	// Checked and Unchecked count releases.
	Checked, Unchecked int
	// Unread says that the arguments were files, and no release reads them.
	Unread bool

	// Rewrites are the files that fixes change. Run does not write them.
	Rewrites []Rewrite
	// Fixed counts the fixes in Rewrites.
	Fixed int
	// Arguments are [Options.Arguments] with fixes applied, or nil if no fix
	// changes them. Findings still describe the arguments as they were given.
	// Secrets are masked.
	Arguments []string
}

// A Rewrite is the stored content of a file before and after fixes.
type Rewrite struct {
	File     string
	Old, New []byte
	// Diff shows the change in unified format, with secrets masked.
	Diff string
}

// A KeyTrace tells where one release's value came from, and what it changes.
// No field holds a secret.
type KeyTrace struct {
	Release string
	Key     string
	// Layers are the places that set the key, weakest first. The chart's
	// default, if there is one, comes first.
	Layers []TraceLayer
	// Set says that templates see a value at the key. Value is that value as
	// one line of JSON, and Shape its type.
	Set   bool
	Value string
	Shape lint.Shape
	// ReadBy are the template lines that can read the key.
	ReadBy []lint.TemplateLine
	// Changes are the manifest fields that depend on the value.
	Changes []FieldChange
	// Note says why something above is missing, such as a release that does
	// not render.
	Note string
}

// A TraceLayer is one setting of a traced key.
type TraceLayer struct {
	// Location is nowhere for the chart's default.
	Location lint.Location
	Default  bool
	// Value is one line of JSON.
	Value string
	// Wins says that all or part of this value reaches the templates.
	Wins bool
}

// A FieldChange is a part of the rendered output that a value decides.
type FieldChange struct {
	// Object is kind/name.
	Object string
	// Field is empty when the value decides whether the object exists.
	Field string
}
