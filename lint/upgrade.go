package lint

// An Upgrade is the step from what a release was to what it is.
type Upgrade struct {
	// Chart names the new chart, as in "redis 14.1.0" or "the changed chart". It is empty if the chart is the same.
	Chart string
	// Move is a phrase such as "the new namespace", if the release does not stay what and where it was.
	Move string
	// IsRemoval says that the release is gone. Then there are only Orphans.
	IsRemoval bool
	// IsEdited reports whether the change gives a path another value.
	IsEdited func(Path) bool
	// Overruled returns the edit that the change makes to a weaker layer, in vain, beneath an override. It may be nil.
	Overruled func(*Override) *Override
	// OldDefaults are the overrides that changed nothing with the old chart, and now hold its default.
	OldDefaults []*Override
	Retired     []Retired
	Refusals    []Refusal
	Orphans     []Orphan
	Obstacles   []Obstacle
}

// A Retired is an override that had an effect, and has none with the new chart.
type Retired struct {
	Override *Override
	// Object is the kind/name of one that it used to change. It is empty if the override only repeated the old default.
	Object string
	// Successors are the keys that together do what it did.
	Successors []Successor
	// Switch is one that the new chart has off, and that would bring the effect back.
	Switch Path
}

// A Successor is a key of the new chart that puts a value where a retired key put it.
type Successor struct {
	Path Path
	// Value is what it has to be given, if that has another form than the old value.
	Value any
	// Switches are those that have to be set as well.
	Switches []Switch
	// IsSet says that the user has set it already, and Differs that this is to another value.
	IsSet, Differs bool
}

// An Update is what a deploy does to one object, traced to its cause.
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
	// MayDeploy says that only server-side apply refuses it, which the deploy tool may not use.
	MayDeploy bool
}

// An Orphan is an object with data that the release loses: a claim, a
// StatefulSet with claim templates, a Namespace or a CRD.
type Orphan struct {
	Update
	// Heir is the kind/name of what takes its place, or empty. HeirIn is its namespace, if that is another.
	Heir, HeirIn string
	// Claim is the name of a StatefulSet's first claim.
	Claim string
	// IsKept says that the data stays in the cluster. If not, Protection is the annotation that would keep it.
	IsKept     bool
	Protection string
	// IsHook says that it is deleted since it is now a hook.
	IsHook bool
	// Keeping is an override with which the object keeps its name, if there is one, and KeepingValue its value.
	Keeping      Path
	KeepingValue string
}

// An Obstacle is something that the deploy tool stumbles over, though each object is valid.
type Obstacle struct {
	Update
	// What goes on from its cause, as in "makes the upgrade fail: …". Help says what the user can do.
	What, Help string
	// IsRepeat says that the object is rendered twice.
	IsRepeat bool
	// MayDeploy says that the deploy may go through all the same.
	MayDeploy bool
}
