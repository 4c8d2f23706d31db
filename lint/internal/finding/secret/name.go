// Package secret decides what must not be shown, and masks it.
//
// In values, a secret is masked in the place where it is written. In manifests,
// what differs from a render with a decoy in its place is masked. Searching for it
// is kept for text that has no places, such as Helm's errors: the password
// "postgres" would otherwise garble other words, and so give itself away.
package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
)

// Mask is shown in place of a secret, whatever its length.
const Mask = "***"

var (
	// secretEnding matches the letters of a name, such as dbpass for DB_PASS.
	secretEnding = regexp.MustCompile(`(p[as]{2,4}w[ord]{2,5}s?|passwd|passphrase|passcode|pass|pwd?|secret|token|credentials?|creds|dsn|` +
		`connectionstring|connstr|webhookurl|dockerconfigjson|kubeconfig|authorization|(basic|master)auth|` +
		`cookie|salt|pepper|` +
		`(api|access|secret|private|priv|licen[sc]e|encryption|encrypt|signing|master|auth|app|client|ssh|tls|ssl|account|admin|` +
		`session|cookie|jwt|hmac|fernet|shared|gossip|unseal|routing|integration|service|subscription|write|deploy|gpg)keys?)$`)
	// notSecret matches a name that only ends like that of a secret, or that
	// names a Secret object instead of holding a secret.
	notSecret = regexp.MustCompile(`existing|pullsecret|tlssecret|envfrom|fromsecret|(by|com|proxy)pass$`)
	// qualifier matches what may follow the telling part: passwordBase64, SECRET_KEY_BASE.
	qualifier = regexp.MustCompile(`(base|hash|hashed|value|string|hex|json|pem|plain|plaintext|raw|encoded|content|prod|staging|dev|old|new)$`)
	// container matches a key under which everything is secret, at any depth.
	container = regexp.MustCompile(`^(secrets|stringdata|secretdata|secretenv|envsecret|secretfiles|envrendersecret|` +
		`securejsondata|tokens)$|(passwords|credentials|apikeys)$`)
	// pointer matches a key that says where a secret is, such as secretName.
	pointer = regexp.MustCompile(`^name$|^existing|[a-z](Name|Path|Ref)$`)
)

func letters(name string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, strings.Replace(strings.ToLower(name), "b64", "", 1))
}

// IsName reports whether a key or a variable of this name holds a secret.
var IsName = remembering(func(name string) bool {
	word := letters(name)
	isTelling := secretEnding.MatchString(word) || secretEnding.MatchString(qualifier.ReplaceAllString(word, "")) ||
		strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_PAT")
	return isTelling && !notSecret.MatchString(word)
})

var isContainer = remembering(func(key string) bool { return container.MatchString(letters(key)) })

// remembering keeps the answers of a test, since a few names recur in every file.
func remembering(test func(name string) bool) func(string) bool {
	var answers sync.Map
	return func(name string) bool {
		answer, isKnown := answers.Load(name)
		if !isKnown {
			answer = test(name)
			answers.Store(name, answer)
		}
		return answer == true
	}
}

// isValueKey reports whether a key is "value", or was meant to be.
func isValueKey(key string) bool {
	key = strings.ToLower(key)
	isNear := len(key) <= len("value")+1 && strings.ContainsAny(key, "vu") &&
		spelling.Closest(key, []string{"value"}) != ""
	return isNear || strings.HasPrefix(key, "val") || key == "default"
}

// IsBesideName reports whether a key of a map holds the secret that the map
// names, as in {name: DB_PASSWORD, value: …}.
func IsBesideName(entry any, key string) bool {
	fields, _ := entry.(map[string]any)
	for _, nameKey := range []string{"name", "key"} {
		if name, _ := fields[nameKey].(string); key != nameKey && key != "name" && IsName(name) {
			// Beside a volume's name, such as db-secret, stand paths and modes.
			return isValueKey(key) || name == strings.ToUpper(name) && nameKey == "name"
		}
	}
	return false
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
	isContained := false
	for _, step := range path.Parent() {
		isContained = isContainer(step.Key) || isContained && !pointer.MatchString(step.Key)
	}
	key := path.Last().Key
	return isUnder(path.Parent().Last().Key, key) || isContained && !pointer.MatchString(key)
}

func isUnder(parent, key string) bool {
	return IsName(key) || IsName(parent) && isValueKey(key) || isContainer(parent) && !pointer.MatchString(key)
}
