package report

import (
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
)

// Diff makes a unified diff safe to print. Tabs and line ends stay, so that
// an ordinary diff still applies.
func Diff(diff string, color display.Color) string {
	var b strings.Builder
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		text := strings.TrimSuffix(line, "\r")
		shown := Inert(text)
		switch {
		case strings.HasPrefix(text, "+"):
			shown = color.Paint(display.Green, shown)
		case strings.HasPrefix(text, "-"):
			shown = color.Paint(display.Red, shown)
		case strings.HasPrefix(text, "@"):
			shown = color.Paint(display.Faint, shown)
		}
		b.WriteString(shown + line[len(text):] + "\n")
	}
	return b.String()
}
