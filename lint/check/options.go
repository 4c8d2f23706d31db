// Package check finds releases, renders them offline with Helm's engine, and
// runs helmvet's rules on them.
//
// A template can loop or allocate without end, and Go cannot stop it. A caller
// that has to outlive such a chart runs this package in a child process, and
// follows it with [Options.Progress].
package check

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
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
	// Config is the path of the configuration file. If it is empty, each
	// .helmvet.yaml holds for its folder.
	Config string
	// Vars and VarFiles are Terraform's -var and -var-file.
	Vars, VarFiles []string
	// From is the chart that the one release ran on before: a folder, an archive,
	// or a version of the same remote chart. It adds the rules about upgrades.
	From string
	// Since is a Git ref. Each release is compared with what it was where that
	// and HEAD parted, and only what is new is reported. It takes the git program.
	Since string
	// Between holds two words as for Release. [Session.Changes] then compares those releases as they are now.
	Between []string
	// Staged says that the paths are the files of the coming commit, as a hook gets them. The files that it
	// deletes then count too, and so does what any of them meant to a release before. It takes the git program.
	Staged bool
	// Strict makes a warning of each named values file that no release reads.
	Strict bool
	// Fetch allows downloading charts. Nothing else uses the network.
	Fetch bool
	// Only, if not nil, names the rules whose findings are reported and fixed. Errors that keep
	// a release from being checked are still reported.
	Only []string
	// Fix says which fixes go into [Result.Rewrites].
	Fix FixLevel

	// Stdin is the content of the values file "-".
	Stdin []byte
	// Unsaved holds contents, by path, to use in place of the stored files.
	Unsaved map[string][]byte

	// Rules are the caller's own. They run before the built-in ones, for
	// several releases at once, and comments and configurations can name them.
	Rules []lint.Rule
	// Release picks one release by its name, for all calls but Run.
	// NAME@PLACE picks one among namesakes, and @PLACE all of a place.
	Release string

	// Progress, if not nil, is called as each task starts and ends, from one
	// goroutine at a time.
	Progress func(Event)
	// Serial runs one task at a time, so that a crash can be told to its task.
	Serial bool
	// Abandon lists tasks to skip, by [Event.Task], each with what went wrong
	// when it last ran, such as "ran for more than 30s". Each becomes a finding.
	Abandon map[string]string
}

// Skipped is put before each of the caller's own words among [Options.Arguments], so that findings count
// arguments as they were typed. A fix that spans such a word keeps it, and [Result.Arguments] leaves it out.
const Skipped = helmcli.Skipped

// A FixLevel says how far to trust fixes.
type FixLevel int

// The levels of trust.
const (
	FixNothing FixLevel = iota
	FixSafe
	FixUnsafe
)

// An Event reports the start or the end of a task.
type Event = task.Event

// A Result is the outcome of a run.
type Result struct {
	// Findings are in a stable order. With a FixLevel, they are the ones that
	// remain after the Rewrites.
	Findings []lint.Finding
	// Checked and Unchecked count releases.
	Checked, Unchecked int
	// UncheckedBy counts the latter by their reason.
	UncheckedBy map[string]int
	// Unchanged counts the releases that [Options.Since] has passed over, and Old
	// the errors and warnings that it has left out of the others.
	Unchanged, Old int
	// Removed counts the releases that the change takes away.
	Removed int
	// KindsWithoutCRD names the custom resources of which only the metadata was
	// checked, as in ServiceMonitor.monitoring.coreos.com.
	KindsWithoutCRD []string
	// UnreadFiles counts the files and folders that may deploy releases, and that helmvet does not read.
	UnreadFiles int
	// Unread says that the arguments were files, and no release reads them.
	Unread bool
	// UnreadValues are the files among the arguments that look like values, and that no release reads.
	UnreadValues []string

	// Rewrites are the files that fixes change. Run does not write them.
	Rewrites []Rewrite
	// Mended are the findings that their fixes end, each with its place before its own fix.
	Mended []lint.Finding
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
