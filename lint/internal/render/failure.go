package render

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/kube"
	"github.com/helmvet/helmvet/lint/internal/schema"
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

	// Frames are the templates that were running, outermost first.
	Frames []Frame
	InTpl  bool

	// Document is set from the Parsing stage on, and Fault from Decoding on.
	Document *Document
	Fault    kube.Fault
}

// A Frame is a place in a running template.
type Frame struct {
	File string
	Line int
	// Expression is the one being evaluated, if Helm tells it.
	Expression string
}

func signature(stage lint.Stage, parts ...string) string {
	return strconv.Itoa(int(stage)) + "\n" + strings.Join(parts, "\n")
}

// withoutIndexes spells a path so that it stays the same when other list items go.
func withoutIndexes(path lint.Path) string {
	path = slices.Clone(path)
	for i := range path {
		path[i].Index = 0
	}
	return path.String()
}

func mergeFailure(err error) *Failure {
	cause, _, _ := strings.Cut(err.Error(), ": ")
	return &Failure{Stage: lint.Schema, Signature: signature(lint.Schema, cause), Cause: cause, HelmSays: err.Error()}
}

const schemaHeading = "values don't meet the specifications of the schema(s) in the following chart(s): "

func brokenSchemaFailure(c *helmchart.Chart, err error) *Failure {
	return &Failure{
		Stage: lint.Schema, Signature: signature(lint.Schema, c.ChartFullPath()),
		Template: c.ChartFullPath() + "/values.schema.json",
		Cause:    strings.Join(strings.Fields(err.Error()), " "),
	}
}

func schemaFailure(c *helmchart.Chart, at lint.Path, violation schema.Violation) *Failure {
	f := &Failure{
		Stage: lint.Schema, Cause: violation.Message, Violation: &violation,
		Template: c.ChartFullPath() + "/values.schema.json",
		HelmSays: fmt.Sprintf("%s%s: %s: %s", schemaHeading, c.Name(), violation.Path, violation.Message),
		Absent:   violation.Kind == schema.Missing, Refused: violation.Kind == schema.Forbidden,
	}
	violation.Path = slices.Concat(at, violation.Path)
	f.Signature = signature(lint.Schema, withoutIndexes(violation.Path), strconv.Itoa(int(violation.Kind)))
	return f
}

var (
	// Helm rewrites the errors of required and fail, and those of the parser.
	rewritten = regexp.MustCompile(`(?s)^(execution|parse) error at \((.+?):(\d+)(:\d+)?\): (.*)`)
	frame     = regexp.MustCompile(`template: ([^:"]+):(\d+)(:\d+)?: (?:executing ".*?" at <(.*?)>: )?`)
	absence   = regexp.MustCompile(`nil pointer|untyped nil|nil data|invalid value; expected|got interface \{\}$|zero Value|invalid type for comparison`)
)

// maxFrames bounds what is kept of a runaway recursion.
const maxFrames = 20

// templateFailure takes apart the engine's error, which exists only as text.
func templateFailure(err error) *Failure {
	f := &Failure{Stage: lint.Rendering, HelmSays: err.Error(), Cause: err.Error()}
	var positions []string
	add := func(file, line, column, expression string) {
		number, _ := strconv.Atoi(line) // The patterns admit only digits.
		switch {
		case file == "gotpl":
			f.InTpl = true
		case len(f.Frames) < maxFrames && !strings.HasSuffix(file, "_helmvet.tpl"):
			f.Frames = append(f.Frames, Frame{file, number, expression})
			positions = append(positions, file+":"+line+column)
		}
	}
	if match := rewritten.FindStringSubmatch(f.HelmSays); match != nil {
		add(match[2], match[3], match[4], "")
		f.Cause, f.Refused = match[5], match[1] == "execution"
	} else {
		for _, at := range frame.FindAllStringSubmatchIndex(f.HelmSays, -1) {
			group := func(i int) string { return f.HelmSays[max(at[2*i], 0):max(at[2*i+1], 0)] }
			add(group(1), group(2), group(3), group(4))
			f.Cause = f.HelmSays[at[1]:]
		}
	}
	if len(f.Frames) > 0 {
		f.Template = f.Frames[0].File
	}
	f.Absent = f.Refused || !f.InTpl && absence.MatchString(f.Cause)
	// A message may list the keys of a map, which come in any order.
	words := strings.FieldsFunc(f.Cause, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
	slices.Sort(words)
	f.Signature = signature(lint.Rendering, append(positions, words...)...)
	return f
}

var parserLine = regexp.MustCompile(`line \d+: `)

// failures returns what Helm or the API would find wrong with the document.
func (d *Document) failures() []*Failure {
	if d.refusal != nil {
		refusal := d.refusal.Error()
		cause := parserLine.ReplaceAllString(strings.TrimPrefix(refusal, "error converting YAML to JSON: yaml: "), "")
		// The key of the line tells two syntax errors in one template apart.
		// Its value may be random.
		key, _, _ := strings.Cut(d.line(d.verdict.refusedLine), ":")
		return []*Failure{{
			Stage: lint.Parsing, Template: d.Template, Document: d, Cause: cause,
			Signature: signature(lint.Parsing, d.Template, cause, strings.TrimSpace(key)),
			HelmSays:  fmt.Sprintf("YAML parse error on %s: %s", d.Template, refusal),
		}}
	}
	failures := make([]*Failure, len(d.verdict.faults))
	for i, fault := range d.verdict.faults {
		failures[i] = &Failure{
			Stage: fault.Stage, Template: d.Template, Document: d, Fault: fault, Absent: fault.Absent,
			Signature: signature(fault.Stage, d.Template, d.Kind(), withoutIndexes(fault.Field), fault.Want),
		}
	}
	return failures
}

// Line returns the line of the template's output that the failure lies on.
func (f *Failure) Line() int {
	if f.Stage == lint.Parsing {
		return f.Document.FirstLine + f.Document.verdict.refusedLine - 1
	}
	return f.Document.FirstLine + f.Document.lineOf(f.Fault.Field) - 1
}
