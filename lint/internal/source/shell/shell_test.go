package shell_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/shell"
)

// enterCheckout makes the working folder a checkout with a chart and values
// files. The space in its name must change nothing.
func enterCheckout(tb testing.TB) {
	tb.Helper()
	root := filepath.Join(tb.TempDir(), "my checkout")
	for name, content := range map[string]string{
		"charts/web/Chart.yaml": "", "dev.yaml": "env: dev", "prod.yaml": "env: prod",
		"scripts/local.yaml": "env: local", "scripts/lib.sh": "B=2; . scripts/lib.sh; unused() { helm install a b; }",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Chdir(root)
}

func repositoryOf(files map[string]*text.File) *source.Repository {
	return &source.Repository{
		Root: ".", Files: slices.Sorted(maps.Keys(files)), Snapshot: workspace.New(slices.Collect(maps.Values(files))),
		Ignored: func(path string) bool { return path == "secrets.yaml" },
	}
}

func read(file *text.File) source.Found {
	repository := repositoryOf(map[string]*text.File{file.Path: file})
	for _, unit := range shell.Find(repository) {
		return unit(repository.Snapshot)
	}
	return source.Found{}
}

// summary spells each release as name, chart, layers and the rules that it
// breaks, with ? for whatever is unknown.
func summary(found source.Found) string {
	var lines []string
	for _, release := range found.Releases {
		words := []string{release.Name, release.Chart.String()}
		if release.Unchecked {
			words = nil
		}
		for _, layer := range release.Layers {
			if !release.Unchecked {
				words = append(words, "["+strings.TrimSpace(layer.Text.String())+"]")
			}
		}
		for _, p := range release.Problems {
			words = append(words, "!"+p.Rule.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, p := range found.Problems {
		lines = append(lines, "!"+p.Rule.String())
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), text.StandIn, "?")
}

// check compares summaries. In a file, H is short for the start of a command,
// and in a summary, W for its name and chart.
func check(t *testing.T, path string, cases [][2]string) {
	t.Helper()
	enterCheckout(t)
	for _, c := range cases {
		content := strings.ReplaceAll(c[0], "H ", "helm install web ./charts/web ")
		want := strings.ReplaceAll(c[1], "W", "web charts/web")
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if got := summary(read(&text.File{Path: path, Content: strings.ReplaceAll(content, "\n", lineEnd)})); got != want {
				t.Errorf("%s\nwith line ends %q\n got %s\nwant %s", content, lineEnd, got, want)
			}
		}
	}
}

func TestVariables(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{`A=1; B="$A x"; H --set "a=$B" --set b=$C`, "W [a=1 x] [b=?]"},
		{`A=1; A=2 H --set a=$A`, "W [a=1]"},
		{`A=1; (A=2); echo | A=3; H --set a=$A`, "W [a=1]"},
		{`A=1; read -r A; B=1; ((B++)); C=1; printf -v C x; H --set a=$A,b=$B,c=$C`, "W [a=?,b=?,c=?]"},
		{`A=; B=1; H --set a=${A:-x},b=${B:-y},c=${C:-z} ${B:+--set d=$B} ${A:+--set e=1}`, "W [a=x,b=1,c=?] [d=1]"},
		{`F=(--set "a=1 2"); F+=(--set b=2); E=(); H "${F[@]}" "${E[@]}"`, "W [a=1 2] [b=2]"},
		{`F=(--set a=1); [ "$X" ] && F+=(--set b=2); H "${F[@]}"`, "W [a=1] [?]"},
		{`F="--set a=1"; if x; then F="$F --set b=2"; fi; if y; then F+=" --wait"; fi; H $F`, "W [?]"},
		{`A=1; E=; H ${A:+--set "a=1 2"} --set "b=${E:-}" ${E:+x} ${A:+--set c=1\ 2}`, "W [a=1 2] [b=] [?]"},
		{`E=; : ${E:=x} ${U:=y}; H --set a=${E:?},b=$U`, "W [a=x,b=?]"},
		{`A=1; B=1; source scripts/lib.sh; H --set a=$A,b=$B`, "W [a=1,b=2]"},
		{`A=1; make > scripts/lib.sh; . scripts/lib.sh; H --set a=$A,b=$B`, "W [a=?,b=?]"},
		{`A=1; source "$ENV_FILE"; H --set a=$A`, "W [a=?]"},
		{`A=1; export $(cat .env); H --set a=$A`, "W [a=?]"},
		{`IFS=$'\n\t'; A="1 2"; H --set a=$A`, "W [a=1 2]"},
		{`H --set a=$'\'1%d\e'`, "W [a='1%d\x1b]"},
		{`C='H --set "a=1 2"'; eval "$C"`, "W [a=1 2]"},
		{"# caf\xe9\nH --set a=1", "W [a=1]"},
	})
}

func TestControlFlow(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{`A=1; if x; then A=2; fi; H --set a=$A`, "W [a=?]"},
		{`A=1; if x; then A=2; exit; fi; H --set a=$A`, "W [a=1]"},
		{`if x; then A=1; H --set a=$A; else H --set a=$A; fi`, "W [a=1]; W [a=?]"},
		{`for e in dev prod; do H -f $e.yaml; done`, "W [env: dev]; W [env: prod]"},
		{`for e in dev qa; do [[ $e == q* ]] && continue; H -f $e.yaml; done`, "W [env: dev]"},
		{`for e in dev qa; do case $e in qa) ;; *) H -f $e.yaml;; esac; done`, "W [env: dev]"},
		{`for i in {1..3} 4 5; do H --wait && break; done`, "W"},
		{`A=; while [ $# -gt 0 ]; do case $1 in -a) A=$2; shift;; esac; shift; done; H --set a=$A`, "W [a=?]"},
		{`A=1; while x; do H --set a=$A; A=2; done`, "W [a=?]"},
		{`A=1; for e in a b; do if x; then A=2; break; fi; done; H --set a=$A`, "W [a=?]"},
		{`A=0; f() { local A=$1; shift; H --set a=$A "$@"; }; f 1 --set b=2; H --set a=$A`, "W [a=1] [b=2]; W [a=0]"},
		{`A=0; f() { x && { A=1; return; }; }; f; H --set a=$A`, "W [a=?]"},
		{`A=; f() { H --set a=$A,b=$1 -f made.yaml; }`, "W [?] [a=?,b=?]"},
		{`f() { helm repo add own https://charts.invalid; }; g() { helm install web own/web; }`, "web https://charts.invalid/web"},
		{`f() { f; H --wait; }; f`, "W"},
		{`helm() { command helm --kube-context x "$@"; }; H --set a=1`, "W [a=1]"},
		{`OUT=$(H --set a=1); diff <(H --set a=2) x`, "W [a=1]; W [a=2]"},
		{`echo H --set a=1; cat <<EOF` + "\nH --set a=1\nEOF", ""},
		{`sudo -E timeout 5m H --wait; "$HELM" install web ./charts/web`, "W; W"},
		{`ssh host H --wait`, "!not-checked"},
	})
}

func TestUnknownWords(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{`H $FLAGS "$@"`, "W [?] [?]"},
		{`H $MAYBE_SET a=1`, "W [?]"},
		{`helm $GLOBAL upgrade -i $FLAGS web charts/web`, "W [?]"},
		{`helm install $NAME charts/web`, "? charts/web"},
		{`helm template charts/web $FLAGS`, " charts/web [?]"},
		{`helm install web $CHART --set a=1`, "!not-checked"},
		{`helm install web $DIR/../charts/web`, "!not-checked"},
		{`helm install web ${CHART:-charts/web}`, "W"},
		{`: "${DIR:=charts}"; helm install web "$DIR/web"`, "W"},
		{`helm install web web-*.tgz`, "!not-checked"},
		{`H $FLAGS --set a=1 b`, "!stray-argument"},
	})
}

func TestFiles(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{`H -f absent.yaml`, "W [?] !unreadable-file"},
		{`H -f secrets.yaml -f /etc/absent.yaml -f ~/x.yaml -f <(x)`, "W [?] [?] [?] [?]"},
		{`echo a > absent.yaml; H -f absent.yaml`, "W [?]"},
		{`make; H -f absent.yaml -f dev.yaml`, "W [?] [env: dev]"},
		{`[ -f absent.yaml ] && H -f absent.yaml`, "W [?]"},
		{`sed -i s/a/b/ d*.yaml; yq .a prod.yaml; H -f dev.yaml -f prod.yaml`, "W [?] [env: prod]"},
		{`cp dev.yaml prod.yaml; H -f dev.yaml -f prod.yaml`, "W [env: dev] [?]"},
		{`yq -i .a=1 charts/web/values.yaml; H --wait`, "W [?]"},
		{"A=1; H -f - <<EOF\na: $A\nb: \\$B\nEOF", "W [a: 1\nb: $B]"},
		{"cat <<'EOF' | H -f -\na: $A\nEOF", "W [a: $A]"},
		{`envsubst < dev.yaml | H -f -`, "W [?]"},
		{`cd charts && helm install web web -f ../dev.yaml`, "W [env: dev]"},
		{`pushd charts; popd; H --wait`, "W"},
		{`pushd charts; pushd web; popd; helm install web web; popd; H --wait; popd; H --atomic`, "W; W; !not-checked"},
		{`cd "$(mktemp -d)"; H --wait`, "!not-checked"},
		{`git clone x; helm install web x/chart`, "!not-checked"},
		{`helm install web charts/absent`, "web charts/absent"},
		{`helm repo add own https://charts.invalid; helm install web own/web --version $V`, "web https://charts.invalid/web ?"},
	})
}

func TestWorkingFolderOfAScript(t *testing.T) {
	check(t, "scripts/deploy.sh", [][2]string{
		{`helm install web charts/web -f dev.yaml`, "W [env: dev]"},
		{`helm install web ../charts/web -f local.yaml`, "W [env: local]"},
		{`H -f absent.yaml`, "W [?] !unreadable-file"},
		{`helm install web own/web -f absent.yaml`, "web own/web [?]"},
		{`helm install web ./elsewhere`, "!not-checked"},
		{`cd "$(dirname "$0")/.." || exit; H --wait`, "W"},
		{`D=$(cd "$(dirname "${BASH_SOURCE[0]}")" >/dev/null && pwd); helm install web $D/../charts/web -f ${0%/*}/local.yaml`, "W [env: local]"},
		{`helm install web "$(git rev-parse --show-toplevel)/charts/web"`, "W"},
	})
}

func TestMistakes(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{`H --set a={x,y} --set b={x} --set c="{x,y}"`, "W [a={x,y}] [b={x}] [c={x,y}] !brace-expansion"},
		{`F=(--set a={$X,y}); H "${F[@]}"`, "W [a={?,y}] !brace-expansion"},
		{`H --set=a={x,y}`, "W [a=x] [a=y] !brace-expansion"},
		{`H --set-json a={"x":1,"y":2}`, `W [a={"x":1,"y":2}] !brace-expansion`},
		{`H --values={dev,prod}.yaml --set={a=1,b=2}`, "W [env: dev] [env: prod] [a=1] [b=2]"},
		{`for n in {1..3}; do H --set a=$n; done; H --set b={1..3}`, "W [a=?]; W [b={1..3}] !brace-expansion"},
		{"#!/bin/sh\nH --set a={x,y}", "W [a={x,y}]"},
		{"H --wait\n  --set a=1", "W [a=1] !broken-continuation"},
		{"H \\ \n  --set a=1", "W [a=1] !broken-continuation"},
		{"H \\\n  # why\n  --set a=1", "W [a=1] !broken-continuation"},
		{"H `# why` \\\n  --set a=1", "W [a=1]"},
		{"H --set 'a=1", "!file-syntax"},
		{"{% if x %}\nH --set a={{ f(x) }}", "!not-checked"},
		{"#!/bin/zsh\nH --wait", "!not-checked"},
	})
}

func TestLimits(t *testing.T) {
	check(t, "deploy.sh", [][2]string{
		{"H --set=" + strings.Repeat("{a,b}", 40), "W [?] !limit-exceeded"},
		{"H --set=" + strings.Repeat("{a,b}", 100_000), "!limit-exceeded"},
		{"H --set=" + strings.Repeat("{", 100_000) + strings.Repeat("}", 100_000), "!limit-exceeded"},
		{strings.Repeat("A=${X:-$A$A}\n", 100) + "helm install web $A", "!limit-exceeded"},
		{"touch " + strings.Repeat("{a,b}", 40) + "; H --wait", "W"},
		{"A=x\n" + strings.Repeat("A=$A$A\n", 18) + "H --set a=${#A}", "W [a=?]"},
		{strings.Repeat("for a in 1 2 3 4; do ", 20) + ":" + strings.Repeat("; done", 20) + "; H --wait", "!limit-exceeded"},
		{"H --set a=" + strings.Repeat("$(", 300) + "x" + strings.Repeat(")", 300), "!limit-exceeded"},
		{"H --set a=" + strings.Repeat("$(", 200_000), "!limit-exceeded"},
		{strings.Repeat("if ", 500_000) + "H --wait", "!limit-exceeded"},
		{"[[ " + strings.Repeat("! ", 500_000) + "a ]]; H --wait", "!limit-exceeded"},
		{strings.Repeat("{ ", 500) + "H --wait" + strings.Repeat("; }", 500), "W"},
		{"A=x\n" + strings.Repeat("A=x$A\n", 1000) + "H --set a=$A", "W [a=" + strings.Repeat("x", 1001) + "]"},
		{`A='eval "$A"; eval "$A"'; eval "$A"; H --wait`, "!limit-exceeded"},
	})
}

func TestGitHub(t *testing.T) {
	job := func(lines ...string) string { return "jobs:\n  a:\n    " + strings.Join(lines, "\n    ") + "\n" }
	check(t, ".github/workflows/deploy.yml", [][2]string{
		{"env: {A: w, B: w, C: w}\n" + job("env: {B: j, C: j}", "steps:", "- env: {C: s, D: 1.10}", "  run: H --set a=$A,b=${{ env.B }},c=$C,d=$D,e=${{ x('}') }}"), "W [a=w,b=j,c=s,d=?,e=?]"},
		{job("env: {A: j}", "steps:", "- run: echo A=x >> $GITHUB_ENV; B=1; cd charts", "- run: H --set a=$A,b=$B"), "W [a=?,b=?]"},
		{job("defaults: {run: {working-directory: charts}}", "steps:", "- run: helm install web web -f $GITHUB_WORKSPACE/dev.yaml"), "W [env: dev]"},
		{job("steps:", "- run: helm repo add own https://charts.invalid", "- run: helm install web own/web"), "web https://charts.invalid/web"},
		{job("steps:", "- uses: actions/checkout@v4", "- run: H -f absent.yaml"), "W [?] !unreadable-file"},
		{job("steps:", "- uses: actions/download-artifact@v4", "- run: H -f absent.yaml"), "W [?]"},
		{job("steps:", "- {uses: actions/checkout@v4, with: {repository: other/one}}", "- run: H --wait"), "!not-checked"},
		{job("steps:", "- {uses: actions/checkout@v4, with: {path: src}}", "- {working-directory: src, run: H --wait}"), "W"},
		{job("steps:", "- run: H \\", "    --set a=1"), "W [a=1] !broken-continuation"},
		{"runs:\n  steps:\n  - run: helm install web ${{ github.action_path }}/charts/web\n  - run: H --wait", "!not-checked; W"},
		{job("steps:", "- {shell: pwsh, run: H --wait}"), "!not-checked"},
		{job("steps:", "- run: H --wait", " - run: x: y"), "!file-syntax"},
	})
}

func TestGitLab(t *testing.T) {
	check(t, ".gitlab-ci.yml", [][2]string{
		{"variables: {A: g, B: $A-$CI_COMMIT_SHA, C: ''}\njob:\n  variables: {A: j}\n  script:\n  - H --set b=$B,c=$C", "W [b=j-?,c=?]"},
		{"default: {before_script: [cd charts]}\njob: {script: [A=1, helm install web web --set a=$A], after_script: [H --set a=$A]}", "W [a=1]; W [a=?]"},
		{".t: {script: [H -f $E.yaml]}\na: {extends: .t, variables: {E: dev}}\nb: {extends: [.t], variables: {E: prod}}", "W [env: dev]; W [env: prod]"},
		{".t: {variables: {E: absent}, script: [H -f $E.yaml]}", "W [?]"},
		{".t: {script: [A=1]}\njob:\n  script:\n  - !reference [.t, script]\n  - H --set a=$A", "W [a=1]"},
		{"job:\n  script:\n  - A=1\n  - !reference [.elsewhere, script]\n  - H --set a=$A", "W [a=?]"},
		{"job: {variables: {A: x}, rules: [{variables: {A: y}}], script: [H --set a=$A]}", "W [a=?]"},
		{"spec: {inputs: {a: {}}}\n---\njob:\n  script: H --set a=$[[ inputs.a ]]", "W [a=?]"},
		{"stages: [a]\nvariables: {E: absent}\ndefault: {before_script: [H -f $E.yaml]}\njob: {variables: {E: dev}, script: [ls]}", "W [env: dev]"},
		{"include: jobs.yml\nvariables: {E: absent}\nbefore_script: [H -f $E.yaml]", "W [?]"},
		{"a: {extends: b}\nb: {extends: a, script: [H --wait]}", "W"},
	})
}

func BenchmarkFindAmongUnrelatedFiles(b *testing.B) {
	repository := repositoryOf(nil)
	for i := range 50_000 {
		repository.Files = append(repository.Files, fmt.Sprintf("src/%d/file%s", i, []string{".go", ".yaml", ""}[i%3]))
	}
	for b.Loop() {
		shell.Find(repository)
	}
}
