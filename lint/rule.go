package lint

import "iter"

// A Rule names one kind of mistake.
type Rule struct {
	Name string
	// Severity is the usual one. A finding may have another.
	Severity Severity
	// Doc is Markdown. Its first line sums the rule up.
	Doc string
	// Run looks for the mistake in one release. It is nil for a rule whose
	// findings come from reading the user's files or loading the chart.
	Run func(*Pass)
}

// A Pass is a rule's view of one release. A rule asks it for everything, and
// neither prints nor writes.
//
// Output means what the release renders once every failure is neutralised.
type Pass struct {
	// Failures yields the failures that no earlier rule has explained.
	Failures iter.Seq[*Failure]
	// Overrides yields the overrides, outermost first, apart from those within
	// one that is already reported. Only the key of an unknown one can be reported.
	Overrides iter.Seq[*Override]
	Subcharts []Subchart
	// Lost holds the overrides that the deploy tool keeps from Helm.
	Lost []Lost
	// Upgrade holds no change unless the release is compared with what it was.
	Upgrade Upgrade
	// Obstacles holds what stops a first install.
	Obstacles []Obstacle

	// Default returns what the chart or its subcharts declare at a path.
	Default func(Path) (any, bool)
	// RepeatsDefault reports whether an override says what the chart says anyway.
	RepeatsDefault func(*Override) bool
	// Final returns what templates see at a path.
	Final func(Path) (any, bool)
	// Usage returns what templates can do with the value at a path.
	Usage func(Path) Usage
	// Keys returns the keys of the map at a path that the chart declares or reads.
	Keys func(Path) []string
	// Paths returns every key that the chart declares or reads, at any depth.
	Paths func() []Path
	// Closest returns the candidate that a word is most likely a misspelling of, or "".
	Closest func(word string, candidates []string) string
	// Slip is Closest among names that may be alike on purpose. It takes one wrong letter in a long word.
	Slip func(name string, candidates []string) string
	// Prints reports whether the output contains a text, however YAML or a Secret spells it.
	Prints func(string) bool
	// PassesOn reports whether a text goes to an Application or a HelmRelease
	// that the release prints, and so to another chart.
	PassesOn func(string) bool
	// Words returns the constants that templates compare the value at a path with.
	Words func(Path) []string
	// LacksFile reports whether templates give the value at a path to .Files.Get,
	// and the chart has no file of that name.
	LacksFile func(path Path, name string) bool
	// Readings returns the values that a text may be meant as, the likeliest first: [a, b] is a list.
	Readings func(text string) []any
	// Try renders the release with changes, and compares the output.
	Try func(...Change) Effect
	// Idle returns those of some overrides that can have any value with no change in the output, after any changes.
	Idle func([]*Override, ...Change) []*Override

	Report func(Diagnostic)
}

// A Lost is an override that never reaches Helm.
type Lost struct {
	Key   Path
	Value any
	// Why says what the deploy tool does, and Help what the user can.
	Why, Help string
}

// A Subchart is a dependency under one of its names.
type Subchart struct {
	// Path is where its values go. It ends in the alias, if there is one.
	Path Path
	// Name is the one in its own Chart.yaml.
	Name string
	// Switches are its conditions and tags.
	Switches []Path
	Library  bool
}

// Usage is what a chart's templates can do with a value, whatever the other
// values are.
type Usage struct {
	// Read says that a template, or Helm, can read the value or a part of it.
	Read bool
	// Computed says that a template might read it all the same, since one
	// takes all values at once or computes a top-level key.
	Computed bool
	// InSchema says that a values.schema.json names the key, which no template reads.
	InSchema bool
	// Direct says that a template handles the value itself, and not only as
	// part of a map or list that it passes on whole.
	Direct bool
	// Tested says that a condition looks at it.
	Tested bool
	// Defaulted says that it goes through the default function, and DefaultsToTrue that this puts true in its place.
	Defaulted, DefaultsToTrue bool
	// Merged says that it is in a map whose empty values merge fills in from another.
	Merged bool
	// Needs holds the switches that keep the templates of this release from it, by their conditions alone.
	Needs []Switch
}

// A Switch is a value that has to be different for some lines of a template to run.
type Switch struct {
	// Path is nil if it is the cluster that lacks something. Value then names that API.
	Path Path
	// Value is what it has to be, or nil if no one value is called for.
	Value any
}

// An Effect is the difference that changes make to the output, apart from checksums and random fields.
type Effect struct {
	// Renders is false if Helm fails with the changes, or without them. Fields is empty then.
	Renders bool
	Fields  []FieldChange
}

// None reports whether the release renders, and to the same output.
func (e Effect) None() bool { return e.Renders && len(e.Fields) == 0 }

// A FieldChange is one difference between two outputs. Before or After is nil
// for what only the other has. A Secret's data is decoded.
type FieldChange struct {
	// Object is kind/name.
	Object        string
	Field         Path
	Before, After any
}

// A Diagnostic is a rule's report. It is about an Override, explains a
// Failure, or both. Otherwise it is about a Lost override or an Update.
type Diagnostic struct {
	// Override defaults to the culprit of the Failure.
	Override *Override
	// AtKey points at the override's key instead of its value.
	AtKey   bool
	Failure *Failure
	Lost    *Lost
	Update  *Update
	// Severity defaults to that of the rule.
	Severity      Severity
	Message, Help string
	// IfShared, if not nil, replaces the advice where another release still needs the override.
	IfShared *Sharing
	// Unless lowers a warning to an info if any release of the same chart sets one of these keys.
	Unless []Path
	// Rival is the same key in another layer.
	Rival *Override
	// Fixes are candidates, best first. The first that holds is offered.
	Fixes []Suggestion
}

// Sharing is what remains to do about an override that has to stay.
type Sharing struct {
	// Addition says what to set beside it, if that is known. IsDone says that this is set already.
	Addition string
	IsDone   bool
}

// A Suggestion is a fix that a rule proposes and has not tried.
type Suggestion struct {
	Title string
	// Safe says that it keeps what the user meant. The fix is still a guess if
	// it changes a shape, or any output but the fields that were wrong.
	Safe    bool
	Changes []Change
}
