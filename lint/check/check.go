package check

import (
	"context"
	"errors"
)

// A Cache keeps charts loaded between runs. The zero Cache is ready for use.
type Cache struct{}

// Run checks releases. Whatever is wrong with the user's input is a finding;
// an error means that helmvet could not do the job.
func Run(context.Context, Options) (*Result, error) { return nil, errors.ErrUnsupported }

// Trace follows a key, in --set syntax, through each release.
func Trace(context.Context, Options, string) ([]KeyTrace, error) { return nil, errors.ErrUnsupported }

// TraceAt is Trace for the key that is written at a line and column of a file.
// It returns nothing if no release has a key there.
func TraceAt(_ context.Context, _ Options, _ string, _, _ int) ([]KeyTrace, error) {
	return nil, errors.ErrUnsupported
}
