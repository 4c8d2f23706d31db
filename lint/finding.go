package lint

import "slices"

// Severity says what a finding means for the deploy.
type Severity string

// The severities, gravest first.
const (
	// Error means that the deploy will fail, or that nothing could be checked.
	Error Severity = "error"
	// Warning means that the release deploys, but not as meant.
	Warning Severity = "warning"
	// Info marks what is often intended, and what went unchecked.
	Info Severity = "info"
)

// Rank orders severities, from 0 for Info up. It is -1 for any other text.
func (s Severity) Rank() int { return slices.Index([]Severity{Info, Warning, Error}, s) }

// A Finding is one mistake, however many templates or releases it breaks.
//
// No field holds a secret. Any field may hold users' text, control characters
// included, so whoever prints one must escape it for the medium.
type Finding struct {
	Rule     string
	Severity Severity
	Message  string
	// Help says what to do about it.
	Help string
	// Releases names the releases that have the mistake.
	Releases []string
	// Key is the outermost path that is wrong, in --set syntax. It is empty
	// when the chart is at fault.
	Key string
	// Location is the text that the user would edit.
	Location Location
	// Excerpt is the first line of Location.
	Excerpt  Excerpt
	Template *TemplateLine
	// HelmSays is the error that Helm would stop with.
	HelmSays string
	Related  []Related
	Fix      *Fix
}

// A Location is a range of text in a file or in a command-line argument.
// Lines and columns count from 1, columns in Unicode code points, and the end
// is exclusive. The zero Location is nowhere.
type Location struct {
	// File is relative to the working folder, with forward slashes. It is
	// empty for an argument.
	File string
	// Argument counts from 0. Flag is the flag that it belongs to, if any.
	Argument int
	Flag     string

	Line, Column       int
	EndLine, EndColumn int
}

// IsArgument reports whether l lies in a command-line argument.
func (l Location) IsArgument() bool { return l.File == "" && l.Line > 0 }

// An Excerpt is one line of source, cut around the part to underline.
type Excerpt struct {
	Before, Marked, After string
}

// A TemplateLine is the line of a chart where a mistake takes effect.
type TemplateLine struct {
	// File is the name that Helm gives the template: chart/templates/x.yaml.
	File string
	// Line is 0, and Text empty, when the line could not be told.
	Line int
	Text string
	// Rendered holds the lines of output around the mistake.
	Rendered []string
}

// Related is another place that has a part in a finding.
type Related struct {
	Message  string
	Key      string
	Location Location
}

// A Fix is a change to the user's text that was applied, parsed and rendered
// before it was offered. It has only a title if it cannot be spelt without a
// secret.
type Fix struct {
	Title string
	// Safe says that the fix keeps what the user meant, and changes no output
	// but the fields that were wrong. Other fixes are guesses.
	Safe bool
	// Preview is the first lines that Edits change, as they would read.
	Preview   string
	Edits     []Edit
	Arguments *ArgumentEdit
}

// An Edit replaces the bytes from Start up to End of a file. In a UTF-16
// file, Text has to be encoded to match.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// An ArgumentEdit replaces the command-line arguments from Start up to End.
type ArgumentEdit struct {
	Start, End int
	With       []string
}
