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
	// A server may label an archive as compressed in transit, and it must stay so.
	base := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, IdleConnTimeout: maxSilence, DisableCompression: true,
	}
	// A busy server is waited for as in Helm's registry client.
	return &http.Client{Timeout: maxDuration, Transport: retry.NewTransport(watchedTransport{f, base})}, nil
}

// A watchedTransport ends a request with the Fetcher's context. It gives up on
// a server that sends too much or goes silent, but not on a slow one.
type watchedTransport struct {
	*Fetcher
	base http.RoundTripper
}

var errSilent = fmt.Errorf("the server was silent for %s", maxSilence)

func (t watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	context.AfterFunc(t.Context, func() { cancel(t.Context.Err()) })
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	response, err := t.base.RoundTrip(request.WithContext(ctx))
	if err == nil {
		response.Body = watchedBody{http.MaxBytesReader(nil, response.Body, maxSize), silence, &t.received}
	}
	return response, err
}

type watchedBody struct {
	io.ReadCloser
	silence  *time.Timer
	received *atomic.Int64
}

func (b watchedBody) Read(into []byte) (int, error) {
	b.silence.Reset(maxSilence)
	count, err := b.ReadCloser.Read(into)
	b.received.Add(int64(count))
	return count, err
}

// statusOf returns the HTTP status that caused an error, or 0.
func statusOf(err error) int {
	switch response, isAnswer := errors.AsType[*errcode.ErrorResponse](err); {
	case isAnswer:
		return response.StatusCode
	case errors.Is(err, errdef.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return http.StatusUnauthorized
	}
	return 0
}

func wasCut(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || isNetwork && failure.Op == "read"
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
	status := statusOf(err)
	if status != 0 { // The body of the answer is nothing to trust.
		err = fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("%w; give Helm the credentials with %s", err, login)
	case status == http.StatusNotFound:
		err = fmt.Errorf("%w; check the repository, the name and the version", err)
	case errors.Is(err, http.ErrSchemeMismatch):
		err = errors.New("the server does not speak TLS; a registry of that kind needs Helm's --plain-http, or Flux's insecure: true")
	case isTooLarge:
		err = fmt.Errorf("it is larger than helmvet's limit of %d MiB", maxSize>>20)
	case wasCut(err):
		err = fmt.Errorf("the connection was cut %d times; try again", maxAttempts)
	}
	return result, fmt.Errorf("%s could not be downloaded: %w", address, err)
}
