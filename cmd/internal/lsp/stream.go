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
