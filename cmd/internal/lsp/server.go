// Package lsp is helmvet's language server. It checks the releases that read
// the open files, with their unsaved text.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/helmvet/helmvet/cmd/internal/worker"
	"github.com/helmvet/helmvet/lint/check"
)

// Config says how to check.
type Config struct {
	// Options hold for every check. They name no files.
	Options check.Options
	Worker  *worker.Worker
	// Debounce is how long typing has to pause before a check starts.
	Debounce time.Duration
	// Version is helmvet's.
	Version string
}

// ErrNoShutdown says that the editor left without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Serve talks to one editor until it leaves. It moves the process to the
// editor's root folder.
func Serve(editor io.ReadWriteCloser, config Config) error {
	g := &guide{options: config.Options, reader: config.Worker.Another(), tracer: config.Worker.Another()}
	s := &server{checker: checker{Config: config}, guide: g}
	ctx, cancel := context.WithCancel(context.Background())
	out := jsonrpc2.NewBufferedStream(editor, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, stream{out, bufio.NewReader(editor)}, s)
	<-conn.DisconnectNotify()
	cancel()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.cancel()
	}
	config.Worker.Close()
	s.guide.close()
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

type server struct {
	checker checker
	guide   *guide

	mu sync.Mutex
	// current is nil until the editor has sent initialize.
	current  *state
	shutDown bool
}

// codeNotInitialized is the protocol's error for a request before initialize.
const codeNotInitialized = -32002

// Handle takes messages in order. It never waits for a check, so that a
// change can cancel one.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := responder{ctx, conn, request}
	var p params
	switch {
	case request.Method == "exit":
		conn.Close()
	case s.shutDown:
		r.refuse(jsonrpc2.CodeInvalidRequest, "the server has shut down")
	case request.Params != nil && json.Unmarshal(*request.Params, &p) != nil:
		r.refuse(jsonrpc2.CodeInvalidParams, "the parameters are not valid")
	case request.Method == "initialize" && s.current == nil:
		s.initialize(r, p)
	case s.current == nil:
		r.refuse(codeNotInitialized, "the server is not initialized")
	case request.Notif:
		s.notice(conn, request.Method, p)
	default:
		s.answer(r, p)
	}
}

func (s *server) initialize(r responder, p params) {
	if len(p.WorkspaceFolders) > 0 {
		p.RootURI = p.WorkspaceFolders[0].URI
	}
	root, err := os.Getwd()
	if path, ok := pathOf(p.RootURI); ok {
		root, err = path, os.Chdir(path)
	}
	if err != nil {
		r.refuse(jsonrpc2.CodeInvalidParams, err.Error())
		return
	}
	s.current = newState(root, nil, "")
	version, _ := json.Marshal(s.checker.Version) // A string always encodes.
	reply(r, json.RawMessage(fmt.Sprintf(initializeResult, version)))
}

func (s *server) notice(conn *jsonrpc2.Conn, method string, p params) {
	old, text := s.current, p.TextDocument
	name, isFile := nameOf(old.root, text.URI)
	switch {
	case method == "textDocument/didOpen" && isFile:
		s.current = old.with(name, newDocument(text.URI, &text.Version, text.Text))
	case method == "textDocument/didChange" && isFile && len(p.ContentChanges) > 0:
		s.current = old.with(name, newDocument(text.URI, &text.Version, p.ContentChanges[len(p.ContentChanges)-1].Text))
	case method == "textDocument/didClose" && isFile:
		s.current = old.with(name, nil)
	case method == "textDocument/didSave", method == "workspace/didChangeWatchedFiles":
		s.current = newState(old.root, old.open, old.latest)
	default:
		return
	}
	if s.current.revision = old.revision; method != "textDocument/didChange" || name != old.latest {
		s.current.revision++
	}
	old.cancel()
	go s.checker.check(conn, s.current)
}

func (s *server) answer(r responder, p params) {
	current := s.current
	name, _ := nameOf(current.root, p.TextDocument.URI)
	switch r.request.Method {
	case "textDocument/hover":
		go func() { reply(r, s.guide.hover(r.ctx, current, name, p.Position)) }()
	case "textDocument/completion":
		go func() { reply(r, s.guide.complete(r.ctx, current, name, p.Position)) }()
	case "textDocument/definition":
		go func() { reply(r, s.guide.locate(r.ctx, current, name, p.Position, true)) }()
	case "textDocument/references":
		go func() { reply(r, s.guide.locate(r.ctx, current, name, p.Position, false)) }()
	case "textDocument/codeAction":
		reply(r, current.codeActions(name, p.Range))
	case "shutdown":
		s.shutDown = true
		current.cancel()
		reply(r, json.RawMessage("null"))
	default:
		r.refuse(jsonrpc2.CodeMethodNotFound, "helmvet does not handle "+r.request.Method)
	}
}

// A responder answers one message. Sending fails only with the connection,
// which ends the server.
type responder struct {
	ctx     context.Context
	conn    *jsonrpc2.Conn
	request *jsonrpc2.Request
}

func reply[Result any](r responder, result Result) { _ = r.conn.Reply(r.ctx, r.request.ID, result) }

func (r responder) refuse(code int64, message string) {
	if !r.request.Notif {
		_ = r.conn.ReplyWithError(r.ctx, r.request.ID, &jsonrpc2.Error{Code: code, Message: message})
	}
}
