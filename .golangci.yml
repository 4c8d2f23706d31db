version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - forcetypeassert
    - gocognit
    - gocritic
    - godot
    - intrange
    - lll
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os\.[A-Z]\w*|filepath\.(Abs|EvalSymlinks|Glob|Walk|WalkDir))$
          msg: the user's files and environment are reached through workspace.Snapshot
    misspell:
      ignore-rules: [colour]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        vocabulary:
          files: ["${base-path}/lint/*.go", "!$test"]
          allow: [$gostd]
        rules:
          files: ["${base-path}/rules/*.go", "!$test"]
          allow: [$gostd, github.com/helmvet/helmvet/lint$, sigs.k8s.io/yaml]
        helm:
          files: ["!$test", "!${base-path}/lint/internal/helm/*.go"]
          deny:
            - pkg: helm.sh/helm
              desc: only lint/internal/helm imports Helm
        kubernetes:
          files: ["!$test", "!${base-path}/lint/internal/output/kube/*.go"]
          deny:
            - pkg: k8s.io/kubernetes
              desc: only lint/internal/output/kube imports the API server
        binary:
          files: ["!$test"]
          deny:
            - pkg: helm.sh/helm/v3/pkg/action
              desc: it can reach a cluster; only tests use it, as an oracle
  exclusions:
    presets: [std-error-handling]
    rules:
      # The commands own the process, and chartstore its cache and Helm's settings.
      - linters: [forbidigo]
        path: (^cmd/|^lint/internal/(base/workspace|helm/chartstore)/|_test\.go$)
      # A long string stays whole, so that a search for a message finds it.
      - linters: [lll]
        source: '"([^"\\]|\\.){40,}"|`[^`]{40,}`'
      - linters: [lll]
        path: _test\.go$

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/helmvet/helmvet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
