package text_test

import (
	"bytes"
	"encoding/json"
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

func FuzzDecodeLosesNothing(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb", "\xef\xbb\xbfé", "\xff\xfea\x00\n\x00", "\xfe\xff\xd8\x3d\xde\x00", "\xff\xfea", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		file, err := text.Decode("f", stored)
		if err != nil {
			if !bytes.HasPrefix(stored, []byte("\xff\xfe")) && !bytes.HasPrefix(stored, []byte("\xfe\xff")) {
				t.Fatalf("refused what is not UTF-16: %v", err)
			}
			return
		}
		if !bytes.Equal(file.Bytes(), stored) || file.StoredOffset(len(file.Content)) != len(stored) {
			t.Errorf("%q is stored as %q", stored, file.Bytes())
		}
	})
}

// An edit to a slice of joined texts changes the file so that the same slice reads as meant.
func FuzzEditReachesTheFile(f *testing.F) {
	f.Add("name", "value", uint8(1), uint8(6), uint8(8), "x")
	f.Add("name", "", uint8(0), uint8(5), uint8(5), "x")
	f.Add("é", "日本", uint8(0), uint8(0), uint8(9), "é=本")
	f.Fuzz(func(t *testing.T, name, value string, from, start, end uint8, with string) {
		file := &text.File{Path: "f", Content: name + "=" + value}
		if from > start || start > end || int(end) > len(file.Content) {
			t.Skip()
		}
		joined := text.Concat(file.Span(0, len(name)).Text(), text.Plain("="), file.Span(len(name)+1, len(file.Content)).Text())
		r := text.Range{Start: int(start - from), End: int(end - from)}
		part := joined.Slice(int(from), len(file.Content))
		if at := part.Locate(r); at.File != nil && (at.Start < int(start) || at.End > int(end)) {
			t.Errorf("%d-%d is located at %v", start, end, at.Range)
		}
		edits, ok := part.Edit(r, with)
		if !ok {
			return
		}
		changed, ok := text.Apply(edits)
		if want := file.Content[:start] + with + file.Content[end:]; !ok || changed["f"].Content != want {
			t.Errorf("the edits %v do not give %q", edits, want)
		}
	})
}

func FuzzAlignFindsEachCharacter(f *testing.F) {
	for _, seed := range []string{`plain`, `a\tb\\c\"`, `\u00e9t\u00e9 日本`, `\ud83d\ude00 after`} {
		f.Add(seed)
	}
	unquote := func(raw string) (value string, ok bool) {
		err := json.Unmarshal([]byte(`"`+raw+`"`), &value)
		return value, err == nil
	}
	f.Fuzz(func(t *testing.T, raw string) {
		value, ok := unquote(raw)
		ranges := text.Quoting{Backslash: true}.Align(raw, value)
		for at, char := range value {
			if !ok || char == utf8.RuneError {
				return
			}
			if got, _ := unquote(ranges[at].Of(raw)); got != string(char) {
				t.Fatalf("%s is aligned with %q", strconv.QuoteRune(char), ranges[at].Of(raw))
			}
		}
	})
}
