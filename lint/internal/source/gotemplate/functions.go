package gotemplate

import (
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Unknown is any function whose result is known only at deploy time.
func Unknown(...any) string { return text.StandIn }

// Sprig returns Sprig's functions. Those that depend on chance, the clock, the
// environment or the network are [Unknown], and so are those that make secrets.
func Sprig() template.FuncMap {
	funcs := sprig.HermeticTxtFuncMap()
	for name := range sprig.TxtFuncMap() {
		if funcs[name] == nil {
			funcs[name] = Unknown
		}
	}
	for _, name := range []string{
		"ago", "bcrypt", "derivePassword", "encryptAES", "genPrivateKey", "htpasswd", "randInt", "shuffle", "unixEpoch",
	} {
		funcs[name] = Unknown
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		certificate := func(...any) map[string]any { return map[string]any{"Cert": text.StandIn, "Key": text.StandIn} }
		funcs[name], funcs[name+"WithKey"] = certificate, certificate
	}
	// Any order is right, and each run has to give the same.
	funcs["keys"] = func(all ...map[string]any) (keys []string) {
		for _, entries := range all {
			keys = append(keys, slices.Sorted(maps.Keys(entries))...)
		}
		return keys
	}
	funcs["values"] = func(entries map[string]any) (values []any) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			values = append(values, entries[key])
		}
		return values
	}
	return funcs
}

// ToYAML is toYaml as Helm has it, and the tools that follow it.
func ToYAML(value any) (string, error) {
	spelt, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(spelt), "\n"), err
}
