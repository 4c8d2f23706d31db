package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/explain/trace"
	"github.com/helmvet/helmvet/lint/internal/finding/collect"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A KeyTrace tells where one release's value came from, and what it changes.
// No field holds a secret.
type KeyTrace struct {
	Release string
	Key     string
	// Layers are the places that set the key, weakest first. The chart's
	// default, if there is one, comes first.
	Layers []TraceLayer
	// Set says that templates see a value at the key. Value is that value as
	// one line of JSON, and Shape its type.
	Set   bool
	Value string
	Shape lint.Shape
	// ReadBy are the template lines that can read the key.
	ReadBy []lint.TemplateLine
	// Changes are the manifest fields that depend on the value.
	Changes []FieldChange
	// Note says why something above is missing, such as a release that does
	// not render.
	Note string
}

// A TraceLayer is one setting of a traced key.
type TraceLayer struct {
	// Location is nowhere for the chart's default.
	Location lint.Location
	Default  bool
	// Value is one line of JSON.
	Value string
	// Wins says that all or part of this value reaches the templates.
	Wins bool
}

// A FieldChange is a part of the rendered output that a value decides.
type FieldChange struct {
	// Object is kind/name.
	Object string
	// Field is empty when the value decides whether the object exists.
	Field string
}

// Trace follows a key, in --set syntax, through each release.
func (s *Session) Trace(ctx context.Context, options Options, key string) ([]KeyTrace, error) {
	path, ok := values.ParsePath(key)
	if !ok {
		return nil, fmt.Errorf("%q is not a key such as image.tag or extraEnv[0].value", key)
	}
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	traces, err := r.trace(func(*fleet.Release) lint.Path { return path })
	if len(traces) == 0 && err == nil {
		return nil, r.noRelease()
	}
	return traces, err
}

func (r *run) noRelease() error {
	return fmt.Errorf("%w: no release reads %s", ErrNothingToCheck, strings.Join(r.search.Paths, ", "))
}

// TraceAt is Trace for the key that is written at a line and column of a file.
// It returns nothing if no release has a key there.
func (s *Session) TraceAt(ctx context.Context, options Options, file string, line, column int) ([]KeyTrace, error) {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	content, err := r.snapshot.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	offset := Cursor{Line: line, Column: column}.OffsetIn(content)
	return r.trace(func(found *fleet.Release) lint.Path { return values.Merge(found.Layers).KeyAt(content.Path, offset) })
}

// trace traces each selected release for which there is a key.
func (r *run) trace(keyOf func(*fleet.Release) lint.Path) ([]KeyTrace, error) {
	r.keepToCommandLine()
	all := r.search.Discover(r.snapshot)
	selected, err := r.picked(&outcome{Outcome: collect.Outcome{Fleet: all, Selection: all.Select()}})
	if err != nil {
		return nil, err
	}
	traces := make([]KeyTrace, len(selected))
	r.tasks.Each(len(selected), func(i int) {
		found := selected[i]
		untraced := func(why string) KeyTrace {
			return KeyTrace{Release: all.Shown(found, found.Title()), Key: keyOf(found).String(), Note: why}
		}
		err := r.tasks.Do(found.Task, func() {
			switch path := keyOf(found); {
			case path == nil:
			case found.Foreign != "":
				traces[i] = untraced(withheld(found).Error())
			default:
				inspection := r.inspector.Explain(r.request(found))
				traces[i] = r.present(inspection.Report, trace.Follow(inspection, path), path)
				traces[i].Release = release.InEnvironment(traces[i].Release, found.Environment)
			}
		})
		if err != nil {
			traces[i] = untraced("tracing " + err.Error())
		}
	})
	return slices.DeleteFunc(traces, func(t KeyTrace) bool { return t.Key == "" }), r.tasks.Context.Err()
}

func withheld(found *fleet.Release) error {
	return fmt.Errorf("the release reads %s, which is outside the repository, so its values are withheld; if you trust the repository, also name that file on the command line", found.Foreign)
}

func (r *run) present(report *inspect.Report, from *trace.Trace, path lint.Path) KeyTrace {
	presenter := present.Presenter{Secrets: report.Secrets, Snapshot: r.snapshot}
	shown := KeyTrace{Release: report.Name, Key: path.String(), Set: from.Set, Note: from.Note}
	if from.Set {
		shown.Value, shown.Shape = presenter.JSON(from.Value), from.Shape
	}
	for _, layer := range from.Layers {
		shown.Layers = append(shown.Layers, TraceLayer{
			Location: presenter.Location(layer.At.Span), Default: layer.At.File == nil, Value: presenter.JSON(layer.Value), Wins: layer.Wins,
		})
	}
	for _, site := range from.ReadBy {
		shown.ReadBy = append(shown.ReadBy, lint.TemplateLine{File: site.File.Path, Line: site.Line, Text: site.File.Line(site.Line).String()})
	}
	for _, change := range from.Changes {
		shown.Changes = append(shown.Changes, FieldChange{Object: presenter.Text(change.Object().String()), Field: presenter.Text(change.Field.String())})
	}
	return shown
}
