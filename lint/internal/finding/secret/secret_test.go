package secret_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

func TestNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: "password adminPassword DB_PASS dbpass bindPW rootpw SECRET_KEY_BASE passwordBase64 password_b64 apiKeys erlangCookie " +
			"client-secret GITHUB_TOKEN STRIPE_KEY sentryDsn pasword fernetKey hashSalt passwordHash tls.key",
		false: "existingSecret imagePullSecrets secretName passwordFile configFromSecret bypass proxy_pass maxTokens key topologyKey " +
			"tokenTTL passthrough replicaCount database host",
	} {
		for name := range strings.FieldsSeq(names) {
			if secret.IsName(name) != want {
				t.Errorf("IsName(%q) = %v", name, !want)
			}
		}
	}
}

// In each text, exactly the parts in «» are masked.
func TestSecretsByTheirLook(t *testing.T) {
	for _, marked := range []string{
		"password: «ab: cd»\nuser: me",
		"password: «\"never closed»",
		"auth: {password: «\"x y\"», user: me}",
		"password:\n    «\"on the next line»\nuser: me",
		"apiKeys:\n- «one»\n- «two»\nhosts:\n- a",
		"token: |\n    «one»\n    «two: 2»\n «stray»\nuser: me",
		"env:\n- name: DB_PASSWORD\n   value: «a,b»\n- name: MODE\n  value: fast",
		"env:\n- value: fast\n  name: MODE\n- vaule: «x»\n  name: API_TOKEN",
		"env: [{name: MODE, value: fast}, {name: API_TOKEN, value: «x»}]",
		"mounts:\n- name: db-secret\n  mountPath: /etc/db",
		"args: --password=«a&b» --verbose",
		"args: [--token, «abc», --verbose]",
		"helm install a b --set env[0].value=1 --set env[1].name=TOKEN --set env[1].value=«x» --wait",
		"url: postgres://me:«a/b@c»@db/shop",
		"url: https://«ghp_abcdefgh»@example.com/a",
		"chart: oci://registry:5000/web@sha256:abc\nrepo: ssh://git@example.com/a",
		"key: |\n  -----BEGIN RSA PRIVATE KEY-----«\n  abc\n def\n  »-----END RSA PRIVATE KEY-----",
		"data:\n  a: «eA==»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  a: b",
		"- kind: ConfigMap\n  data:\n    a: b\n- kind: Secret\n  data:\n    a: «eA==»",
		"variable \"db_password\" {\n  type    = string\n  default = «\"x\"»\n}",
		"variable \"conn\" {\n  default   = «\"x\"»\n  sensitive = true\n}\nvariable \"tag\" {\n  default = \"1\"\n}",
		"set_sensitive = [{ name = \"motd\", value = «\"never closed}]»",
		"set_sensitive {\n  name  = \"motd\"\n  value = «\"x\"»\n}",
		"createSecret: true\nexistingSecret: db\nsecret:\n  name: db",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			marked := strings.ReplaceAll(marked, "\n", lineEnd)
			content, want := strings.NewReplacer("«", "", "»", "").Replace(marked), regexp.MustCompile(`«[^»]*»`).ReplaceAllString(marked, secret.Mask)
			if got := new(secret.Set).HideText(content); got != want {
				t.Errorf("%q\n   is shown as %q\n   and not as  %q", content, got, want)
			}
		}
	}
}

func TestSearchGarblesNoWord(t *testing.T) {
	var secrets secret.Set
	secrets.Add("postgres")
	secrets.Add("s3cr3t,Zq9xKv7W")
	for _, c := range []struct{ message, hidden, asEcho string }{
		{"postgresqlHost in web-postgres", "postgresqlHost in web-postgres", "postgresqlHost in web-postgres"},
		{"postgres://db postgres.host postgres: x", "postgres://db postgres.host postgres: x", "postgres://db postgres.host postgres: x"},
		{`got "postgres"`, `got "postgres"`, `got "***"`},
		{`key "Zq9xKv7W" has no value`, `key "***" has no value`, `key "***" has no value`},
		{"czNjcjN0LFpxOXhLdjdX", "***", "***"},
	} {
		if hidden, asEcho := secrets.Hide(c.message), secrets.HideEcho(c.message); hidden != c.hidden || asEcho != c.asEcho {
			t.Errorf("%q is hidden as %q, and as an echo as %q", c.message, hidden, asEcho)
		}
	}
}

func TestAPlaceIsMaskedInItsOwnVersionOfAFile(t *testing.T) {
	file, edited := &text.File{Path: "a", Content: "a: xy, b: xy"}, &text.File{Path: "a", Content: "c: de, b: xy"}
	secrets := secret.Of([]text.Text{file.Span(3, 5).Text()})
	if got := secrets.HideSpan(file.Line(1)) + "|" + secrets.HideSpan(edited.Line(1)); got != "a: ***, b: xy|c: de, b: xy" {
		t.Errorf("got %q", got)
	}
}

func FuzzHideText(f *testing.F) {
	f.Add("password='a\n- name: TOKEN\n  value: |\n =x\x00--token y")
	f.Fuzz(func(t *testing.T, content string) {
		if shown := new(secret.Set).HideText(content); !strings.Contains(shown, secret.Mask) && shown != content {
			t.Errorf("%q is changed to %q without a mask", content, shown)
		}
		// No text before or after a password keeps it from being masked.
		const password = "Zq9xKv7W"
		around := content + "\npassword: " + password + "\n" + content
		shown := new(secret.Set).HideText(around)
		if strings.Count(shown, password) > 2*strings.Count(content, password) {
			t.Errorf("%q is shown as %q", around, shown)
		}
	})
}
