//go:build unix

package workspace

import (
	"io/fs"
	"syscall"
)

// hasHardLinks reports whether a file has a second name that no path leads to.
func hasHardLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
