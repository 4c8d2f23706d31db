package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/present"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// Trace follows a key, in --set syntax, through each release.
func Trace(ctx context.Context, options Options, key string) ([]KeyTrace, error) {
	path, ok := values.ParsePath(key)
	if !ok {
		return nil, fmt.Errorf("%q is not a key such as image.tag or extraEnv[0].value", key)
	}
	r, err := newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	traces := r.trace(func(*member) lint.Path { return path })
	if len(traces) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("%w: no release reads %s", ErrNothingToCheck, strings.Join(r.target.paths, ", "))
	}
	return traces, ctx.Err()
}

// TraceAt is Trace for the key that is written at a line and column of a file.
// It returns nothing if no release has a key there.
func TraceAt(ctx context.Context, options Options, file string, line, column int) ([]KeyTrace, error) {
	r, err := newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	content, err := r.inspector.Snapshot.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	span := content.Line(line)
	chars := []rune(span.String())
	offset := span.Start + len(string(chars[:min(max(column-1, 0), len(chars))]))
	return r.trace(func(found *member) lint.Path { return inspect.KeyAt(found.Spec, workspace.Clean(file), offset) }), ctx.Err()
}

// trace traces each selected release for which there is a key.
func (r *run) trace(keyOf func(*member) lint.Path) []KeyTrace {
	inv := r.discover(r.inspector.Snapshot)
	wanted := r.selection(inv)
	traces := make([]KeyTrace, len(inv.releases))
	r.tasks.each(r.ctx, len(inv.releases), func(i int) {
		found := inv.releases[i]
		if !wanted.selects(found) {
			return
		}
		name := found.Title()
		if why, abandoned := r.Abandon[found.task()]; abandoned {
			traces[i] = KeyTrace{Release: name, Key: keyOf(found).String(), Note: "tracing " + why}
			return
		}
		r.tasks.do(found.task(), "tracing "+name, func() {
			if path := keyOf(found); path != nil {
				traces[i] = r.present(r.inspector.Trace(found.Spec, found.group.secrets, path), path)
			}
		})
	})
	return slices.DeleteFunc(traces, func(trace KeyTrace) bool { return trace.Key == "" })
}

func (r *run) present(from *inspect.Trace, path lint.Path) KeyTrace {
	presenter := present.Presenter{Secrets: from.Secrets, Line: helmcli.OwnLine(r.inspector.Snapshot)}
	oneLine := func(value any) string {
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // Helm's values all came through JSON.
		return presenter.Text(strings.TrimSpace(line.String()))
	}
	trace := KeyTrace{Release: from.Name, Key: path.String(), Set: from.Set, Note: from.Note}
	if from.Set {
		trace.Value, trace.Shape = oneLine(from.Value), from.Shape
	}
	for _, layer := range from.Layers {
		trace.Layers = append(trace.Layers, TraceLayer{
			Location: presenter.Location(layer.At.Span), Default: layer.At.File == nil, Value: oneLine(layer.Value), Wins: layer.Wins,
		})
	}
	for _, site := range from.ReadBy {
		trace.ReadBy = append(trace.ReadBy, lint.TemplateLine{File: site.File.Path, Line: site.Line, Text: site.File.Line(site.Line).String()})
	}
	for _, change := range from.Changes {
		trace.Changes = append(trace.Changes, FieldChange{Object: presenter.Text(change.Object), Field: presenter.Text(change.Field.String())})
	}
	return trace
}
