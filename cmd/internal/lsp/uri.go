package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// pathOf returns the absolute path that a URI names, if it names a local file.
func pathOf(uri string) (string, bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return "", false
	}
	// On Windows, /C:/x stands for C:\x.
	if rest := parsed.Path[1:]; filepath.VolumeName(rest) != "" {
		return filepath.Clean(rest), true
	}
	return filepath.Clean(parsed.Path), true
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// nameOf returns the name that findings have for the file at a URI.
func nameOf(root, uri string) (string, bool) {
	path, ok := pathOf(uri)
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path), ok
}
