package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func newRender(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render" + showArgumentsUsage,
		Short: "Show a release's manifests",
		Long: `Print the manifests of one release as helm template does, with secrets masked.
Kubernetes refuses an object that has a mask in it. If the release does not
render, print lint's findings and exit with 1.`,
		Example: `  helmvet render ./chart -f prod.yaml
  helmvet render clusters/prod --release web
  helmvet render --output-dir rendered`,
	}
	var dir string
	c := newShowCommand(cmd, args, func(c *showCommand, options check.Options) ([]lint.Finding, error) {
		if cmd.Flags().Changed("output-dir") {
			return c.renderInto(cmd.Context(), options, dir)
		}
		rendering, err := c.input.worker.Render(cmd.Context(), options)
		switch {
		case err != nil:
			return nil, err
		case rendering.Failure != nil:
			return nil, c.fail(rendering.Failure)
		case c.isJSON():
			report.JSON(&c.out, rendering)
		default:
			c.out.WriteString(rendering.Text)
		}
		c.isMasked = rendering.Masked
		return rendering.Notes, nil
	})
	cmd.Flags().StringVar(&dir, "output-dir", "", "write every release to PLACE/NAME.yaml in this `folder`")
	c.input.helmFlags.Bool("include-crds", false, "also print the files in crds/")
	c.input.helmFlags.StringArrayP("show-only", "s", nil, "print only what this `template` does")
	cmd.Flags().AddFlagSet(c.input.helmFlags)
	return cmd
}

// renderInto writes the releases that render, and prints the findings of the others.
func (c *showCommand) renderInto(ctx context.Context, options check.Options, dir string) ([]lint.Finding, error) {
	all, err := c.input.worker.RenderAll(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// Names and places are users' text, and a root keeps them from leading elsewhere.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, r := range all.Each {
		folder := filepath.Join(".", strings.ReplaceAll(r.Place, "..", "__"))
		file := filepath.Join(folder, r.Release+".yaml")
		err = errors.Join(err, root.MkdirAll(folder, 0o777), root.WriteFile(file, []byte(r.Text), 0o666))
		c.isMasked = c.isMasked || r.Masked
	}
	if all.Failure != nil && err == nil {
		err = c.fail(all.Failure)
	}
	return all.Notes, err
}
