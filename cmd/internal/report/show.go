package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// ListText prints a row for each release.
func ListText(out *bytes.Buffer, releases []check.ListedRelease) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tDECLARED\tCHART\tVALUES\tCHECKED")
	for _, r := range releases {
		declared := fmt.Sprintf("%s:%d", r.Location.File, r.Location.Line)
		switch {
		case r.Guessed:
			declared = "guessed"
		case r.Location.File == "":
			declared = "command line"
		}
		checked := "yes"
		if !r.Checked {
			checked = "no: " + r.Reason
		}
		cells := []string{
			strings.TrimSuffix(r.Name+"@"+r.Environment, "@"), declared, strings.TrimSpace(r.Chart + " " + r.Version),
			strings.Join(r.Files, ", "), checked,
		}
		fmt.Fprintln(table,
			strings.Join(convert(cells, func(cell string) string { return cmp.Or(display.Line(cell), "-") }), "\t"))
	}
	_ = table.Flush() // A buffer takes every write.
}

type jsonRelease struct {
	Name        string       `json:"name"`
	Environment string       `json:"environment,omitempty"`
	Location    jsonLocation `json:"location"`
	Guessed     bool         `json:"guessed"`
	Chart       string       `json:"chart"`
	Version     string       `json:"version"`
	Files       []string     `json:"files"`
	Checked     bool         `json:"checked"`
	Reason      string       `json:"reason"`
}

// ListJSON prints releases as JSON.
func ListJSON(out *bytes.Buffer, releases []check.ListedRelease) {
	encodeJSON(out, struct {
		Version  int           `json:"version"`
		Releases []jsonRelease `json:"releases"`
	}{jsonVersion, convert(releases, func(r check.ListedRelease) jsonRelease {
		return jsonRelease{
			r.Name, r.Environment, newJSONLocation(r.Location), r.Guessed, r.Chart, r.Version, append([]string{}, r.Files...),
			r.Checked, r.Reason,
		}
	})})
}

type jsonOrigin struct {
	Key      string       `json:"key"`
	Location jsonLocation `json:"location,omitzero"`
	Default  bool         `json:"default,omitempty"`
}

// ValuesJSON prints a release's values as JSON.
func ValuesJSON(out *bytes.Buffer, values *check.Values) {
	encodeJSON(out, struct {
		Version int             `json:"version"`
		Release string          `json:"release"`
		Masked  bool            `json:"masked,omitempty"`
		Values  json.RawMessage `json:"values"`
		Origins []jsonOrigin    `json:"origins"`
	}{jsonVersion, values.Release, values.Masked, values.JSON, convert(values.Origins, func(o check.Origin) jsonOrigin {
		return jsonOrigin{o.Key, newJSONLocation(o.Location), o.Location == lint.Location{}}
	})})
}

type jsonManifest struct {
	Template string `json:"template"`
	Content  string `json:"content"`
	IsHook   bool   `json:"hook"`
}

// RenderingJSON prints a release's manifests as JSON.
func RenderingJSON(out *bytes.Buffer, rendering *check.Rendering) {
	encodeJSON(out, struct {
		Version   int            `json:"version"`
		Release   string         `json:"release"`
		Masked    bool           `json:"masked,omitempty"`
		Manifests []jsonManifest `json:"manifests"`
	}{jsonVersion, rendering.Release, rendering.Masked, convert(rendering.Manifests, func(m check.Manifest) jsonManifest {
		return jsonManifest(m)
	})})
}

// Notes prints a line for each finding.
func Notes(out *bytes.Buffer, findings []lint.Finding) {
	printCompact(out, &Report{Findings: findings, Verbose: true})
}

// Inert makes lines of users' text safe for a terminal. Tabs and line ends stay.
func Inert(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		b.WriteString(strings.Join(convert(strings.Split(content, "\t"), display.Line), "\t") + line[len(content):])
	}
	return b.String()
}
