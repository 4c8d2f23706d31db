# This is Helm 3's form, which is the only one that Helm 3 and 4 both load.
name: vet
version: 0.0.0
usage: check values and overrides before they are deployed
description: Renders a chart offline, and points at the value that breaks it.
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/helmvet
# A release archive holds the binary, and a copy of this file that ends here.
hooks:
  install: cd "$HELM_PLUGIN_DIR" && go build ./cmd/helmvet
  update: cd "$HELM_PLUGIN_DIR" && go build ./cmd/helmvet
