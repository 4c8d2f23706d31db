package chartstore

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	cacheVariable = "HELMVET_CACHE_HOME"
	// layout names the format that docs/remote-charts.md describes. Later
	// releases must still read it: a change gets a folder of its own.
	layout = "v1"
)

// A cache is the folder of helmvet's own downloads. Files enter it whole, by a
// rename, so it needs no lock.
type cache string

// An answer records which archive a request led to.
type answer struct {
	Repository string `json:"repository"`
	Name       string `json:"name"`
	Requested  string `json:"requested"`
	Version    string `json:"version"`
	// Digest is the archive's SHA-256, in hexadecimal.
	Digest string `json:"digest"`
}

func openCache() (cache, error) {
	home := os.Getenv(cacheVariable)
	if home == "" {
		shared, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for downloaded charts: %w; set %s", err, cacheVariable)
		}
		home = filepath.Join(shared, "helmvet")
	}
	return cache(filepath.Join(home, "charts", layout)), nil
}

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// readVerified returns the content of a file if it has a digest.
func readVerified(path, digest string) ([]byte, bool) {
	content, err := os.ReadFile(path)
	return content, err == nil && digestOf(content) == digest
}

func (c cache) archivePath(digest string) string {
	return filepath.Join(string(c), "archives", filepath.Base(digest)+".tgz")
}

func (c cache) answersPath() string { return filepath.Join(string(c), "answers") }

func (c cache) answerPath(wanted request) string {
	return filepath.Join(c.answersPath(), digestOf([]byte(wanted.repository+"\n"+wanted.name+"\n"+wanted.version))+".json")
}

// readAnswer returns no answer for a file that is absent or damaged.
func readAnswer(path string) (found answer) {
	stored, _ := os.ReadFile(path)
	_ = json.Unmarshal(stored, &found)
	return found
}

// lookUp returns the last answer to a request, and whether its archive is whole.
func (c cache) lookUp(wanted request) (answer, bool) {
	found := readAnswer(c.answerPath(wanted))
	_, isWhole := readVerified(c.archivePath(found.Digest), found.Digest)
	return found, isWhole
}

func (c cache) answers() (all []answer, err error) {
	entries, err := os.ReadDir(c.answersPath())
	for _, entry := range entries {
		all = append(all, readAnswer(filepath.Join(c.answersPath(), entry.Name())))
	}
	return all, err
}

// add stores an archive as the answer to a request, and to one for its exact
// version. It returns the archive's path. A cache that has the archive may be read-only.
func (c cache) add(wanted request, version string, archive []byte) (path string, err error) {
	digest := digestOf(archive)
	path = c.archivePath(digest)
	_, isThere := readVerified(path, digest)
	if !isThere {
		err = writeWhole(path, archive)
	}
	for _, r := range slices.Compact([]request{wanted, wanted.exactly(version)}) {
		// Strings always encode.
		record, _ := json.Marshal(answer{withoutCredentials(r.repository), r.name, r.version, version, digest})
		err = cmp.Or(err, writeWhole(c.answerPath(r), append(record, '\n')))
	}
	if err != nil && !isThere {
		return "", fmt.Errorf("it cannot be saved: %w; set %s to a folder that can be written", err, cacheVariable)
	}
	return path, nil
}

func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, writeErr := partial.Write(content)
	// Like Helm's cache, this one may be filled by one user and read by another.
	if err := errors.Join(writeErr, partial.Chmod(0o644), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
