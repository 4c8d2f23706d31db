package lint

import "encoding/json"

// A Status says what happens to a release or an object.
type Status string

// The statuses. Only an object can be Renamed, and only a release Uncompared.
const (
	Added      Status = "added"
	Removed    Status = "removed"
	Changed    Status = "changed"
	Renamed    Status = "renamed"
	Uncompared Status = "uncompared"
)

// A ChangedObject is one object that will be different. No field holds a secret.
type ChangedObject struct {
	// Object is kind/name, and so is Old for one that is Renamed. Namespace is empty for the release's.
	Object    string `json:"object"`
	Old       string `json:"old,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Status    Status `json:"status"`
	// Causes are those of the status. There are none if that is Changed, or the status of the whole release.
	Causes []Cause        `json:"causes,omitempty"`
	Fields []ChangedField `json:"fields"`
	// Folded counts the checksums and version labels that change too.
	Folded int `json:"folded"`
	// Restarts says that its pods are replaced.
	Restarts bool `json:"restarts"`
}

// A ChangedField is one field that will be different.
type ChangedField struct {
	// Field names list items where it can, as in containers[web].image.
	Field string `json:"field"`
	// Before and After are one line of JSON, or empty for nothing. Of a list of
	// words or a text of several lines, they hold only what differs.
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
	Causes []Cause         `json:"causes"`
}

// A Cause is what brings a change about.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// Key is empty for overrides that do it only together.
	Key string `json:"key,omitempty"`
	// Location is that of an override, unless it was taken out.
	Location Location `json:"location,omitzero"`
	// Retired marks an override that has lost its effect.
	Retired bool `json:"retired,omitempty"`
}

// A CauseKind says where a cause lies.
type CauseKind string

// The kinds. What no value explains is the doing of a template, or with the
// same chart that of the release's name, namespace or cluster.
const (
	ByOverride CauseKind = "override"
	ByDefault  CauseKind = "default"
	ByTemplate CauseKind = "template"
	ByRelease  CauseKind = "release"
)
