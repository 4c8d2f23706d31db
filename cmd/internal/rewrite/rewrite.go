// Package rewrite writes fixed files back to disk.
package rewrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/helmvet/helmvet/lint/check"
)

var (
	errChanged     = errors.New("it changed while it was being checked")
	errInterrupted = errors.New("interrupted before any file was changed")
)

// Apply replaces each file in one step, so that no reader and no crash sees
// half of it. The fixes were checked together, so it replaces none unless all
// are ready and still hold what was checked.
//
// Meanwhile Ctrl-C does not end the process, which would leave drafts behind.
func Apply(ctx context.Context, rewrites []check.Rewrite) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			os.Remove(d.path) // It is gone if it was renamed.
		}
	}()
	for _, r := range rewrites {
		d, err := writeDraft(r)
		if err != nil {
			return fmt.Errorf("cannot fix %s: %w", r.File, err)
		}
		drafts = append(drafts, d)
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	for i, r := range rewrites {
		stored, err := os.ReadFile(drafts[i].target)
		switch {
		case slices.ContainsFunc(drafts[:i], func(other draft) bool { return other.target == drafts[i].target }):
			err = errors.New("it is also read under another name")
		case err == nil && !bytes.Equal(stored, r.Old):
			err = errChanged
		}
		if err != nil {
			return fmt.Errorf("cannot fix %s: %w", r.File, err)
		}
	}
	for i, d := range drafts {
		if err := os.Rename(d.path, d.target); err != nil {
			return fmt.Errorf("cannot fix %s: %w", rewrites[i].File, err)
		}
	}
	return nil
}

// A draft is the new content of target, in a file beside it.
type draft struct{ path, target string }

func writeDraft(r check.Rewrite) (draft, error) {
	// Renaming onto a symbolic link would replace the link.
	target, err := filepath.EvalSymlinks(filepath.FromSlash(r.File))
	if err != nil {
		return draft{}, err
	}
	if target, err = filepath.Abs(target); err != nil {
		return draft{}, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return draft{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".helmvet-*")
	if err != nil {
		return draft{}, err
	}
	_, err = file.Write(r.New)
	copyOwner(file, info)
	if err := errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close()); err != nil {
		os.Remove(file.Name())
		return draft{}, err
	}
	return draft{file.Name(), target}, nil
}
