package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/release"
)

// maxRecord is the size of the largest Secret.
const maxRecord = 1 << 20

// FitsRecord reports whether a release of the chart fits into the Secret in which Helm keeps it. That holds the
// overrides, the output and the chart's own files, used or not. Helm's function for it is private.
func (c Chart) FitsRecord(overrides map[string]any, output map[string]string) bool {
	parts := [][]byte{c.ValuesFile(), c.Schema()}
	for _, file := range slices.Concat(c.Templates(), c.Files()) {
		parts = append(parts, file.Data)
	}
	var manifest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(output)) {
		manifest.WriteString("---\n# Source: " + name + "\n" + output[name])
		parts = append(parts, []byte(output[name]))
	}
	// Packing a large chart takes as long as rendering it. A sample packs worse, and rules out nearly all.
	const share = 32
	var sample []byte
	for _, part := range parts {
		sample = append(sample, part[len(part)/2:][:len(part)/share]...)
	}
	if len(sample)*share < maxRecord/2 || packedSize(sample, gzip.BestSpeed)*share < maxRecord*9/10 {
		return true
	}
	encoded, _ := json.Marshal(release.Release{Chart: c.loaded, Config: overrides, Manifest: manifest.String()})
	return packedSize(encoded, gzip.BestSpeed) <= maxRecord || packedSize(encoded, gzip.BestCompression) <= maxRecord
}

func packedSize(content []byte, level int) int {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, level) // The levels are its own, and a buffer takes every write.
	_, _ = packer.Write(content)
	_ = packer.Close()
	return base64.StdEncoding.EncodedLen(packed.Len())
}
