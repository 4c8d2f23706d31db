package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of helmvet and of the Helm in it",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { fmt.Println(versionLine()) },
	}
}

func versionLine() string {
	own, helm := versions()
	return fmt.Sprintf("helmvet %s (Helm %s)", own, helm)
}

// versions returns the versions that the go command recorded in the binary.
// It takes helmvet's from the module or from the checkout's tag and commit,
// so no build needs linker flags.
func versions() (own, helm string) {
	own, helm = "(devel)", "unknown"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return own, helm
	}
	for _, module := range info.Deps {
		if module.Path == "helm.sh/helm/v3" {
			helm = module.Version
		}
	}
	return cmp.Or(info.Main.Version, own), helm
}
