package lint

import (
	"encoding/json"
	"slices"
)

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
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Help says what to do about it.
	Help string `json:"help,omitempty"`
	// Releases names the releases that have the mistake.
	Releases []string `json:"releases,omitempty"`
	// Key is the outermost path that is wrong, in --set syntax. It is empty
	// when the chart is at fault.
	Key string `json:"key,omitempty"`
	// Location is the text that the user would edit.
	Location Location `json:"location,omitzero"`
	// Excerpt is the first line of Location.
	Excerpt  Excerpt       `json:"-"`
	Template *TemplateLine `json:"template,omitempty"`
	// HelmSays is the error that Helm would stop with.
	HelmSays string    `json:"helm_says,omitempty"`
	Related  []Related `json:"related"`
	Fix      *Fix      `json:"fix,omitempty"`
	// NeedsFetch says that downloading a chart would end it.
	NeedsFetch bool `json:"-"`
}

// A Location is a range of text in a file or in a command-line argument.
// Lines and columns count from 1, columns in Unicode code points, and the end
// is exclusive. The zero Location is nowhere.
type Location struct {
	// File is relative to the working folder, with forward slashes. It is
	// empty for an argument.
	File string `json:"file,omitempty"`
	// Argument counts from 0. Flag is the flag that it belongs to, if any.
	Argument int    `json:"-"`
	Flag     string `json:"flag,omitempty"`

	Line      int `json:"line,omitempty"`
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

// IsArgument reports whether l lies in a command-line argument.
func (l Location) IsArgument() bool { return l.File == "" && l.Line > 0 }

// MarshalJSON gives the number of an argument even if it is 0.
func (l Location) MarshalJSON() ([]byte, error) {
	type fields Location
	var argument *int
	if l.IsArgument() {
		argument = &l.Argument
	}
	return json.Marshal(struct {
		Argument *int `json:"argument,omitempty"`
		fields
	}{argument, fields(l)})
}

// An Excerpt is one line of source, cut around the part to underline.
type Excerpt struct {
	Before, Marked, After string
}

// A TemplateLine is the line of a chart where a mistake takes effect.
type TemplateLine struct {
	// File is the name that Helm gives the template: chart/templates/x.yaml.
	File string `json:"file"`
	// Line is 0, and Text empty, when the line could not be told.
	Line int    `json:"line,omitempty"`
	Text string `json:"-"`
	// Rendered holds the lines of output around the mistake.
	Rendered []string `json:"-"`
}

// Related is another place that has a part in a finding.
type Related struct {
	Message  string   `json:"message"`
	Key      string   `json:"key,omitempty"`
	Location Location `json:"location,omitzero"`
}

// A Fix is a change to the user's text that was applied, parsed and rendered
// before it was offered. It has only a title if it cannot be spelt without a
// secret.
type Fix struct {
	Title string `json:"title"`
	// Safe says that the fix keeps what the user meant, and changes no output
	// but the fields that were wrong. Other fixes are guesses.
	Safe bool `json:"safe"`
	// Preview is the first lines that Edits change, as they would read.
	Preview   string        `json:"-"`
	Edits     []Edit        `json:"edits,omitempty"`
	Arguments *ArgumentEdit `json:"arguments,omitempty"`
}

// An Edit replaces the bytes from Start up to End of a file. In a UTF-16
// file, Text has to be encoded to match.
type Edit struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// An ArgumentEdit replaces the command-line arguments from Start up to End.
type ArgumentEdit struct {
	Start int      `json:"start"`
	End   int      `json:"end"`
	With  []string `json:"with"`
}
