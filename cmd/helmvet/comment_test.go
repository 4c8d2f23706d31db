package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const commentScript = `
[!client:bash] skip
[!client:curl] skip
[!client:jq] skip
actionstep comment step.sh
env RUNNER_TEMP=$WORK GITHUB_REPOSITORY=team/shop NUMBER=7 TOKEN=token MARK='<!-- helmvet -->'

# A pull request that changes no release gets no comment.
cp nothing.md helmvet-changes.md
exec bash -eo pipefail step.sh
comments

# Someone else's comment with the mark is left alone, and each push updates the one of the action.
cp first.md helmvet-changes.md
exec bash -eo pipefail step.sh
comments first.md
cp nothing.md helmvet-changes.md
exec bash -eo pipefail step.sh
comments nothing.md

env TOKEN=wrong
! exec bash -eo pipefail step.sh
stderr 401

-- first.md --
**1 release changed**

"$(touch ran)" \n →
-- nothing.md --
**No release has changed; 1 unchanged**
`

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// TestActionComment runs the action's last step against a mock of GitHub on loopback.
// The command "comments FILE…" expects the action's comments to hold just these texts.
func TestActionComment(t *testing.T) {
	const mark, pageSize, ofOthers = "<!-- helmvet -->\n", 100, 130
	var mutex sync.Mutex
	var all []comment
	for id := range ofOthers {
		all = append(all, comment{ID: id, Body: mark})
	}
	decode := func(r *http.Request, into *comment) {
		if err := json.NewDecoder(r.Body).Decode(into); err != nil {
			t.Error(err)
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /repos/team/shop/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		if err := json.NewEncoder(w).Encode(all[min((page-1)*pageSize, len(all)):min(page*pageSize, len(all))]); err != nil {
			t.Error(err)
		}
	})
	routes.HandleFunc("POST /repos/team/shop/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		added := comment{ID: len(all)}
		added.User.Login = "github-actions[bot]"
		decode(r, &added)
		all = append(all, added)
	})
	routes.HandleFunc("PATCH /repos/team/shop/issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		decode(r, &all[id])
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if r.Header.Get("Authorization") != "Bearer token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	script := filepath.Join(t.TempDir(), "comment.txtar")
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(script, []byte(commentScript), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{script}, RequireExplicitExec: true, Condition: clientCondition,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("GITHUB_API_URL", server.URL)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"actionstep": actionStep,
			"comments": func(ts *testscript.TestScript, _ bool, files []string) {
				mutex.Lock()
				defer mutex.Unlock()
				holds := func(c comment, file string) bool { return c.Body == mark+ts.ReadFile(file) }
				isEdited := func(c comment) bool { return c.Body != mark }
				if !slices.EqualFunc(all[ofOthers:], files, holds) || slices.ContainsFunc(all[:ofOthers], isEdited) {
					ts.Fatalf("the action's comments are %v, want those of %v", all[ofOthers:], files)
				}
			},
		},
	})
}
