package lsp

import (
	"cmp"
	"maps"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/helmvet/helmvet/cmd/internal/worker"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A folder of the workspace is checked as by helmvet lint from there. It has three
// processes, so that no answer waits for a check, and no completion for a render.
type folder struct {
	root                    string
	base                    check.Options
	checker, reader, tracer *worker.Worker

	// good is the last state in which the configuration could be read, or nil.
	good *state
	// standIns holds the text from then of a configuration that is broken now.
	standIns atomic.Pointer[map[string][]byte]
}

func newFolder(root string, c Config) *folder {
	return &folder{
		root: root, base: c.Options, checker: c.Worker.In(root), reader: c.Worker.In(root), tracer: c.Worker.In(root),
	}
}

func (f *folder) close() {
	f.checker.Close()
	f.reader.Close()
	f.tracer.Close()
}

// nameOf returns the name that findings have for the file at an absolute path.
func (f *folder) nameOf(path string) string {
	relative, _ := filepath.Rel(f.root, path) // A file on another drive has none.
	return filepath.ToSlash(cmp.Or(relative, path))
}

func (f *folder) pathOf(name string) string {
	if path := filepath.FromSlash(name); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.root, name)
}

func (f *folder) holds(path string) bool { return filepath.IsLocal(f.nameOf(path)) }

// options asks for the releases that read some files, as they are in the editor.
func (f *folder) options(s *state, paths ...string) check.Options {
	options := f.base
	options.Unsaved = map[string][]byte{}
	for path, d := range s.open {
		options.Unsaved[f.nameOf(path)] = []byte(d.stored)
	}
	for _, path := range paths {
		name := f.nameOf(path)
		if name[0] == '-' {
			name = "./" + name // It is no flag.
		}
		options.Arguments = append(options.Arguments, name)
	}
	return options
}

// check runs on the folder's open files. While a configuration is broken, the last good one stays in force.
func (f *folder) check(s *state) (*check.Result, error) {
	options := f.options(s, s.toCheck(f)...)
	if len(options.Arguments) == 0 {
		return &check.Result{}, nil
	}
	result, err := f.checker.Run(s.ctx, options)
	broken, isBroken := brokenConfig(result, err)
	if !isBroken {
		if err == nil {
			f.good = s
			f.standIns.Store(nil)
		}
		return result, err
	}
	name := broken.Location.File
	standIns := map[string][]byte{name: []byte(cmp.Or(f.good, &state{}).documents(f)(name).stored)}
	f.standIns.Store(&standIns)
	maps.Copy(options.Unsaved, standIns)
	result, _ = f.checker.Run(s.ctx, options) // There may be no good one.
	result = cmp.Or(result, &check.Result{})
	// The places in that file are those of the earlier text.
	result.Findings = append(slices.DeleteFunc(result.Findings, func(found lint.Finding) bool {
		return found.Location.File == name
	}), broken)
	return result, nil
}

var placedError = regexp.MustCompile(`^(.+?):(\d+):(\d+): (.*)`)

// brokenConfig returns a mistake in a configuration. One in the outermost is the error of the run.
func brokenConfig(result *check.Result, err error) (broken lint.Finding, found bool) {
	const fileSyntax = "file-syntax"
	if err == nil {
		for _, f := range result.Findings {
			if f.Rule == fileSyntax && strings.HasPrefix(path.Base(f.Location.File), ".helmvet.") {
				return f, true
			}
		}
	} else if match := placedError.FindStringSubmatch(err.Error()); match != nil {
		// The pattern admits only digits.
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		at := lint.Location{File: match[1], Line: line, Column: column, EndLine: line, EndColumn: math.MaxInt}
		return lint.Finding{Rule: fileSyntax, Severity: lint.Error, Message: match[4], Location: at}, true
	}
	return broken, false
}
