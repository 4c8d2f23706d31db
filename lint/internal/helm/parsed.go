package helm

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
)

// Helm's engine parses all templates in each call, and offers no way to keep
// them. So one call is kept from returning: its first template is a loop, which
// runs the others on request. The requests come from a second call, with a stub
// in place of each template. That way Helm still decides their order, and what
// each one sees.
const (
	// hookKey is where in .Release the loop and the stubs find their Go function.
	hookKey = "helmvet"
	loop    = `{{ range $job := .Release.helmvet }}{{ $_ := set $job "output" (include $job.name $job.context) }}{{ end }}{{ fail "stopped" }}`
	stub    = `{{ call .Release.helmvet .Template.Name . }}`
)

// loopName is deeper than any real template, since Helm runs the deepest first.
var loopName = "templates/" + strings.Repeat("helmvet/", 100) + "loop"

// ExecuteAgain is Execute for templates that are likely to run many times. Calls
// with one key must have the same rewrite, unless it is empty. It reports false if a template fails;
// only Execute tells why.
func (in *Instance) ExecuteAgain(
	final map[string]any, release Release, rewrite Rewrite, key string,
) (files map[string]string, ok bool) {
	p := idle.take(in, key)
	if p == nil {
		p = in.parse(release, rewrite, key)
	}
	object := release.object()
	object[hookKey] = func(name string, context any) (string, error) {
		hook := object[hookKey]
		delete(object, hookKey) // A template may print all of .Release.
		defer func() { object[hookKey] = hook }()
		return p.run(name, context)
	}
	stubs := in.prepare(Rewrite{Source: func(name string, _ []byte) ([]byte, bool) { return []byte(stub), p.runs[name] }})
	files, err := in.library.render(stubs, final, release, object)
	if err != nil || key == "" {
		p.stop()
	} else {
		idle.put(p)
	}
	return files, err == nil
}

// A parsed is a call of the engine that waits for templates to run.
type parsed struct {
	of  *Instance
	key string
	// runs holds the names of the templates that are not left out.
	runs map[string]bool
	job  map[string]any
	// resume does the job, unless the call has returned, as it does after any error.
	resume func() (struct{}, bool)
	stop   func()
}

func (in *Instance) parse(release Release, rewrite Rewrite, key string) *parsed {
	runs := map[string]bool{}
	prepared := in.prepare(Rewrite{Partial: rewrite.Partial, Source: func(name string, stored []byte) ([]byte, bool) {
		source, stays := rewrite.Source(name, stored)
		runs[name] = stays
		return source, stays
	}})
	by, job := in.library, map[string]any{}
	if rewrite.IsQuick {
		by = helm4{isQuick: true}
	}
	prepared.Templates = append(slices.Clip(prepared.Templates), &chart.File{Name: loopName, Data: []byte(loop)})
	resume, stop := iter.Pull(func(wait func(struct{}) bool) {
		jobs := func(do func(map[string]any) bool) {
			for goOn := true; goOn; {
				goOn = do(job) && wait(struct{}{})
			}
		}
		_, _ = by.render(prepared, nil, release, map[string]any{hookKey: jobs}) // It always ends with an error.
	})
	return &parsed{in, key, runs, job, resume, stop}
}

func (p *parsed) run(name string, context any) (string, error) {
	defer clear(p.job)
	p.job["name"], p.job["context"] = name, context
	p.resume()
	output, isDone := p.job["output"].(string)
	if !isDone {
		return "", errors.New("the template failed")
	}
	return output, nil
}

// idle holds the latest calls that wait, of any chart. It has room for few, since a large chart's take many megabytes.
var idle shelf

type shelf struct {
	mutex sync.Mutex
	calls []*parsed
}

func (s *shelf) take(in *Instance, key string) *parsed {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.calls, func(p *parsed) bool { return p.of == in && p.key == key })
	if i < 0 {
		return nil
	}
	p := s.calls[i]
	s.calls = slices.Delete(s.calls, i, i+1)
	return p
}

func (s *shelf) put(p *parsed) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.calls = append(s.calls, p); len(s.calls) > 4*runtime.GOMAXPROCS(0) {
		s.calls[0].stop()
		s.calls = slices.Delete(s.calls, 0, 1)
	}
}
