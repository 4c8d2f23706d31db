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
    - forcetypeassert
    - gocognit
    - gocritic
    - godot
    - intrange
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
          allow: [$gostd, github.com/helmvet/helmvet/lint$, github.com/helmvet/helmvet/internal/rule$]
        binary:
          files: ["!$test"]
          deny:
            - pkg: helm.sh/helm/v3/pkg/action
              desc: it can reach a cluster; only tests use it, as an oracle
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/helmvet/helmvet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
