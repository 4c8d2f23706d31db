package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/trace"
	"github.com/helmvet/helmvet/lint/internal/finding/collect"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

type (
	// A KeyTrace tells where one release's value came from, and what it changes.
	KeyTrace = trace.Trace
	// A TraceLayer is one setting of a traced key.
	TraceLayer = trace.Layer
	// A FieldChange is a part of the rendered output that a value decides.
	FieldChange = trace.Change
)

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
	o := &outcome{Outcome: collect.Outcome{Fleet: all, Selection: all.Select()}}
	if err := r.narrow(o); err != nil {
		return nil, err
	}
	r.tie(o)
	selected := o.Selection.Releases
	traces := make([]KeyTrace, len(selected))
	r.tasks.Each(len(selected), func(i int) {
		found := selected[i]
		untraced := func(why string) KeyTrace {
			return KeyTrace{Release: all.NameOf(found, found.Title()), Key: keyOf(found).String(), Note: why}
		}
		err := r.tasks.Do(found.Task, func() {
			switch path := keyOf(found); {
			case path == nil:
			case found.Foreign != "":
				traces[i] = untraced(withheld(found).Error())
			default:
				traces[i] = trace.Follow(r.inspector.Explain(r.request(found)), r.snapshot, path)
				traces[i].Release = all.NameOf(found, traces[i].Release)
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
