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
	"slices"
	"strings"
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

// Serve talks to one editor until it leaves.
func Serve(editor io.ReadWriteCloser, config Config) error {
	s := &server{Config: config}
	ctx, cancel := context.WithCancel(context.Background())
	out := jsonrpc2.NewBufferedStream(editor, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, stream{out, bufio.NewReader(editor)}, s)
	<-conn.DisconnectNotify()
	cancel()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.cancel()
		for _, f := range s.current.folders {
			f.close()
		}
	}
	os.RemoveAll(s.copies)
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

type server struct {
	Config
	checker checker

	mu sync.Mutex
	// current is nil until the editor has sent initialize.
	current            *state
	canWatch, shutDown bool
	// copies is the folder for the files of archives that the user has gone to. It is "" until the first.
	copies string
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
	case request.Method == "initialized" && s.canWatch:
		_, _ = conn.DispatchCall(ctx, "client/registerCapability", json.RawMessage(watchAll)) // The answer says nothing.
	case request.Notif:
		s.notice(conn, request.Method, p)
	default:
		s.answer(r, p)
	}
}

func (s *server) initialize(r responder, p params) {
	first := (&state{open: map[string]*document{}}).next()
	if first.folders = s.foldersAt(p.WorkspaceFolders); first.folders == nil {
		workingFolder, _ := os.Getwd() // Without one, the first check says so.
		first.folders = s.foldersAt([]file{{p.RootURI}, {uriOf(workingFolder)}})[:1]
	}
	s.current, s.canWatch = first, p.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
	version, _ := json.Marshal(s.Version) // A string always encodes.
	reply(r, json.RawMessage(fmt.Sprintf(initializeResult, version)))
}

func (s *server) foldersAt(roots []file) (folders []*folder) {
	for _, root := range roots {
		if path, isLocal := pathOf(root.URI); isLocal {
			folders = append(folders, newFolder(path, s.Config))
		}
	}
	return folders
}

func (s *server) notice(conn *jsonrpc2.Conn, method string, p params) {
	next, text := s.current.next(), p.TextDocument
	path, isFile := pathOf(text.URI)
	isOutsideGit := func(changed file) bool { return !strings.Contains(changed.URI, "/.git/") }
	switch {
	case method == "textDocument/didChange" && isFile && len(p.ContentChanges) > 0:
		if text.Text = p.ContentChanges[len(p.ContentChanges)-1].Text; path == next.latest {
			next.revision = s.current.revision
		}
		fallthrough
	case method == "textDocument/didOpen" && isFile:
		next.open[path], next.latest = newDocument(text.URI, &text.Version, text.Text), path
	case method == "textDocument/didClose":
		delete(next.open, path)
	case method == "workspace/didChangeWorkspaceFolders":
		next.folders = append(next.folders, s.foldersAt(p.Event.Added)...)
		for _, removed := range s.foldersAt(p.Event.Removed) {
			at := slices.IndexFunc(next.folders, func(f *folder) bool { return f.root == removed.root })
			if at >= 0 && len(next.folders) > 1 {
				go next.folders[at].close()
				next.folders = slices.Delete(next.folders, at, at+1)
			}
		}
	case method != "textDocument/didSave" && !slices.ContainsFunc(p.Changes, isOutsideGit):
		return
	}
	s.current.cancel()
	s.current = next
	time.AfterFunc(s.Debounce, func() { s.checker.check(conn, next) })
}

func (s *server) answer(r responder, p params) {
	path, _ := pathOf(p.TextDocument.URI)
	current := s.current
	q := question{current.folderOf(path), current, path, p.Position}
	switch method := r.request.Method; method {
	case "textDocument/hover":
		go func() { reply(r, q.hover(r.ctx)) }()
	case "textDocument/completion":
		go func() { reply(r, q.complete(r.ctx)) }()
	case "textDocument/definition", "textDocument/references":
		go func() { reply(r, s.locate(r.ctx, q, method == "textDocument/definition")) }()
	case "textDocument/codeAction":
		reply(r, current.codeActions(path, p.Range))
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
