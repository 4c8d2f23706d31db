package lsp

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// FuzzPositions checks that an offset, and its line and column, lead to the
// same position however the file is stored, and that the position leads back.
func FuzzPositions(f *testing.F) {
	f.Add("a: 1\nb: 2", 8)
	f.Add("é: 1\r\n😀漢: x\r\n", 16)
	f.Add("😀: x", 6)
	f.Add("", 0)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if offset < 0 || offset > len(text) || !utf8.ValidString(text) || !utf8.ValidString(text[:offset]) || strings.HasPrefix(text, byteOrderMark) {
			t.Skip()
		}
		before := text[:offset]
		line := strings.Count(before, "\n") + 1
		column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1

		asUTF16 := func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(byteOrderMark + s)
			return encoded
		}
		withMark := func(s string) string { return byteOrderMark + s }
		for name, form := range map[string]struct {
			store   func(string) string
			version *int
		}{
			"open":               {strings.Clone, new(1)},
			"open with a mark":   {withMark, new(1)},
			"stored with a mark": {withMark, nil},
			"stored as UTF-16":   {asUTF16, nil},
		} {
			d := newDocument("", form.version, form.store(text))
			at := d.position(line, column)
			if byOffset := d.positionAt(len(form.store(before))); byOffset != at {
				t.Errorf("%s: the offset is at %v, but %d:%d at %v", name, byOffset, line, column, at)
			}
			if gotLine, gotColumn := d.lineAndColumn(at); gotLine != line || gotColumn != column {
				t.Errorf("%s: %d:%d comes back as %d:%d", name, line, column, gotLine, gotColumn)
			}
		}
	})
}
