package helmcli

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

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
