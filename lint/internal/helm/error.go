package helm

import (
	"regexp"
	"strconv"
	"strings"
)

// A TemplateError is the engine's error, which exists only as text, taken apart.
type TemplateError struct {
	// Text is the whole error, and Cause what is left without the places.
	Text, Cause string
	// Frames are the templates that were running, outermost first.
	Frames []Frame
	// Unparsable says that the template did not get to run.
	Unparsable bool
	// Refused says that the chart stops on purpose, by required or fail.
	Refused bool
	// InTpl says that the error is in a text which the chart gave to tpl.
	InTpl bool
	// Expression is the innermost one that was being evaluated, also in such a text.
	Expression string
	// Absent says that the error may be for want of a value.
	Absent bool
	// Undefined says that it is for want of a named template or a function.
	Undefined bool
	// LostTop says that .Values or one of its like is asked of something else
	// than the top, as inside with or range.
	LostTop bool
	// NeedsHelm4 says that Helm 4 has what is wanted.
	NeedsHelm4 bool
}

// A Frame is a place in a running template.
type Frame struct {
	File         string
	Line, Column int
	// Expression is the one being evaluated, if Helm tells it.
	Expression string
}

var (
	// Helm rewrites the errors of required and fail, and those of the parser.
	rewritten = regexp.MustCompile(`(?s)^(execution|parse) error at \((.+?):(\d+)(?::(\d+))?\): (.*)`)
	frame     = regexp.MustCompile(`template: ([^:"]+):(\d+)(?::(\d+))?: (?:executing ".*?" at <(.*?)>: )?`)
	// Helm 4 gives most frames three lines each.
	longFrame = regexp.MustCompile(`(?m)^(?:template: )?([^:"\n]+:\d+(?::\d+)?)\n  (?:(executing ".*?" at <.*>:)\n    )?`)
	absence   = regexp.MustCompile(`nil pointer|untyped nil|nil data|invalid value; expected|got interface \{\}$|zero Value|invalid type for comparison`)
	// Helm 4 added some functions, and made .Chart a map.
	onlyHelm4 = regexp.MustCompile(`function "(mustTo(Yaml|Toml|Duration)|duration\w+)" not defined|in type struct \{ chart\.Metadata`)
)

// maxFrames bounds what is kept of a runaway recursion.
const maxFrames = 20

func readTemplateError(text string) *TemplateError {
	e := &TemplateError{Text: text, Cause: text}
	if match := rewritten.FindStringSubmatch(text); match != nil {
		e.addFrame(match[2], match[3], match[4], "")
		e.Cause, e.Refused, e.Unparsable = match[5], match[1] == "execution", match[1] == "parse"
	} else {
		text = longFrame.ReplaceAllString(text, "template: $1: $2 ")
		for _, at := range frame.FindAllStringSubmatchIndex(text, -1) {
			group := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
			e.addFrame(group(1), group(2), group(3), group(4))
			e.Cause, e.Expression = strings.TrimSpace(text[at[1]:]), group(4)
		}
	}
	e.LostTop = !e.InTpl && lostTop(e.Expression, e.Cause)
	e.Absent = e.Refused || !e.InTpl && !e.LostTop && absence.MatchString(e.Cause)
	e.Undefined = strings.Contains(e.Cause, "no template ") || strings.Contains(e.Cause, " not defined")
	e.NeedsHelm4 = onlyHelm4.MatchString(e.Cause)
	return e
}

var fromTop = regexp.MustCompile(`^\$?\w*\.(Values|Release|Chart|Capabilities|Files|Template)\.(\w+)(.*)`)

// lostTop reports whether an expression fails at an object that the top always has.
func lostTop(expression, cause string) bool {
	match := fromTop.FindStringSubmatch(expression)
	if match == nil {
		return false
	}
	object, field, rest := match[1], match[2], match[3]
	// Of .Values.db.db, nobody knows which step failed.
	isNil := strings.HasPrefix(cause, "nil pointer evaluating") && strings.HasSuffix(cause, "}."+field) &&
		!strings.Contains(rest+".", "."+field+".")
	return isNil || strings.HasPrefix(cause, "can't evaluate field "+object+" in")
}

func (e *TemplateError) addFrame(file, line, column, expression string) {
	switch {
	case file == "gotpl":
		e.InTpl = true
	case len(e.Frames) < maxFrames && !strings.HasSuffix(file, addedPartial):
		// The patterns admit only digits, or no column.
		lineNumber, _ := strconv.Atoi(line)
		columnNumber, _ := strconv.Atoi(column)
		e.Frames = append(e.Frames, Frame{file, lineNumber, columnNumber, expression})
	}
}
