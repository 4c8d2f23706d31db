package lsp

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/cmd/internal/worker"
)

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func TestABadMessageDoesNotEndTheServer(t *testing.T) {
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	for _, bad := range []string{
		frame(`{"jsonrpc": "2.0", "id": 1, "method"`), frame(""), frame("[]"), frame("null"), frame(`{"id": {}, "method": 5}`),
		"no header at all\n\n", "Content-Length: many\r\n\r\n{}", "Content-Length: 2\r\n\r\n{} and more than was announced",
	} {
		in := bad + frame(`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}`) +
			frame(`{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`) + frame(`{"jsonrpc": "2.0", "method": "exit"}`)
		var out bytes.Buffer
		err := Serve(struct {
			io.Reader
			io.WriteCloser
		}{strings.NewReader(in), nopCloser{&out}}, Config{Worker: &worker.Worker{}})
		if err != nil || !strings.Contains(out.String(), `"capabilities"`) {
			t.Errorf("after %q: %v\n%s", bad, err, &out)
		}
	}
}
