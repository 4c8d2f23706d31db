package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// The parts of the Language Server Protocol that the server uses.

// A position counts from 0, and characters in UTF-16 code units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

// A file is anything with a URI.
type file struct{ URI string }

// params has the parameters of every method that the server handles.
type params struct {
	RootURI          string
	WorkspaceFolders []file
	Capabilities     struct {
		Workspace struct {
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
		}
	}

	Event   struct{ Added, Removed []file }
	Changes []file

	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []struct{ Text string }
	Position       position
	Range          span
}

// watchAll asks the editor to tell of every change on the disk, since a template can read any file.
const watchAll = `{"registrations": [{
	"id": "files", "method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [{"globPattern": "**/*"}]}
}]}`

// initializeResult takes the version, in JSON. A change of 1 has the editor send a document's whole text each time.
const initializeResult = `{
	"capabilities": {
		"textDocumentSync": {"openClose": true, "change": 1, "save": true},
		"hoverProvider": true, "codeActionProvider": true, "completionProvider": {},
		"definitionProvider": true, "referencesProvider": true,
		"workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
	},
	"serverInfo": {"name": "helmvet", "version": %s}
}`

type publishDiagnosticsParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Range    span                 `json:"range"`
	Severity int                  `json:"severity"`
	Code     string               `json:"code"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

// The severities of diagnostics. Messages share the first.
const (
	severityError   = 1
	severityWarning = 2
	severityHint    = 4
)

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	IsPreferred bool          `json:"isPreferred"`
	Edit        workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type completionItem struct {
	Label         string   `json:"label"`
	Kind          int      `json:"kind"`
	Detail        string   `json:"detail,omitempty"`
	Documentation string   `json:"documentation,omitempty"`
	TextEdit      textEdit `json:"textEdit"`
}

// The kinds of completions.
const (
	kindProperty = 10
	kindValue    = 12
)

type hover struct {
	Contents markupContent `json:"contents"`
}

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type showMessageParams struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

// A stream answers a message that it cannot read, and goes on with the next.
// The library's own would end the connection.
type stream struct {
	jsonrpc2.ObjectStream
	in *bufio.Reader
}

// badMessageReply has the null ID that the protocol asks for, and the library cannot write.
var badMessageReply = json.RawMessage(fmt.Sprintf(`{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"the message is not JSON-RPC"}}`, jsonrpc2.CodeParseError))

func (s stream) ReadObject(message any) error {
	for {
		if body, err := s.readBody(); err != nil || json.Unmarshal(body, message) == nil {
			return err
		}
		if err := s.WriteObject(badMessageReply); err != nil {
			return err
		}
	}
}

// contentLength also finds a header after the remains of a broken message.
var contentLength = regexp.MustCompile(`(?i)content-length: *(\d{1,9})\s*$`)

func (s stream) readBody() ([]byte, error) {
	for length := -1; ; {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if header := contentLength.FindStringSubmatch(line); header != nil {
			length, _ = strconv.Atoi(header[1]) // The pattern admits only digits.
		} else if strings.TrimSpace(line) == "" && length >= 0 {
			return io.ReadAll(io.LimitReader(s.in, int64(length)))
		}
	}
}
