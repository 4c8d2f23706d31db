package report

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
	FullDescription  sarifMessage `json:"fullDescription"`
	Help             sarifMessage `json:"help"`
}

type sarifMessage struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	Level               string            `json:"level"`
	Message             sarifMessage      `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	RelatedLocations    []sarifLocation   `json:"relatedLocations,omitempty"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message sarifMessage `json:"message,omitzero"`
}

// A sarifRegion always has all four numbers, since GitHub requires them.
type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func printSARIF(out *bytes.Buffer, r *Report) {
	findings := r.shown()
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: convert(findings, r.sarifResult)}
	for i, fingerprint := range r.Repository.fingerprints(findings) {
		run.Results[i].PartialFingerprints = map[string]string{"helmvet/v1": fingerprint}
	}
	reported := slices.DeleteFunc(rules.All(), func(rule lint.Rule) bool {
		return !slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Rule == rule.Name })
	})
	run.Tool.Driver = sarifDriver{Name: "helmvet", Version: r.Version, Rules: convert(reported, newSARIFRule)}
	encodeJSON(out, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func newSARIFRule(rule lint.Rule) sarifRule {
	summary := sarifMessage{Text: cmp.Or(Summary(rule), rule.Name)}
	return sarifRule{rule.Name, summary, summary, sarifMessage{Text: cmp.Or(rule.Doc, rule.Name), Markdown: rule.Doc}}
}

func (r *Report) sarifResult(f lint.Finding) sarifResult {
	levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Info: "note"}
	result := sarifResult{
		RuleID:    f.Rule,
		Level:     levels[f.Severity],
		Message:   sarifText(Explain(f, r.hasSeveralReleases())),
		Locations: []sarifLocation{newSARIFLocation(r.Repository.locate(f.Location))},
	}
	for i, related := range f.Related {
		if related.Location.File != "" {
			location := newSARIFLocation(r.Repository.locate(related.Location))
			location.ID, location.Message = i+1, sarifText(display.Line(related.Message))
			result.RelatedLocations = append(result.RelatedLocations, location)
		}
	}
	return result
}

// sarifText keeps users' text from being read as a link, [text](target), or
// as a placeholder, {0}.
func sarifText(text string) sarifMessage {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifMessage{Text: strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func newSARIFLocation(l lint.Location) sarifLocation {
	var location sarifLocation
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: l.File}).String()
	location.PhysicalLocation.Region = sarifRegion{l.Line, max(l.Column, 1), max(l.EndLine, l.Line), max(l.EndColumn, 1)}
	return location
}
