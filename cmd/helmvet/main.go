// Helmvet checks Helm values and --set overrides before they are deployed.
package main

import (
	"os"

	"github.com/helmvet/helmvet/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
