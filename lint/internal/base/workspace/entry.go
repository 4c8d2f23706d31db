package workspace

import (
	"fmt"
	"io/fs"
	"path"
)

// An Entry is a file or a folder in a folder. For a link, it describes the target.
type Entry struct {
	fs.FileInfo
	// LeadsOut is [Snapshot.LeadsOut].
	LeadsOut bool
	// Bytes returns a file of at most limit bytes as it is stored.
	Bytes func(limit int64) ([]byte, error)

	name string
}

// Name returns that of the entry itself, also for a link.
func (e Entry) Name() string { return e.name }

// List is ReadDir for a caller that reads every file, with few system calls for each.
func (s *Snapshot) List(dir string) ([]Entry, error) {
	stored, err := s.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	ownDir := s.OwnPath(dir)
	entries := make([]Entry, len(stored))
	for i, file := range stored {
		e, name, own := Entry{name: file.Name()}, path.Join(dir, file.Name()), path.Join(ownDir, file.Name())
		if e.FileInfo, err = s.Stat(name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if file.Type()&fs.ModeSymlink != 0 {
			own, e.LeadsOut = s.OwnPath(name), s.LeadsOut(own)
		}
		e.Bytes = func(limit int64) ([]byte, error) {
			if unsaved := s.overlay[own]; unsaved != nil {
				return unsaved.Bytes(), nil
			}
			return s.readFile(name, e.FileInfo, limit)
		}
		entries[i] = e
	}
	return entries, nil
}
