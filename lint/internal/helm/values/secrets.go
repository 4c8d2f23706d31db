package values

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// findNamedSecrets finds the secret in {name: DB_PASSWORD, value: …}, also where
// the key value is misspelt, or its pair does not parse.
func (m *Merged) findNamedSecrets() {
	isBesideName := func(path lint.Path) bool {
		entry, _ := path.Parent().In(m.Values)
		return secret.IsBesideName(entry, path.Last().Key)
	}
	for last := range m.Root.All() {
		if last.Shape() == lint.Map || !isBesideName(last.Path) {
			continue
		}
		for o := last; o != nil; o = o.Earlier {
			o.Secret, m.Secrets = true, append(m.Secrets, m.ValueText(o))
		}
	}
	for _, p := range m.unparsed {
		if p.hasValue && (secret.Under(p.Path, p.Value().String()) || isBesideName(p.Path)) {
			m.Secrets = append(m.Secrets, p.Value())
		}
	}
}
