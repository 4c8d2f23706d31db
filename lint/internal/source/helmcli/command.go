package helmcli

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// IsHelm reports whether a word names the Helm program.
func IsHelm(word string) bool {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
	name = strings.TrimPrefix(name, "microk8s.")
	return name == "helm" || name == "helm3" || name == "helm4"
}

func isVerb(word string) bool { return word == "install" || word == "upgrade" || word == "template" }

// absent is the index of a word that is not on the line.
const absent = -1

// A command is helm install, upgrade or template. It refers to words by index.
type command struct {
	Line
	flags                []flag
	verb                 string
	program, name, chart int
	// extra are the operands that are neither name nor chart.
	extra []int
	// open are the words that may stand for any flags.
	open []int
}

// IsRelease reports whether the line is a command that Command reads.
func (l Line) IsRelease() bool { return l.command() != nil }

// ChartIndex returns the index of the word that names the chart. It reports
// false if the line is no command that Command reads, or names no chart.
func (l Line) ChartIndex() (int, bool) {
	c := l.command()
	if c == nil || c.chart == absent {
		return 0, false
	}
	return c.chart, true
}

// Command reads a whole command: helm install, upgrade or template, with its
// arguments. It returns nil for any other command.
func (l Line) Command() *release.Spec {
	c := l.command()
	if c == nil {
		return nil
	}
	at := l.Words[c.program].Place()
	chart := text.Unknown(at)
	if c.chart != absent {
		chart = l.Words[c.chart]
	}
	spec := l.Release(chart)
	spec.At = at
	if c.chart == absent {
		spec.Chart = release.Chart{Name: text.StandIn, At: at} // It is no path to look for.
	}
	if c.name != absent {
		spec.Name = l.Words[c.name].String()
	} else if c.makesName() {
		spec.Name = text.StandIn
	}
	spec.Validates = l.isSet("--validate")
	spec.NoCluster = c.verb == "template" && !spec.Validates && l.Last("--dry-run") != "server"
	if c.verb == "template" {
		spec.Apply, spec.Deployer.Tool = release.ClientSide, release.OtherTool // Nothing tells what applies its output.
	}
	spec.IsUpgrade = spec.IsUpgrade || c.verb == "upgrade" && !l.isSet("--install")
	if c.reusesValues() {
		spec.Layers = slices.Insert(spec.Layers, 0, values.Layer{Syntax: lint.YAML, Text: text.Unknown(at)})
	}
	for _, index := range c.open {
		spec.AddUnknown(l.Words[index].Place())
	}

	spec.Problems = append(spec.Problems, c.unknownFlags()...)
	if refusal, refused := c.refusal(); refused {
		spec.GiveUp(&refusal)
	} else if isUnknown(chart, spec.Chart) {
		spec.LackChart(chart.Place(), "the chart is known only when the command runs, so this release went unchecked")
	}
	return spec
}

// isUnknown reports whether even the name of a chart is in doubt. One in an
// unknown registry may still be mapped by its name.
func isUnknown(word text.Text, chart release.Chart) bool {
	return word.IsUnknown() && (!strings.HasPrefix(word.String(), "oci://") || strings.Contains(chart.Name, text.StandIn))
}

func (l Line) command() *command {
	flags, operands := split(l.Words)
	if len(operands) == 0 || !IsHelm(l.Words[operands[0]].String()) || l.isSet("--help") {
		return nil
	}
	c := &command{Line: l, flags: flags, program: operands[0], name: absent, chart: absent}
	// Before the verb, Helm takes only flags that have no part in rendering.
	operands = operands[1:]
	for len(operands) > 0 && c.isOpaque(operands[0]) {
		operands = operands[1:]
	}
	if len(operands) == 0 || !isVerb(l.Words[operands[0]].String()) {
		return nil
	}
	c.verb = l.Words[operands[0]].String()
	for i, f := range flags {
		switch {
		case isKnownFlag(f.name):
		case i > 0 && c.goesOnFrom(flags[i-1], f):
			c.extra = append(c.extra, f.first)
		default:
			c.open = append(c.open, f.first)
		}
	}
	c.assign(operands[1:])
	slices.Sort(c.extra)
	return c
}

// goesOnFrom reports whether an unknown flag is the rest of a value that lacks
// its quotes, as -Xmx1g is in --set opts=-Xms1g -Xmx1g.
func (c *command) goesOnFrom(before, f flag) bool {
	_, value, _ := strings.Cut(before.value.String(), "=")
	holdsFlags := IsSetFlag(before.name) && strings.HasPrefix(value, "-")
	mayGoOn := holdsFlags || slices.Contains(c.extra, before.first)
	return mayGoOn && before.last+1 == f.first && !c.Words[f.first].IsUnknown()
}

// isOpaque reports whether nothing at all is known of a word.
func (c *command) isOpaque(index int) bool {
	word := c.Words[index]
	return word.IsUnknown() && strings.ReplaceAll(word.String(), text.StandIn, "") == ""
}

// assign tells the name and the chart from the other operands.
func (c *command) assign(operands []int) {
	if len(operands) == 0 {
		return
	}
	chart := min(1, len(operands)-1)
	if len(c.open) > 0 || slices.ContainsFunc(operands, c.isOpaque) {
		chart = c.likeliestChart(operands)
	}
	c.chart = operands[chart]
	for _, index := range operands[:chart] {
		if c.name == absent || c.isOpaque(c.name) && !c.isOpaque(index) {
			c.name = index
		}
	}
	for _, index := range operands {
		switch {
		case index == c.name || index == c.chart:
		case c.isOpaque(index):
			c.open = append(c.open, index)
		case index > c.chart && !slices.Contains(c.open, index-1):
			c.extra = append(c.extra, index)
		}
	}
	if c.isOpaque(c.chart) {
		c.extra = nil // The word that was taken for the chart may be flags after all.
	}
}

// likeliestChart finds the chart among operands whose count says nothing,
// since some may be flags, their values, or no words at all.
func (c *command) likeliestChart(operands []int) int {
	if at := slices.IndexFunc(operands, c.looksLikeChart); at >= 0 {
		return at
	}
	// A bare word can be the chart only if it follows a known word, which is the name, or comes last.
	for at := 1; at < len(operands); at++ {
		exists := c.Snapshot.Exists(workspace.Join(c.Dir, c.Words[operands[at]].String()))
		followsName := !c.isOpaque(operands[at-1]) || at == len(operands)-1
		if followsName && !c.isOpaque(operands[at]) && (exists || c.Last("--repo") != "") {
			return at
		}
	}
	for at, index := range slices.Backward(operands) {
		if c.isOpaque(index) {
			return at
		}
	}
	return len(operands) - 1
}

// looksLikeChart reports whether a word is a path or a reference, which no
// release's name can be, and not a values file or a pair.
func (c *command) looksLikeChart(index int) bool {
	word := c.Words[index].String()
	isValues := strings.Contains(word, "=") || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(word))
	return !isValues && (strings.Contains(word, "/") || strings.HasPrefix(word, ".") || strings.HasSuffix(word, ".tgz"))
}

func (c *command) makesName() bool {
	return c.isSet("--generate-name") || c.Last("--name-template") != ""
}

// reusesValues reports whether the values of the running release lie beneath
// those on the line. Helm also keeps them when an upgrade gives none.
func (c *command) reusesValues() bool {
	givesNone := !c.isSet("--install") && !c.HasOverrides()
	reuses := c.isSet("--reuse-values") || c.isSet("--reset-then-reuse-values") || givesNone
	return c.verb == "upgrade" && reuses && !c.isSet("--reset-values")
}

var credentialFlags = []string{"--password", "--kube-token"}

// Secrets returns the credentials on the line, and the stray arguments that
// may be the rest of a secret with spaces in it.
func (l Line) Secrets() []text.Text {
	var secrets []text.Text
	for _, name := range credentialFlags {
		secrets = append(secrets, l.Flag(name)...)
	}
	c := l.command()
	if c == nil {
		return secrets
	}
	_, operands := split(l.Words)
	for _, f := range c.flags {
		if !f.endsInSecret() {
			continue
		}
		for next := f.last + 1; next <= f.last+len(c.extra) && slices.Contains(operands, next); next++ {
			secrets = append(secrets, l.Words[next])
		}
	}
	return secrets
}

func (f flag) endsInSecret() bool {
	if !IsSetFlag(f.name) {
		return slices.Contains(credentialFlags, f.name)
	}
	return slices.ContainsFunc(strings.Split(f.value.String(), ","), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		path, _ := values.ParsePath(key)
		return secret.Under(path, pair)
	})
}
