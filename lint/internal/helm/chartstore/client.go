package chartstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"k8s.io/client-go/transport"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// Limits on a download. docs/remote-charts.md states them.
const (
	maxSilence  = 30 * time.Second
	maxDuration = 10 * time.Minute
	maxSize     = 256 << 20
	maxAttempts = 3
)

func (f *Fetcher) newClient(access release.Access) (*http.Client, error) {
	settings := transport.TLSConfig{CertFile: access.CertFile, KeyFile: access.KeyFile, Insecure: access.InsecureTLS}
	if !access.InsecureTLS {
		settings.CAFile = access.CAFile
	}
	config, err := transport.TLSConfigFor(&transport.Config{TLS: settings})
	if err != nil {
		return nil, fmt.Errorf("the certificates for its repository cannot be loaded: %w", err)
	}
	return &http.Client{Timeout: maxDuration, Transport: boundedTransport{f.Context, &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DialContext: f.dial,
		// A server may label an archive as compressed in transit, and it must stay so.
		DisableCompression: true,
	}}}, nil
}

func (f *Fetcher) dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := (&net.Dialer{Timeout: maxSilence}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return watchedConn{connection, &f.received}, nil
}

// A watchedConn counts bytes. It gives up on a server that goes silent, but not on a slow one.
type watchedConn struct {
	net.Conn
	received *atomic.Int64
}

func (c watchedConn) Read(into []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(maxSilence)); err != nil {
		return 0, err
	}
	count, err := c.Conn.Read(into)
	c.received.Add(int64(count))
	return count, err
}

// A boundedTransport waits for a busy server as Helm's registry client does. It adds what that
// lacks: a context, and a limit on size.
type boundedTransport struct {
	ctx context.Context
	*http.Transport
}

func (t boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(t.ctx, cancel)
	patient := retry.Transport{Base: t.Transport, Policy: func() retry.Policy { return answeredPolicy{} }}
	response, err := patient.RoundTrip(request.WithContext(ctx))
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxSize)
	}
	return response, err
}

// answeredPolicy is Helm's, but does not wait once more for a server that is silent.
type answeredPolicy struct{}

func (answeredPolicy) Retry(count int, response *http.Response, err error) (time.Duration, error) {
	if err != nil {
		return -1, err
	}
	return retry.DefaultPolicy.Retry(count, response, nil)
}

type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e)))
}

// statusOf returns the HTTP status that caused an error, or 0.
func statusOf(err error) int {
	if status, ok := errors.AsType[statusError](err); ok {
		return int(status)
	}
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return response.StatusCode
	}
	switch {
	case errors.Is(err, errdef.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return http.StatusUnauthorized
	}
	return 0
}

func wasCut(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) ||
		isNetwork && failure.Op == "read" && !failure.Timeout()
}

// attempt downloads from an address, again if the connection is cut. Login is the command that stores credentials.
func attempt[T any](address, login string, download func() (T, error)) (T, error) {
	result, err := download()
	for count := 1; count < maxAttempts && wasCut(err); count++ {
		result, err = download()
	}
	if err == nil {
		return result, nil
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch status := statusOf(err); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("%w; give Helm the credentials with %s", statusError(status), login)
	case status == http.StatusNotFound:
		err = fmt.Errorf("%w; check the repository, the name and the version", statusError(status))
	case status != 0:
		err = statusError(status) // The body of the answer is nothing to trust.
	case errors.Is(err, content.ErrMismatchedDigest):
		err = errors.New("it does not have the digest that the registry gives, so it was not kept")
	case errors.Is(err, http.ErrSchemeMismatch):
		err = errors.New("the server does not speak TLS; a registry of that kind needs Helm's --plain-http, or Flux's insecure: true")
	case isTooLarge:
		err = fmt.Errorf("it is larger than helmvet's limit of %d MiB", maxSize>>20)
	case wasCut(err):
		err = fmt.Errorf("the connection was cut %d times; try again", maxAttempts)
	}
	return result, fmt.Errorf("%s could not be downloaded: %w", address, err)
}
