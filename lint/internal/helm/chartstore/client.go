package chartstore

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// Limits on a download. docs/remote-charts.md states them.
const (
	maxSilence  = 30 * time.Second
	maxDuration = 10 * time.Minute
	maxSize     = 256 << 20
	maxAttempts = 3
	retryPause  = 100 * time.Millisecond
)

func newClient(ctx context.Context, access release.Access) (*http.Client, error) {
	config := &tls.Config{InsecureSkipVerify: access.InsecureTLS}
	if access.CertFile != "" && access.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(access.CertFile, access.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("the client certificate cannot be loaded: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if access.CAFile != "" {
		authorities, err := os.ReadFile(access.CAFile)
		if err != nil {
			return nil, fmt.Errorf("the CA file cannot be read: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("the CA file %s holds no certificate", access.CAFile)
		}
	}
	return &http.Client{Timeout: maxDuration, Transport: boundedTransport{ctx, &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DialContext: dial,
		// A server may label an archive as compressed in transit, and it must stay so.
		DisableCompression: true,
	}}}, nil
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := (&net.Dialer{Timeout: maxSilence}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return timeoutConn{connection}, nil
}

// A timeoutConn gives up on a server that goes silent, but not on a slow one.
type timeoutConn struct{ net.Conn }

func (c timeoutConn) Read(into []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(maxSilence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(into)
}

// A boundedTransport adds what Helm's registry client lacks: a context, and a
// limit on size.
type boundedTransport struct {
	ctx context.Context
	*http.Transport
}

func (t boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(t.ctx, cancel)
	response, err := t.Transport.RoundTrip(request.WithContext(ctx))
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxSize)
	}
	return response, err
}
