package values

import (
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

var (
	printedNumber = regexp.MustCompile(`\d+(\.\d+)?`)
	writtenDate   = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?$`)
)

// firstSpelling returns a scalar as the user wrote it, if a tool has read it as
// a number or a date and printed it anew: web:1.10 for web:1.1. The range is
// that of the part which differs.
func (w *write) firstSpelling() (spelling string, at text.Range, differs bool) {
	content, isString := w.value.(string)
	switch {
	case w.layer.Reprinted && lint.ShapeOf(w.value) == lint.Number:
		spelling, differs = w.numberAt(w.at)
		return spelling, w.at, differs
	case strings.HasSuffix(content, "T00:00:00Z"):
		if place := w.layer.Text.Locate(w.at); place.File != nil && writtenDate.MatchString(place.String()) {
			return place.String(), w.at, true
		}
	case w.layer.Reprinted && isString && !strings.Contains(content, "\n"):
		start := strings.Index(w.at.Of(w.layer.Text.String()), content)
		for _, number := range printedNumber.FindAllStringIndex(content, -1) {
			at = text.Range{Start: w.at.Start + start + number[0], End: w.at.Start + start + number[1]}
			if start < 0 {
				break // It has escapes.
			}
			if written, differs := w.numberAt(at); differs {
				return content[:number[0]] + written + content[number[1]:], at, true
			}
		}
	}
	return "", text.Range{}, false
}

// numberAt returns the user's text for a number in the layer, if that is the same number in another spelling.
func (w *write) numberAt(r text.Range) (string, bool) {
	place, printed := w.layer.Text.Locate(r), r.Of(w.layer.Text.String())
	if place.File == nil || place.String() == printed {
		return "", false
	}
	var theirs, ours any
	if yaml.Unmarshal([]byte(place.String()), &theirs) != nil || yaml.Unmarshal([]byte(printed), &ours) != nil {
		return "", false
	}
	return place.String(), helm.Equal(theirs, ours)
}
