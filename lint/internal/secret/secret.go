// Package secret decides what must not be shown, and masks it.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
)

// Mask is shown in place of a secret, whatever its length.
const Mask = "***"

var (
	secretEndings = []string{
		"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "credentials", "dsn",
		"apikey", "accesskey", "secretkey", "privatekey", "licensekey", "encryptionkey", "signingkey",
		"masterkey", "authkey", "appkey", "clientkey", "sshkey", "tlskey", "accountkey",
		"connectionstring", "webhookurl", "dockerconfigjson",
	}
	misspeltPassword = regexp.MustCompile(`p[as]{2,4}w[ord]{2,5}$`)
	// referenceWords mark a key that names a Secret object instead of holding a secret.
	referenceWords = []string{"existing", "pullsecret", "tlssecret", "envfrom"}
	// containerNames are keys under which everything is secret.
	containerNames = []string{"secrets", "stringdata", "secretdata", "secretenv", "envsecret", "secretfiles", "envrendersecret", "securejsondata"}
)

func letters(name string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, name)
}

// IsName reports whether a key or a variable of this name holds a secret.
func IsName(name string) bool {
	word := letters(name)
	if slices.ContainsFunc(referenceWords, func(reference string) bool { return strings.Contains(word, reference) }) {
		return false
	}
	lower := strings.ToLower(name)
	return misspeltPassword.MatchString(word) || lower == "pass" || strings.HasSuffix(lower, "_pass") || strings.HasSuffix(name, "Pass") || strings.HasSuffix(name, "_KEY") ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// Under reports whether the value at a path is a secret, by its key or its look.
func Under(path lint.Path, value any) bool {
	s, isString := value.(string)
	switch shape := lint.ShapeOf(value); {
	case shape == lint.Null || shape == lint.Boolean || isString && s == "":
		return false
	case strings.Contains(s, "PRIVATE KEY-----"):
		return true
	}
	for len(path) > 1 && path.Last().IsIndex {
		path = path.Parent()
	}
	return IsName(path.Last().Key) ||
		path.Last().Key != "name" && slices.Contains(containerNames, letters(path.Parent().Last().Key))
}
