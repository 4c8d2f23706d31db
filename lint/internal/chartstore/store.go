// Package chartstore finds remote charts on this machine, and downloads them
// when it is allowed to.
package chartstore

import (
	"context"
	"errors"

	"github.com/helmvet/helmvet/lint/internal/source"
)

// A Store is safe for concurrent use.
type Store struct {
	// Fetch allows the network.
	Fetch bool
	// Downloading, if not nil, is called before the network is used for a
	// chart, and its result afterwards.
	Downloading func(source.Chart) (done func())
}

// Find returns the path of the archive of a remote chart. An error is worded
// for the user, says what to do, and holds no credentials.
func (s *Store) Find(context.Context, source.Chart) (string, error) { return "", errors.ErrUnsupported }
