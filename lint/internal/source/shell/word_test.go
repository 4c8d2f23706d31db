package shell_test

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const preamble = `V='p\q,{r}'; E=; A=(s "")` + "\n"

// shellWord draws the text of one word, in every kind of quoting.
func shellWord(bareExtras ...string) *rapid.Generator[string] {
	run := func(opening, closing string, pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(drawn []string) string {
			return opening + strings.Join(drawn, "") + closing
		})
	}
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(
		run("", "", append(bareExtras, "a", "é", ",", `\.`, `\\`, `\"`, `\{`, "\\\na", "${V}", "${E}")...),
		run(`"`, `"`, "a", " ", "{a,b}", `\,`, `\\`, `\$`, `\"`, "'", "\\\na", "${V}", "${E:-d e}", "${A[*]}"),
		run("'", "'", "a", " ", `\`, `"`, "$V", "{,}"),
	), 1, 4), func(runs []string) string { return strings.Join(runs, "") })
}

func setValues(file *text.File) (values []text.Text) {
	for _, release := range read(file).Releases {
		for _, layer := range release.Layers {
			values = append(values, layer.Text)
		}
	}
	return values
}

func TestWordsAgreeWithBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("there is no bash to compare with")
	}
	enterCheckout(t)
	rapid.Check(t, func(t *rapid.T) {
		word := "--set=k=" + shellWord("{a,b}", "{a}", "{,x{y,z}}").Draw(t, "word")
		printed, err := exec.Command("bash", "-c", preamble+`printf '%s\0' `+word).Output()
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00")
		if len(want) > 1000 {
			t.Skip("past the limit")
		}
		var got []string
		for _, value := range setValues(&text.File{Path: "a.sh", Content: preamble + "helm template charts/web " + word}) {
			got = append(got, "--set="+value.String())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestEditsAreReadBackAsMeant(t *testing.T) {
	enterCheckout(t)
	edited := 0
	rapid.Check(t, func(t *rapid.T) {
		// A variable may be used twice, and then one edit changes both uses.
		word := shellWord().Filter(func(word string) bool { return strings.Count(word, "${V") < 2 && strings.Count(word, "${A") < 2 }).Draw(t, "word")
		script := preamble + "helm template charts/web --set k=" + word + "\n"
		file := rapid.SampledFrom([]*text.File{
			{Path: "a.sh", Content: script},
			{Path: "a.sh", Content: strings.ReplaceAll(script, "\n", "\r\n")},
			{Path: ".gitlab-ci.yml", Content: "job:\n  script: " + yamlpos.Quote(script)},
			{Path: ".gitlab-ci.yml", Content: "job:\n  script: |\n    " + strings.ReplaceAll(script, "\n", "\n    ")},
		}).Draw(t, "file")
		value := setValues(file)[0]
		chars := []rune(value.String())
		start := rapid.IntRange(2, len(chars)).Draw(t, "start")
		end := rapid.IntRange(start, min(start+2, len(chars))).Draw(t, "end")
		with := rapid.StringOfN(rapid.RuneFrom([]rune("a,\\{}'\"$`*;")), 1, 3, -1).Draw(t, "with")

		edits, ok := value.Edit(text.Range{Start: len(string(chars[:start])), End: len(string(chars[:end]))}, with)
		if !ok {
			return
		}
		changed, ok := text.Apply(edits)
		if !ok {
			t.Fatalf("the edits overlap: %v", edits)
		}
		edited++
		want := string(chars[:start]) + with + string(chars[end:])
		if got := setValues(changed[file.Path]); len(got) != 1 || got[0].String() != want {
			t.Fatalf("%s\ngives %q, want %q", changed[file.Path].Content, got, want)
		}
	})
	if edited < 50 {
		t.Errorf("only %d edits could be spelt", edited)
	}
}

// FuzzRead checks that no file causes a panic or a place outside the file.
func FuzzRead(f *testing.F) {
	enterCheckout(f)
	for _, seed := range []string{
		"f() { local a=${1:-x}; helm install w charts/web --set a={$a,\"b\"} \\ \n--wait \"$@\"; }; for i in {a,b}; do f $i; done",
		"A=(x 'y'); cat <<E | helm template . -f - `echo \\$a` ${A[@]+\"${A[@]}\"} $'a\\n'\na: $A\nE\ncase $1 in a|b*) cd x;& *) eval \"$A\";; esac",
		"jobs: {a: {env: {A: b}, steps: [{run: 'helm upgrade a b --set a=${{ env.A }}'}]}}",
		"variables: {A: $B}\n.t: {script: [helm install a b $A]}\nj: {extends: .t, before_script: [!reference [.t, script]]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, path := range []string{"a.sh", ".gitlab-ci.yml", ".github/workflows/a.yml"} {
			found := read(&text.File{Path: path, Content: content})
			var places []text.Place
			for _, release := range found.Releases {
				places, found.Problems = append(places, release.At), append(found.Problems, release.Problems...)
				for _, layer := range release.Layers {
					places = append(places, layer.Text.Place())
				}
			}
			for _, p := range found.Problems {
				places = append(places, p.At)
			}
			for _, at := range places {
				if at.File != nil && (at.Start < 0 || at.Start > at.End || at.End > len(at.File.Content)) {
					t.Errorf("%s: the place %v is outside the file", path, at.Range)
				}
			}
		}
	})
}
