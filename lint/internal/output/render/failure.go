package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/schema"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// A Failure is one reason for which a render fails, before anyone is blamed.
type Failure struct {
	Stage lint.Stage
	// Signature is equal for the same failure in renders with other values. It
	// tells "this failure went away" from "an earlier one took its place".
	Signature string
	// Template is the file that Helm was running or reading.
	Template string
	Cause    string
	// HelmSays is empty where Helm passes.
	HelmSays string
	// Absent says that the failure may be for want of a value.
	Absent bool
	// Refused says that the chart stops on purpose.
	Refused bool

	// Violation is set for a schema that the values break. Its path starts at
	// the top of the release's values.
	Violation *schema.Violation

	// Engine is set at the Rendering stage.
	Engine helm.TemplateError

	// Document is set from the Parsing stage on, and Fault from Decoding on.
	Document *Document
	Fault    kube.Fault
}

func signature(stage lint.Stage, parts ...string) string {
	return strconv.Itoa(int(stage)) + "\n" + strings.Join(parts, "\n")
}

func mergeFailure(err error) *Failure {
	cause, _, _ := strings.Cut(err.Error(), ": ")
	return &Failure{Stage: lint.Schema, Signature: signature(lint.Schema, cause), Cause: cause, HelmSays: err.Error()}
}

const schemaHeading = "values don't meet the specifications of the schema(s) in the following chart(s): "

func brokenSchemaFailure(c helm.Chart, err error) *Failure {
	return &Failure{
		Stage: lint.Schema, Signature: signature(lint.Schema, c.Prefix()),
		Template: c.Prefix() + "/values.schema.json",
		Cause:    strings.Join(strings.Fields(err.Error()), " "),
	}
}

func schemaFailure(c helm.Chart, at lint.Path, violation schema.Violation) *Failure {
	f := &Failure{
		Stage: lint.Schema, Cause: violation.Message, Violation: &violation,
		Template: c.Prefix() + "/values.schema.json",
		HelmSays: fmt.Sprintf("%s%s: %s: %s", schemaHeading, c.Name(), violation.Path, violation.Message),
		Absent:   violation.Kind == schema.Missing, Refused: violation.Kind == schema.Forbidden,
	}
	violation.Path = slices.Concat(at, violation.Path)
	f.Signature = signature(lint.Schema, violation.Path.WithoutIndexes().String(), strconv.Itoa(int(violation.Kind)))
	return f
}

func templateFailure(e *helm.TemplateError) *Failure {
	f := &Failure{
		Stage: lint.Rendering, HelmSays: e.Text, Cause: e.Cause, Absent: e.Absent, Refused: e.Refused, Engine: *e,
	}
	var positions []string
	for _, frame := range e.Frames {
		f.Template = cmp.Or(f.Template, frame.File)
		positions = append(positions, fmt.Sprint(frame.File, ":", frame.Line, ":", frame.Column))
	}
	// A message may list the keys of a map, which come in any order.
	words := strings.FieldsFunc(f.Cause, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
	slices.Sort(words)
	f.Signature = signature(lint.Rendering, append(positions, words...)...)
	return f
}

// failures returns what Helm or the API would find wrong with the document.
func (d *Document) failures() []*Failure {
	if d.parseError != nil {
		cause := helm.ParseCause(d.parseError)
		// The key of the line tells two syntax errors in one template apart.
		// Its value may be random.
		key, _, _ := strings.Cut(d.line(d.reading.errorLine), ":")
		return []*Failure{{
			Stage: lint.Parsing, Template: d.Template, Document: d, Cause: cause,
			Signature: signature(lint.Parsing, d.Template, cause, strings.TrimSpace(key)),
			HelmSays:  fmt.Sprintf("YAML parse error on %s: %s", d.Template, d.parseError),
		}}
	}
	faults := d.reading.Faults
	if field := d.reading.twice; field != nil && d.refusesRepeats {
		faults = append(slices.Clip(faults), kube.Fault{
			Stage: lint.Validation, Code: lint.Repeated, Kind: d.Kind(), Name: d.Name(), Field: field,
			Cause: fmt.Sprintf("%s/%s has the key %s twice, which kustomize refuses", d.Kind(), d.Name(), field.Last().Key),
		})
	}
	failures := make([]*Failure, len(faults))
	for i, fault := range faults {
		failures[i] = &Failure{
			Stage: fault.Stage, Template: d.Template, Document: d, Fault: fault, Cause: fault.Cause, Absent: fault.Absent,
			Signature: signature(fault.Stage, d.Template, fault.Kind, fault.Field.WithoutIndexes().String(),
				fault.Want, fault.Cause, fault.Subject),
		}
	}
	return failures
}

// Identity tells the failure from those with its signature that refuse another text.
func (f *Failure) Identity() string { return f.Signature + "\n" + f.Fault.Value }

// Line returns the line of the template's output that the failure lies on.
func (f *Failure) Line() int {
	if f.Stage == lint.Parsing {
		return f.Document.FirstLine + f.Document.reading.errorLine - 1
	}
	return f.Document.FirstLine + f.Document.lineOf(f.Fault.Field) - 1
}
