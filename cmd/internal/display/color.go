package display

// A Style is a terminal's code for a colour or a weight.
type Style string

// The styles in use.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Blue   Style = "1;34"
)

// Color says whether output is coloured.
type Color bool

// Paint returns s in a style, or as it is if colour is off.
func (c Color) Paint(style Style, s string) string {
	if !c || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}
