package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A store holds files: the disk, or a commit in its place.
type store interface {
	// Stat, ReadDir and ReadFile follow links.
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	ReadFile(path string) ([]byte, error)
	// Target returns where a path leads in the end, if it is a link that leads somewhere.
	Target(path string) (string, bool)
	Folder(path string) fs.FS
}

type disk struct{}

func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (disk) ReadFile(path string) ([]byte, error)       { return os.ReadFile(path) }
func (disk) Folder(path string) fs.FS                   { return os.DirFS(path) }

func (disk) Target(path string) (string, bool) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", false
	}
	target, err := filepath.EvalSymlinks(path)
	return target, err == nil
}
