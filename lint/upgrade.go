package lint

// An Upgrade is the step from what a release was to what it is.
type Upgrade struct {
	// Chart names the new chart, as in "redis 14.1.0" or "the changed chart". It is empty if the chart is the same.
	Chart   string
	Retired []Retired
	// Refusals and Orphans take renders to find.
	Refusals func() []Refusal
	Orphans  func() []Orphan
}

// A Retired is an override that had an effect, and has none with the new chart.
type Retired struct {
	Override *Override
	// Object is the kind/name of one that it used to change.
	Object string
	// Successors are the keys that together do what it did.
	Successors []Successor
	// Switch is one that the new chart has off, and that would bring the effect back.
	Switch Path
}

// A Successor is a key of the new chart that puts a value where a retired key put it.
type Successor struct {
	Path Path
	// Need is the shape that it takes, if that is another.
	Need Shape
	// IsSet says that the user has set it already.
	IsSet bool
}

// An Update is what an upgrade does to one object, traced to its cause.
type Update struct {
	// Object is kind/name.
	Kind, Object string
	// Culprits are the changed overrides that bring it about. With none, the chart does.
	Culprits []Path
	// IsLeftOut says that the first culprit is no longer set.
	IsLeftOut bool
	// InDoubt says that it may only come of not knowing the old values.
	InDoubt bool
}

// A Refusal is an update that the API refuses.
type Refusal struct {
	Update
	// Fields are those that it refuses, and Cause is that of the first.
	Fields []string
	Cause  string
	// Changed are the fields that differ, which may lie within those.
	Changed []string
	// IsHook marks a hook that is not deleted first, and Expires a Job that may be gone by then.
	IsHook, Expires bool
}

// An Orphan is a claim, or a StatefulSet with claim templates, that the release no longer has.
type Orphan struct {
	Update
	// Heir is the kind/name of what takes its place, or empty.
	Heir string
	// Claim is the name of a StatefulSet's first claim.
	Claim string
	// IsKept says that the claims stay in the cluster.
	IsKept bool
	// Keeping is an override with which the object keeps its name, if there is one, and KeepingValue its value.
	Keeping      Path
	KeepingValue string
}
