package kube

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/helmvet/helmvet/lint"
)

// A format is a rule for a name: apimachinery's check, and the same in few words.
type format struct {
	faults func(string) []string
	want   string
}

var (
	subdomain = format{validation.IsDNS1123Subdomain, "a name of lower-case letters, digits, - and ., 253 at most"}
	dnsLabel  = format{validation.IsDNS1123Label, "a name of lower-case letters, digits and -, 63 at most"}
	portName  = format{validation.IsValidPortName, "a port name of lower-case letters, digits and -, 15 at most"}
	namedPort = format{validation.IsValidPortName, "a number without quotes, or the name of a port"}
	dataKey   = format{validation.IsConfigMapKey, "named with letters, digits, -, _ and . only"}
	labelKey  = format{validation.IsQualifiedName, "named with up to 63 letters, digits, -, _ and ., after an optional domain and /"}

	labelValue    = format{validation.IsValidLabelValue, "up to 63 letters, digits, -, _ and ., with a letter or digit at each end"}
	annotationKey = format{func(key string) []string { return labelKey.faults(strings.ToLower(key)) }, labelKey.want}
	// The API reads the names in envFrom as prefixes, which may end in a dash.
	subdomainPrefix = format{func(name string) []string { return subdomain.faults(strings.TrimRight(name, "-")) }, subdomain.want}
	// A CronJob adds 11 characters to name its Jobs.
	cronJobName = format{func(name string) []string {
		if len(name) > 52 {
			return []string{validation.MaxLenError(52)}
		}
		return subdomain.faults(name)
	}, "a name of lower-case letters, digits, - and ., 52 at most"}
	host = format{
		func(name string) []string { return subdomain.faults(strings.TrimPrefix(name, "*.")) },
		"a host name in lower case, with no scheme, port or path",
	}
)

// nameFormats holds the kinds whose rule for metadata.name is certain.
var nameFormats = map[string]*format{
	"Service": &dnsLabel, "Namespace": &dnsLabel,
	"ConfigMap": &subdomain, "Secret": &subdomain, "ServiceAccount": &subdomain, "PersistentVolumeClaim": &subdomain,
	"Pod": &subdomain, "Deployment": &subdomain, "StatefulSet": &subdomain, "DaemonSet": &subdomain,
	"Job": &subdomain, "CronJob": &cronJobName, "Ingress": &subdomain, "NetworkPolicy": &subdomain,
	"HorizontalPodAutoscaler": &subdomain,
}

func (c *checker) name(kind string, manifest object) {
	c.within(lint.Step{Key: "metadata"}, func() {
		if rule, ok := nameFormats[kind]; ok {
			c.format(child(manifest, "metadata"), "name", *rule)
			if kind != "Namespace" { // It is in none, whatever it says.
				c.format(child(manifest, "metadata"), "namespace", dnsLabel)
			}
		}
	})
}

// format checks a field that is set.
func (c *checker) format(o object, field string, rule format) {
	if value := text(o, field); value != "" && len(rule.faults(value)) > 0 {
		c.invalid(rule.want, field)
	}
}

func (c *checker) keys(o object, field string, rule format) {
	for _, key := range slices.Sorted(maps.Keys(child(o, field))) {
		if len(rule.faults(key)) > 0 {
			c.invalidKey(rule.want, field, key)
		}
	}
}

func (c *checker) labels(o object, field string) {
	c.keys(o, field, labelKey)
	c.within(lint.Step{Key: field}, func() {
		for _, key := range slices.Sorted(maps.Keys(child(o, field))) {
			c.format(child(o, field), key, labelValue)
		}
	})
}
