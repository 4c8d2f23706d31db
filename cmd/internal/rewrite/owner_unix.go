//go:build unix

package rewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps a run as root, as in a container, from taking a user's file.
func copyOwner(file *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
}
