package eval

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// ofPath is a function of the file that its first argument names. One in a home
// folder is unknown, since the deploy may run as someone else.
func ofPath(f func(c *call, path string) *Value) func(*call) *Value {
	return func(c *call) *Value {
		name := c.text(0)
		if strings.HasPrefix(name.String(), "~") || !name.IsKnown() && filepath.Ext(name.String()) == "" {
			return unknown(c.at)
		}
		// With prod.tfvars, values/${var.unset}.yaml is taken for values/prod.yaml, if there is one.
		path := c.run.Locate(strings.ReplaceAll(name.String(), text.StandIn, c.run.Environment))
		if !name.IsKnown() && (c.run.Environment == "" || !c.run.Reader.Snapshot.Exists(path)) {
			return c.unnamed(c.run.Locate(name.String()))
		}
		c.run.noteRead(path)
		return f(c, path)
	}
}

// unnamed gives an unknown value the files that its path may name as sources, so that a change to one shows.
func (c *call) unnamed(path string) *Value {
	pattern, v := strings.ReplaceAll(path, text.StandIn, "*"), unknown(c.at)
	isOther := func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) }
	for _, name := range slices.DeleteFunc(slices.Clone(c.run.repository.Files), isOther) {
		if content, err := c.run.Reader.Snapshot.Read(name); err == nil {
			c.run.noteRead(name)
			v = v.via(text.Stop{Span: content.Span(0, len(content.Content)), Message: "it may be this file"})
		}
	}
	return v
}

// unreadable reports a file that the deploy will not find either, unless it
// is one that only the deploying machine has.
func (c *call) unreadable(path string, err error) *Value {
	outside := filepath.IsAbs(c.args[0].String()) && !workspace.Within(path, ".")
	if errors.Is(err, fs.ErrNotExist) && (outside || c.run.repository.Ignored(path)) {
		c.run.settled = append(c.run.settled, *problem.Skipped(c.at, "this expression went unchecked: the file %s is not part of the repository", path))
		return unknown(c.at)
	}
	return c.run.report(*problem.Unreadable(c.args[0].Place(), "the file "+path, err))
}

func file(c *call, path string) *Value {
	content, err := c.run.Reader.Snapshot.Read(path)
	if err != nil {
		return c.unreadable(path, err)
	}
	c.run.spend(len(content.Content)/bytesPerStep, c.at)
	isShared := func() bool { return c.module != nil && c.module.isReadElsewhere(path, c.at) }
	t := config.Text(content).SharedIf(isShared)
	if c.name == "file" {
		t = c.markPlaceholders(path, t)
	}
	return fromText(t, c.at)
}

func fileBase64(c *call, path string) *Value {
	content, err := c.run.Reader.Snapshot.Bytes(path)
	if err != nil {
		return c.unreadable(path, err)
	}
	return c.computed(cty.StringVal(base64.StdEncoding.EncodeToString(content)))
}

func fileExists(c *call, path string) *Value {
	return scalar(cty.BoolVal(c.run.Reader.Snapshot.Exists(path)), c.at)
}

func fileSet(c *call) *Value {
	dir, pattern := c.text(0), c.text(1)
	if !dir.IsKnown() || !pattern.IsKnown() {
		return unknown(c.at)
	}
	from := c.run.absolute(dir.String())
	base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern.String())))
	c.run.noteRead(workspace.Join(from, base))
	names, err := doublestar.Glob(c.run.Reader.Snapshot.Folder(filepath.Join(from, base)), rest,
		doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil {
		return c.refuse(err)
	}
	set := cty.NewValueSet(cty.String)
	for _, name := range names {
		set.Add(cty.StringVal(filepath.ToSlash(filepath.Join(base, name))))
	}
	return c.computed(cty.SetValFromValueSet(set))
}

func templateFile(c *call, path string) *Value {
	content := file(c, path)
	if !content.IsKnown() {
		return content
	}
	return c.expand(content.text)
}

func templateString(c *call, content *Value) *Value { return c.expand(content.Text()) }

// renderedTemplate evaluates the data source that came before templatefile.
func (m *Module) renderedTemplate(name string, at text.Place) *Value {
	block := m.Block("data", "template_file."+name)
	if block == nil || block.Attribute("count") != nil || block.Attribute("for_each") != nil {
		return unknown(at)
	}
	arguments := m.Scope().Block(block.Body)
	variables, err := arguments.Get("vars").convertTo(cty.Map(cty.String))
	if err != nil {
		return m.run.fail(at, "the vars of template_file must be strings")
	}
	if variables.IsNull() {
		variables = object(nil, at)
	}
	c := m.Scope().newCall("template_file", block.Header.Place(), arguments.Get("template"), variables)
	return ofString(templateString)(c)
}

// expand evaluates a template with the variables in the second argument.
func (c *call) expand(content text.Text) *Value {
	template, failure := config.ParseTemplate(content)
	variables := c.args[1]
	switch {
	case failure != nil:
		return c.run.report(*failure)
	case variables.IsKnown() && !variables.IsMap():
		return c.refuse(nil)
	}
	v := *(&Scope{run: c.run, variables: variables}).unquotedTemplate(template)
	v.sensitive = v.sensitive || c.args[0].sensitive
	return v.via(text.Stop{Span: c.at.Span, Message: "read by " + c.name + " here", IsOnlyUse: text.Always})
}
