package workspace

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// An Entry is a file or a folder in a folder. For a link, it describes the target.
type Entry struct {
	fs.FileInfo
	// LeadsOut is [Snapshot.LeadsOut].
	LeadsOut bool

	store   store
	path    string
	unsaved *text.File
}

// List is ReadDir for a caller that reads every file, with few system calls for each.
func (s *Snapshot) List(dir string) ([]Entry, error) {
	stored, err := s.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	ownDir := s.OwnPath(dir)
	entries := make([]Entry, len(stored))
	for i, file := range stored {
		e, own := Entry{store: s.store, path: path.Join(dir, file.Name())}, path.Join(ownDir, file.Name())
		if e.FileInfo, err = s.Stat(e.path); err != nil {
			return nil, fmt.Errorf("%s: %w", e.path, err)
		}
		if file.Type()&fs.ModeSymlink != 0 {
			own, e.LeadsOut = s.OwnPath(e.path), s.LeadsOut(own)
		}
		e.unsaved = s.overlay[own]
		entries[i] = e
	}
	return entries, nil
}

// Bytes returns a file of at most limit bytes as it is stored.
func (e Entry) Bytes(limit int64) ([]byte, error) {
	if e.unsaved != nil {
		return e.unsaved.Bytes(), nil
	}
	return readFile(e.store, e.path, e.FileInfo, limit)
}
