package display

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 漢 😀":         "plain é 漢 😀",
		"a\nb\tc\r":           `a\nb\tc<U+000D>`,
		"\x1b[2J\u009b":       "<U+001B>[2J<U+009B>",
		"\u202eabc\u2066":     "<U+202E>abc<U+2066>",
		"a\u200b\u00a0\u3164": "a<U+200B><U+00A0><U+3164>",
		"caf\xe9":             "caf\ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add("abcdef", uint8(3))
	f.Add("漢字漢字", uint8(3))
	f.Add("e\u0301e\u0301e\u0301", uint8(1))
	f.Add("ab", uint8(0))
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		line, cells := Line(text), int(n)+1
		head, tail := Head(line, cells), Tail(line, cells)
		if Width(head) > cells || Width(tail) > cells {
			t.Errorf("%q or %q is wider than %d", head, tail, cells)
		}
		if !strings.HasPrefix(line, strings.TrimSuffix(head, ellipsis)) || !strings.HasSuffix(line, strings.TrimPrefix(tail, ellipsis)) {
			t.Errorf("%q and %q are not the ends of %q", head, tail, line)
		}
		if Width(line) <= cells && (head != line || tail != line) {
			t.Errorf("%q fits into %d cells, but was cut", line, cells)
		}
	})
}

func TestBashReadsCommandBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	arguments := []string{"--set", "a=1", "", "a={b,c}", `a\.b=it's`, "$HOME `id` !!", "~", "*", "#", "two\nlines\x1b", "it's\t\"", "caf\xe9"}
	command := Command(arguments)
	if strings.ContainsFunc(command, IsHidden) || Line(command) != command {
		t.Errorf("%q cannot be copied from a terminal", command)
	}
	printed, err := exec.Command("bash", "-c", `printf '%s\0' `+command).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00"); !slices.Equal(got, arguments) {
		t.Errorf("bash reads %s as %q", command, got)
	}
}
