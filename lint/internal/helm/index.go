package helm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"regexp"
	"strings"
	"sync"
	"time"

	"helm.sh/helm/v3/pkg/chart"
	"sigs.k8s.io/yaml"
)

// An Index is the index.yaml of a repository, cut down to what finds an archive: by name, and then by version.
type Index map[string]map[string]Archive

// An Archive is a version of a chart in an [Index]. Digest is a SHA-256 in hexadecimal. Both may be empty.
type Archive struct{ URL, Digest string }

// indexFile has the fields of the type in Helm's package repo, which would link in kubectl.
type indexFile struct {
	APIVersion  string
	Generated   time.Time
	PublicKeys  []string
	Annotations map[string]string
	ServerInfo  map[string]any
	Entries     map[string][]struct {
		*chart.Metadata
		URLs                                         []string
		Created                                      time.Time
		Removed                                      bool
		Digest, Checksum, Engine, TillerVersion, URL string
	}
}

// readingWhole lets one index at a time take twenty times its size in memory.
var readingWhole sync.Mutex

// ReadIndex refuses what Helm refuses, and passes over the same entries. Unless only is
// empty, it may leave out all charts but the one of that name.
func ReadIndex(stored []byte, only string) (Index, error) {
	index, err := readPieces(piecesOf(stored, only))
	if err != nil && strings.HasPrefix(err.Error(), "error converting YAML") {
		// A piece may refer to an anchor in another.
		readingWhole.Lock()
		defer readingWhole.Unlock()
		return readPieces(func(yield func([]byte) bool) { yield(stored) })
	}
	return index, err
}

func readPieces(pieces iter.Seq[[]byte]) (Index, error) {
	index, apiVersion := Index{}, ""
	for piece := range pieces {
		var file indexFile
		var err error
		if json.Valid(piece) {
			err = json.Unmarshal(piece, &file)
		} else {
			err = yaml.UnmarshalStrict(piece, &file)
		}
		if err != nil {
			return nil, err
		}
		apiVersion = cmp.Or(apiVersion, file.APIVersion)
		index.add(file)
	}
	if apiVersion == "" {
		return nil, errors.New("it has no apiVersion")
	}
	return index, nil
}

func (index Index) add(file indexFile) {
	for name, entries := range file.Entries {
		if index[name] == nil {
			index[name] = map[string]Archive{}
		}
		for _, entry := range entries {
			if entry.Metadata == nil {
				continue
			}
			entry.APIVersion = cmp.Or(entry.APIVersion, chart.APIVersionV1)
			// Helm forgives this one, since some servers drop the aliases.
			err := entry.Validate()
			isValid := err == nil || strings.Contains(err.Error(), "more than one dependency with name")
			if _, isListed := index[name][entry.Version]; isValid && !isListed {
				digest := strings.ToLower(strings.TrimPrefix(entry.Digest, "sha256:"))
				index[name][entry.Version] = Archive{append(entry.URLs, "")[0], digest}
			}
		}
	}
}

const pieceSize = 64 << 10

var indentedItem = regexp.MustCompile(`(?m)^ +- `)

// piecesOf cuts an index between versions, into small ones. Each starts with the keys that it lies under.
func piecesOf(stored []byte, only string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var piece, key []byte
		dash, isWanted := indentedItem.Find(stored), true
		for line := range bytes.Lines(stored) {
			switch content := bytes.TrimLeft(line, " "); {
			case dash != nil && bytes.HasPrefix(line, dash):
				if isWanted = bytes.Contains(key, []byte(only)); isWanted && len(piece) > pieceSize {
					if !yield(piece) {
						return
					}
					piece = append([]byte("entries:\n"), key...)
				}
			case len(line)-len(content) < len(dash)-1 && bytes.IndexAny(content, "#\r\n") != 0:
				key, isWanted = line, true
			}
			if isWanted {
				piece = append(piece, line...)
			}
		}
		yield(piece)
	}
}
