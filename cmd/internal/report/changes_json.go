package report

import (
	"bytes"
	"encoding/json"

	"github.com/helmvet/helmvet/lint/check"
)

type jsonChangedRelease struct {
	Name     string              `json:"name"`
	Location jsonLocation        `json:"location,omitzero"`
	Status   check.Status        `json:"status"`
	OldChart string              `json:"old_chart,omitempty"`
	Chart    string              `json:"chart,omitempty"`
	Objects  []jsonChangedObject `json:"objects"`
}

type jsonChangedObject struct {
	Object    string             `json:"object"`
	Old       string             `json:"old,omitempty"`
	Namespace string             `json:"namespace,omitempty"`
	Status    check.Status       `json:"status"`
	Causes    []jsonCause        `json:"causes,omitempty"`
	Fields    []jsonChangedField `json:"fields"`
	Folded    int                `json:"folded"`
	Restarts  bool               `json:"restarts"`
}

type jsonChangedField struct {
	Field  string          `json:"field"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
	Causes []jsonCause     `json:"causes"`
}

type jsonCause struct {
	Kind     string       `json:"kind"`
	Key      string       `json:"key,omitempty"`
	Location jsonLocation `json:"location,omitzero"`
	Retired  bool         `json:"retired,omitempty"`
}

// ChangesJSON prints changes as JSON.
func ChangesJSON(out *bytes.Buffer, changes *check.Changes) {
	encodeJSON(out, struct {
		Version   int                  `json:"version"`
		Releases  []jsonChangedRelease `json:"releases"`
		Unchanged int                  `json:"unchanged"`
		Findings  []jsonFinding        `json:"findings"`
	}{
		jsonVersion, convert(changes.Releases, newJSONChangedRelease), changes.Unchanged,
		convert(changes.Findings, newJSONFinding),
	})
}

func newJSONChangedRelease(r check.ChangedRelease) jsonChangedRelease {
	objects := convert(r.Objects, func(o check.ChangedObject) jsonChangedObject {
		shown := jsonChangedObject{
			Object: o.Object, Old: o.Old, Namespace: o.Namespace, Status: o.Status, Folded: o.Folded, Restarts: o.Restarts,
		}
		if o.Status != check.Changed && r.Status == check.Changed {
			shown.Causes = newJSONCauses(o.Causes)
		}
		shown.Fields = convert(o.Fields, func(f check.ChangedField) jsonChangedField {
			return jsonChangedField{f.Field, json.RawMessage(f.Before), json.RawMessage(f.After), newJSONCauses(f.Causes)}
		})
		return shown
	})
	return jsonChangedRelease{r.Name, newJSONLocation(r.Location), r.Status, r.OldChart, r.Chart, objects}
}

func newJSONCauses(causes []check.Cause) []jsonCause {
	if len(causes) == 0 {
		return []jsonCause{{Kind: "template"}}
	}
	return convert(causes, func(c check.Cause) jsonCause {
		if c.IsDefault {
			return jsonCause{Kind: "default", Key: c.Key}
		}
		return jsonCause{"override", c.Key, newJSONLocation(c.Location), c.IsRetired}
	})
}
