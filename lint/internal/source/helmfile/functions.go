package helmfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// functions returns those of helmfile's templates. A renderer has its own of some.
var functions = sync.OnceValue(func() template.FuncMap {
	funcs := gotemplate.Sprig()
	for _, name := range []string{"requiredEnv", "exec", "envExec", "fetchSecretValue"} {
		funcs[name] = gotemplate.Unknown
	}
	funcs["sprigGet"], funcs["get"] = funcs["get"], get
	funcs["getOrNil"] = func(keys string, from any) (any, error) { return get(keys, nil, from) }
	funcs["toYaml"], funcs["setValueAtPath"], funcs["required"] = toYAML, setValueAtPath, required
	// A reference becomes unknown once it is printed.
	funcs["expandSecretRefs"] = func(values map[string]any) map[string]any { return values }
	maps.Copy(funcs, (*renderer)(nil).functions())
	return funcs
})

func (r *renderer) functions() template.FuncMap {
	return template.FuncMap{
		"include": r.include, "tpl": r.tpl, "fromYaml": r.fromYAML,
		"readFile": r.readFile, "readDir": r.readDir, "readDirEntries": r.readDirEntries, "isFile": r.isFile,
		"isDir": r.isDir, "env": r.env,
	}
}

// get takes keys with dots between them, a default or none, and a map.
func get(keys string, arguments ...any) (any, error) {
	if len(arguments) != 1 && len(arguments) != 2 {
		return nil, errors.New("it takes keys, perhaps a default, and a map")
	}
	value := arguments[len(arguments)-1]
	for key := range strings.FieldsFuncSeq(keys, func(char rune) bool { return char == '.' }) {
		if value == text.StandIn {
			break
		}
		entries, isMap := value.(map[string]any)
		inner, found := entries[key]
		switch {
		case !isMap && (len(arguments) == 1 || arguments[0] != nil):
			return nil, fmt.Errorf("what should hold the key %q is no map", key)
		case !found && len(arguments) == 1:
			return nil, fmt.Errorf("no value exists for key %q", key)
		case !found:
			return arguments[0], nil
		}
		value = inner
	}
	return value, nil
}

func setValueAtPath(keys string, value any, values map[string]any) (map[string]any, error) {
	path, within := strings.Split(keys, "."), values
	for _, key := range path[:len(path)-1] {
		if within, _ = within[key].(map[string]any); within == nil {
			return nil, fmt.Errorf("there is no map under the key %q", key)
		}
	}
	within[path[len(path)-1]] = value
	return values, nil
}

func required(message string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errors.New(message)
	}
	return value, nil
}

func toYAML(value any) (string, error) {
	var spelt strings.Builder
	encoder := yaml.NewEncoder(&spelt)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return spelt.String(), err
}

func (r *renderer) fromYAML(content string) (any, error) {
	document, broken := manifest.First(manifest.Parse(r.placed(content)))
	switch {
	case strings.TrimSpace(content) == text.StandIn:
		return r.Data(manifest.Map(text.Place{}), r.state.typed, true), nil
	case broken != nil:
		return nil, errors.New(broken.Message)
	case document == nil:
		return map[string]any{}, nil
	}
	return r.Data(withoutSecrets(document.AsYAML12()), r.state.typed, false), nil
}

// withDefault matches an action that prints a variable of the environment, or else a string or a number.
var withDefault = regexp.MustCompile(`^\{\{-?\s*(env\s+"\w+"\s*\|\s*)?default\s+("[^"]+"|\d+)`)

// env is unknown, but for a variable with a default, which is then what gets checked. A switch stays unknown.
func (r *renderer) env(string) string {
	if at := r.ActionPlace(); at.File != nil {
		match := withDefault.FindStringSubmatch(at.String())
		if match != nil && manifest.Read(strings.Trim(match[2], `"`)).Shape() != lint.Boolean {
			return ""
		}
	}
	return text.StandIn
}

// placed returns a string with its places, if a function has made it.
func (r *renderer) placed(content string) text.Text {
	for _, made := range slices.Backward(r.made) {
		if made.String() == content {
			return made
		}
	}
	return text.Computed(content, r.ActionPlace())
}

func (r *renderer) include(name string, data any) (string, error) {
	return r.keep(r.Include(name, data))
}

func (r *renderer) tpl(source string, data any) (string, error) {
	return r.keep(r.Execute(r.placed(source), data, r.helpers()...))
}

func (r *renderer) keep(pieces []gotemplate.Piece, failure *gotemplate.Error) (string, error) {
	if failure != nil {
		return "", failure
	}
	made := r.join(pieces, asYAML)
	r.made = append(r.made, made)
	return made.String(), nil
}

// locate returns the path of a name, and false for one that the deploy may have and helmvet has not.
func (r *renderer) locate(name string) (string, bool) {
	file := workspace.Join(r.dir, name)
	isUncommitted := func() bool { return !r.loader.Snapshot.Exists(file) && r.loader.Ignored(file) }
	isKnown := !strings.Contains(name, text.StandIn) && workspace.Within(file, r.loader.Root) && !isUncommitted()
	r.Taint(!isKnown)
	return file, isKnown
}

func (r *renderer) readFile(name string) (string, error) {
	located, isKnown := r.locate(name)
	if !isKnown {
		return text.StandIn, nil
	}
	file, failure := r.loader.read(located, text.Place{})
	switch {
	case failure != nil:
		return "", errors.New(failure.Message)
	case text.IsEncryptedWhole(file.Content):
		return text.StandIn, nil
	}
	r.made = append(r.made, file.Text())
	return file.Content, nil
}

func (r *renderer) readDirEntries(name string) ([]fs.DirEntry, error) {
	dir, isKnown := r.locate(name)
	if !isKnown {
		return nil, nil
	}
	return r.loader.Snapshot.ReadDir(dir)
}

func (r *renderer) readDir(name string) (files []string, err error) {
	entries, err := r.readDirEntries(name)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, path.Join(name, entry.Name()))
		}
	}
	return files, err
}

func (r *renderer) isFile(name string) bool {
	file, isKnown := r.locate(name)
	return isKnown && r.loader.Snapshot.Exists(file) && !r.loader.Snapshot.IsFolder(file)
}

func (r *renderer) isDir(name string) bool {
	dir, isKnown := r.locate(name)
	return isKnown && r.loader.Snapshot.IsFolder(dir)
}
