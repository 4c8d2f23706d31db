// Package shell finds Helm commands in shell scripts and in the steps of
// GitHub and GitLab pipelines.
//
// Nothing is executed. A script is followed along every path that it could
// take, and whatever depends on the world outside it is a [text.StandIn].
package shell

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// A reader reads one kind of file. Its name, which may be a link, tells where it runs.
type reader func(r *runner, name string, file *text.File) source.Found

// Find is a [source.Finder]. It returns a unit for each file that may run Helm.
func Find(repository *source.Repository) []source.Unit {
	var units []source.Unit
	for _, name := range repository.Files {
		read := readerOf(repository, name)
		if read == nil {
			continue
		}
		file, err := repository.Snapshot.Read(name)
		if err != nil || path.Ext(name) == "" && !isShell(interpreterOf(file.Content)) || !mayRunHelm(file.Content) {
			continue // The search for files that no source reads names one that cannot be opened.
		}
		units = append(units, func(snapshot *workspace.Snapshot) source.Found {
			edited, _ := snapshot.Read(name) // An edit leaves it readable.
			edited = cmp.Or(edited, file)
			found := read(newRunner(repository, snapshot, edited), name, edited)
			found.Files = append(found.Files, name)
			return found
		})
	}
	return units
}

// readerOf goes by the name alone, so that other files are never opened.
func readerOf(repository *source.Repository, name string) reader {
	dir, base := path.Split(name)
	switch ext := path.Ext(base); ext {
	case ".sh", ".bash":
		return readScript
	case "":
		if dir = path.Clean(dir); dir == repository.Root || slices.Contains(scriptFolders, path.Base(dir)) ||
			strings.Contains(base, "deploy") || slices.Contains(repository.Named, name) {
			return readScript
		}
	case ".yml", ".yaml":
		switch stem := strings.TrimSuffix(base, ext); {
		case strings.HasSuffix("/"+dir, "/.github/workflows/"), stem == "action":
			return readGitHub
		case strings.HasSuffix(stem, ".gitlab-ci"), strings.Contains("/"+dir, "/.gitlab/"),
			strings.Contains("/"+dir, "/.gitlab-ci/"):
			return readGitLab
		}
	}
	return nil
}

// scriptFolders are where a file with no extension is likely to be a script.
var scriptFolders = []string{"bin", "ci", ".ci", "deploy", "hack", "script", "scripts", "tools"}

var (
	helmVerb = regexp.MustCompile(`\b(install|upgrade|template)\b`)
	// helmCommand is for text that cannot be parsed.
	helmCommand = regexp.MustCompile(`(?m)^[^#\n]*?\b(helm[34]?(?:\.exe)? +(?:install|upgrade|template))\b`)
)

func mayRunHelm(content string) bool {
	return strings.Contains(strings.ToLower(content), "helm") && helmVerb.MatchString(content)
}

// findHelmCommand returns the place of what looks like a Helm command.
func findHelmCommand(t text.Text) (text.Place, bool) {
	match := helmCommand.FindStringSubmatchIndex(t.String())
	if match == nil {
		return text.Place{}, false
	}
	return t.Locate(text.Range{Start: match[2], End: match[3]}), true
}

// parsePipeline returns the last document of a pipeline file, since any
// before it is a header.
func (r *runner) parsePipeline() *yamlpos.Node {
	documents, err := yamlpos.Parse(r.code)
	if mistake, failed := errors.AsType[*yamlpos.Error](err); failed {
		found := problem.Problem{
			Rule: rule.FileSyntax, At: r.code.Locate(mistake.Range),
			Message: "the pipeline does not parse, so its Helm commands went unchecked: " + mistake.Message,
		}
		if mistake.OverLimit {
			found.Rule = rule.LimitExceeded
		}
		if _, runsHelm := findHelmCommand(r.code); runsHelm {
			r.report(found)
		}
	}
	if err != nil || len(documents) == 0 {
		return nil
	}
	return documents[len(documents)-1]
}

// envValue returns the text of a variable. A service parses a bare 1.10 as a
// number before it makes a string of it, so its digits are in doubt.
func envValue(node *yamlpos.Node) text.Text {
	s := node.String()
	if node.Style == yamlpos.Plain && strings.Count(s, ".") <= 1 && strings.Trim(s, "0123456789.") == "" &&
		(strings.Contains(s, ".") && strings.HasSuffix(s, "0") || len(s) > 1 && s[0] == '0' && s[1] != '.') {
		return text.Unknown(node.Place())
	}
	return node.Text()
}
