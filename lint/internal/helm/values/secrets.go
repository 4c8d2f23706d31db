package values

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// An unparsedPair is a pair of a --set string that is left out of the merge.
type unparsedPair struct {
	path  lint.Path
	value text.Text
}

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
	for _, pair := range m.unparsed {
		if secret.Under(pair.path, pair.value.String()) || isBesideName(pair.path) {
			m.Secrets = append(m.Secrets, pair.value)
		}
	}
}
