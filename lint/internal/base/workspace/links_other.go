//go:build !unix

package workspace

import "io/fs"

// hasHardLinks reports false: only Unix counts them in a file's description.
func hasHardLinks(fs.FileInfo) bool { return false }
