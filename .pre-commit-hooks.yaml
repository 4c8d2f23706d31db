# Any text file can be part of a release, and helmvet passes over the others.
# pre-commit leaves out the files that a commit deletes, so the hooks always run, and --staged finds those.
# One process gets all the files, so that no release is checked twice.
# pre-commit prints nothing of a hook that passes, warnings included, unless it is verbose.
- id: helmvet
  name: helmvet
  description: Check the Helm releases that read the changed files.
  entry: helmvet lint --staged
  language: golang
  types: [text]
  always_run: true
  require_serial: true
  verbose: true

- id: helmvet-fix
  name: helmvet (fix)
  description: Check the Helm releases that read the changed files, and apply the safe fixes.
  entry: helmvet lint --staged --fix
  language: golang
  types: [text]
  always_run: true
  require_serial: true
  verbose: true

- id: helmvet-new
  name: helmvet (new findings)
  description: Report only what the commit breaks, upgrades that Kubernetes refuses included.
  entry: helmvet lint --staged --since HEAD
  language: golang
  types: [text]
  always_run: true
  require_serial: true
  verbose: true

- id: helmvet-system
  name: helmvet
  description: Check the Helm releases that read the changed files, with the helmvet on the PATH.
  entry: helmvet lint --staged
  language: system
  types: [text]
  always_run: true
  require_serial: true
  verbose: true
