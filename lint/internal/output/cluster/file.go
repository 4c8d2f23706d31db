package cluster

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v2"

	"github.com/helmvet/helmvet/lint"
)

// formats holds, by extension, the name of a format and whether a text is in it.
var formats = map[string]struct {
	name   string
	parses func(content string) bool
}{
	".yaml": {"YAML", isYAML}, ".yml": {"YAML", isYAML}, ".json": {"JSON", isJSON}, ".toml": {"TOML", isTOML},
}

var (
	// startsAsYAML matches a key with a list or a map of its own on the next line.
	startsAsYAML = regexp.MustCompile(`\A[a-z]\w*:\n( *- \w+| +\w+):[ \n]`)
	// tomlTable matches [[inputs.queue]], which no INI file has.
	tomlTable = regexp.MustCompile(`(?m)^\s*\[\[\w+(\.\w+)*\]\]\s*$`)
	plainText = regexp.MustCompile(`\.(txt|md|py|sh|te?m?pl|j2)$`)
)

// extensionOf returns that of a file's name, or else the one that its content calls for.
func extensionOf(name, content string) string {
	switch _, isKnown := formats[path.Ext(name)]; {
	case isKnown || plainText.MatchString(name):
	case startsAsYAML.MatchString(content):
		return ".yaml"
	case tomlTable.MatchString(content):
		return ".toml"
	}
	return path.Ext(name)
}

// readFiles parses those of a Secret or a ConfigMap. The parsers' words are left out, since they quote the data.
func (f *Facts) readFiles(top node) {
	if kind := top.get("kind").text(); kind != "ConfigMap" && kind != "Secret" {
		return
	}
	for _, field := range []string{"data", "stringData"} {
		for _, key := range top.get(field).keys() {
			file := top.get(field, key)
			content := file.text()
			if top.get("kind").text() == "Secret" && field == "data" {
				decoded, _ := base64.StdEncoding.DecodeString(content) // The API refuses what does not decode.
				content = string(decoded)
			}
			format, isKnown := formats[extensionOf(key, content)]
			if isKnown && strings.TrimSpace(content) != "" && !format.parses(content) && !placeholder.MatchString(content) {
				f.add(Defect{
					Code: lint.Unusable, Field: file.path, Clues: []string{content},
					Cause: fmt.Sprintf("the file %s in %s does not parse as %s", key, f.subject, format.name),
				})
			}
		}
	}
}

// anything takes a YAML document as it is, so that only its syntax counts.
type anything struct{}

func (*anything) UnmarshalYAML(func(any) error) error { return nil }

func isYAML(content string) bool {
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		if err := decoder.Decode(&anything{}); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// jsonComment marks one of the dialects that many programs read.
var jsonComment = regexp.MustCompile(`(?m)(^|\s)(//|/\*|#)`)

func isJSON(content string) bool {
	// Some files hold one value to a line.
	for decoder := json.NewDecoder(strings.NewReader(content)); ; {
		if err := decoder.Decode(&json.RawMessage{}); err != nil {
			return errors.Is(err, io.EOF) || jsonComment.MatchString(content)
		}
	}
}

func isTOML(content string) bool {
	_, err := toml.Decode(content, &map[string]any{})
	return err == nil
}
