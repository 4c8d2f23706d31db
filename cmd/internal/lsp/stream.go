package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream answers a message that it cannot read, and goes on with the next.
// The library's own would end the connection.
type stream struct{ jsonrpc2.ObjectStream }

func newStream(conn io.ReadWriteCloser) stream {
	return stream{jsonrpc2.NewBufferedStream(conn, codec{})}
}

var errBadMessage = errors.New("the message is not JSON-RPC")

// badMessageReply has the null ID that the protocol asks for, and the library cannot write.
var badMessageReply = json.RawMessage(fmt.Sprintf(`{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, jsonrpc2.CodeParseError, errBadMessage))

func (s stream) ReadObject(message any) error {
	for {
		if err := s.ObjectStream.ReadObject(message); !errors.Is(err, errBadMessage) {
			return err
		}
		if err := s.WriteObject(badMessageReply); err != nil {
			return err
		}
	}
}

type codec struct{ jsonrpc2.VSCodeObjectCodec }

// contentLength also finds a header after the remains of a broken message.
var contentLength = regexp.MustCompile(`(?i)content-length: *(\d{1,9})\s*$`)

func (codec) ReadObject(in *bufio.Reader, message any) error {
	length := -1
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		if header := contentLength.FindStringSubmatch(line); header != nil {
			length, _ = strconv.Atoi(header[1]) // The pattern admits only digits.
		} else if strings.TrimSpace(line) == "" && length >= 0 {
			break
		}
	}
	body, err := io.ReadAll(io.LimitReader(in, int64(length)))
	if err == nil && json.Unmarshal(body, message) != nil {
		return errBadMessage
	}
	return err
}
