//go:build !unix

package rewrite

import (
	"io/fs"
	"os"
)

// copyOwner does nothing: a new file takes its permissions from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
