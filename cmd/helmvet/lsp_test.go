package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

var (
	benchChart = flag.String("chart", exampleChartPath, "the chart for the benchmarks")
	benchKey   = flag.String("key", "replicaCount", "a key of that chart that has to be a number")
)

const exampleChartPath = "../../testdata/app"

// An editor drives "helmvet lsp" with one open file, prod.yaml.
type editor struct {
	testing.TB
	server    *exec.Cmd
	conn      *jsonrpc2.Conn
	root, uri string
	version   int
	published chan diagnostics
}

type diagnostics struct {
	URI         string
	Version     int
	Diagnostics []struct{ Message string }
}

func startEditor(tb testing.TB, chart string, flags ...string) *editor {
	tb.Helper()
	root := tb.TempDir()
	e := &editor{
		TB: tb, root: root, published: make(chan diagnostics, 10_000),
		server: exec.Command("helmvet", append([]string{"lsp", "--debounce=0"}, flags...)...),
		uri:    fileURI(filepath.Join(root, "prod.yaml")),
	}
	e.check(os.CopyFS(filepath.Join(root, "chart"), os.DirFS(chart)))
	e.check(os.WriteFile(filepath.Join(root, ".helmvet.yaml"), []byte("releases: [{name: web, chart: chart, values: [prod.yaml]}]"), 0o666))
	e.check(os.WriteFile(filepath.Join(root, "prod.yaml"), nil, 0o666))

	stdin, err := e.server.StdinPipe()
	e.check(err)
	stdout, err := e.server.StdoutPipe()
	e.check(err)
	e.check(e.server.Start())
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{stdout, stdin}, jsonrpc2.VSCodeObjectCodec{}), e)
	tb.Cleanup(e.quit)

	e.check(e.conn.Call(tb.Context(), "initialize", json.RawMessage(fmt.Sprintf(`{"rootUri": %q}`, fileURI(root))), nil))
	e.notify("textDocument/didOpen", `{"textDocument": {"uri": %q, "version": 0, "text": ""}}`, e.uri)
	e.await()
	return e
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var d diagnostics
	if request.Method != "textDocument/publishDiagnostics" || json.Unmarshal(*request.Params, &d) != nil {
		e.Errorf("the server sent %s %s", request.Method, *request.Params)
	}
	e.published <- d
}

func (e *editor) check(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) notify(method, format string, args ...any) {
	e.check(e.conn.Notify(context.Background(), method, json.RawMessage(fmt.Sprintf(format, args...))))
}

func (e *editor) edit(text string) {
	e.version++
	e.notify("textDocument/didChange", `{"textDocument": {"uri": %q, "version": %d}, "contentChanges": [{"text": %q}]}`, e.uri, e.version, text)
}

// await returns the messages for the latest edit, in any file. The server
// publishes files in order, so prod.yaml comes last.
func (e *editor) await() []string {
	var messages []string
	for {
		select {
		case d := <-e.published:
			for _, diagnostic := range d.Diagnostics {
				messages = append(messages, diagnostic.Message)
			}
			if d.URI == e.uri && d.Version == e.version {
				return messages
			} else if d.URI == e.uri {
				messages = nil
			}
		case <-time.After(2 * time.Minute):
			e.Fatal("the server published nothing")
		}
	}
}

func (e *editor) expect(phrase string) {
	e.Helper()
	if got := e.await(); len(got) != 1 || !strings.Contains(got[0], phrase) {
		e.Fatalf("the diagnostics are %q, want one with %q", got, phrase)
	}
}

func (e *editor) quit() {
	e.check(e.conn.Call(context.Background(), "shutdown", nil, nil))
	e.notify("exit", "{}")
	<-e.conn.DisconnectNotify()
	e.check(e.server.Wait())
}

const runaway = `motd: "{{ range 100000000000 }}{{ end }}"`

func TestServerOutlivesARunawayTemplate(t *testing.T) {
	t.Parallel()
	e := startEditor(t, exampleChartPath, "--timeout=2s")
	e.edit(runaway)
	e.expect("ran for more than 2s")
	e.edit("replicaCount: two")
	e.expect("replicaCount")
}

func TestAnEditCancelsTheRunningCheck(t *testing.T) {
	t.Parallel()
	e := startEditor(t, exampleChartPath, "--timeout=1h")
	e.edit(runaway)
	time.Sleep(200 * time.Millisecond) // Let it start. The test also holds if it has not.
	e.edit("replicaCount: two")
	e.expect("replicaCount")
}

// BenchmarkEdit measures the time from an edit to its finding.
func BenchmarkEdit(b *testing.B) {
	e := startEditor(b, *benchChart)
	keys := strings.Split(*benchKey, ".")
	for b.Loop() {
		e.edit(fmt.Sprintf("%s: many%d%s", strings.Join(keys, ": {"), e.version, strings.Repeat("}", len(keys)-1)))
		e.expect(*benchKey)
	}
}

func TestAFolderThatIsAddedIsCheckedFromThere(t *testing.T) {
	t.Parallel()
	e, other := startEditor(t, exampleChartPath), t.TempDir()
	e.check(os.CopyFS(other, os.DirFS(e.root)))
	e.notify("workspace/didChangeWorkspaceFolders", `{"event": {"added": [{"uri": %q}]}}`, fileURI(other))
	e.await()
	e.uri = fileURI(filepath.Join(other, "prod.yaml"))
	e.edit("replicaCount: two")
	e.expect("replicaCount")
}

func TestAFreshCloneTakesThePlaceOfTheOld(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the working folder of a process cannot be deleted")
	}
	e, clone := startEditor(t, exampleChartPath), filepath.Join(t.TempDir(), "clone")
	e.check(os.CopyFS(clone, os.DirFS(e.root)))
	e.check(os.WriteFile(filepath.Join(clone, "chart/templates/new.yaml"), []byte(`{{ fail "cloned anew" }}`), 0o666))
	e.check(os.RemoveAll(e.root))
	e.check(os.Rename(clone, e.root))
	e.notify("workspace/didChangeWatchedFiles", `{"changes": [{"uri": %q, "type": 1}]}`, fileURI(e.root))
	e.expect("cloned anew")
}
