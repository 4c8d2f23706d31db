package kube

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/helmvet/helmvet/lint"
)

// These complete "must be".
const (
	valid     = "valid"
	unique    = "unique"
	aQuantity = "a quantity such as 250m or 512Mi"
	aTime     = "a time such as 2006-01-02T15:04:05Z"
	aHost     = "a host name in lower case, with no scheme, port or path"
	aPortName = "a port name of lower-case letters, digits and -, 15 at most"
)

type phrase struct{ said, field, want string }

// phrases holds plain words for the server's commonest complaints, each by a
// part of its text, and by the end of the field's name where that matters.
var phrases = []phrase{
	{"RFC 1123 subdomain", "host", aHost},
	{"RFC 1123 subdomain", "hosts", aHost},
	{"wildcard DNS-1123", "", "a host name, in which * can only be the whole first part"},
	{"prefix part", "", "named with a domain in lower case before the /"},
	{"name part", "", "named with up to 63 letters, digits, -, _ and ., after an optional domain and /"},
	{"a qualified name", "", "named with up to 63 letters, digits, -, _ and ., after an optional domain and /"},
	{"a valid label key", "", "named with up to 63 letters, digits, -, _ and ., after an optional domain and /"},
	{"RFC 1123 subdomain", "", "a name of lower-case letters, digits, - and ., 253 at most"},
	{"RFC 1123 label", "", "a name of lower-case letters, digits and -, 63 at most"},
	{"must not contain dots", "", "a name of lower-case letters, digits and -, 63 at most"},
	{"DNS-1035 label", "", "a name of lower-case letters, digits and -, with a letter first"},
	{"a valid label must", "", "up to 63 letters, digits, -, _ and ., with a letter or digit at each end"},
	{"a valid config key", "", "named with letters, digits, -, _ and . only"},
	{"at least one letter", "port", "a number without quotes, or the name of a port"},
	{"at least one letter", "", aPortName},
	{"alpha-numeric characters (a-z, 0-9), and hyphens", "", aPortName},
	{"no more than 15 characters", "", aPortName},
	{"between 1 and 65535", "", "a port from 1 to 65535"},
	{"between 0 and 0777", "", "a file mode from 0 to 0777 (511); an octal one needs its leading zero"},
	{"standard resource", "", "named cpu, memory, ephemeral-storage or hugepages-…, or with a domain and /"},
	{"a valid percent string", "", "a number without quotes, or a percentage such as 25%"},
	{"a valid HTTP header", "httpHeaders", "a list in which each header has a name"},
	{"a valid HTTP header", "", "a header name of letters, digits and -"},
	{"a valid environment variable name", "", "a name without ="},
	{"a valid CIDR", "", "an address with the length of its prefix, such as 10.0.0.0/8 or 10.1.2.3/32"},
	{"a valid IP address", "", "an IP address such as 10.9.8.7"},
	{"an absolute path", "", "a path that starts with /"},
	{"a relative path", "", "a path that does not start with /"},
	{"valid values: \"OnFailure\"", "", "OnFailure or Never in a job"},
	{"`selector` does not match", "", "the same as in the selector"},
}

var (
	quotedWord = regexp.MustCompile(`["']([^"']*)["']`)
	// listsChoices matches the server's other way to give a field's values.
	listsChoices = regexp.MustCompile(`^must be (?:'\w+',? )+or '\w+'$`)
)

// selectorOperators are those that labels and nodes share. The server does not name them.
var selectorOperators = []string{"In", "NotIn", "Exists", "DoesNotExist"}

// word says what a fault is. It never repeats the refused value, which may be a secret.
func word(f *Fault, err field.Error, held any) {
	// The errors of a schema start with the path again.
	_, inSchema, isSchemas := strings.Cut(err.Detail, " in body ")
	detail := cmp.Or(inSchema, err.Detail)
	if held == nil && err.Type == field.ErrorTypeInvalid && scalarOf(err.BadValue) == "" &&
		strings.Contains(detail, "RFC 1123") {
		f.Want = "set"
		return
	}
	if i := slices.IndexFunc(phrases, func(p phrase) bool {
		return strings.Contains(detail, p.said) && (p.field == "" || resembles(lint.Step{Key: p.field}, f.Field))
	}); i >= 0 {
		f.Want = phrases[i].want
		return
	}
	switch {
	case detail == "not a valid selector operator":
		f.Known, f.Want = selectorOperators, "an operator such as "+joinOr(selectorOperators)
	case err.Type == field.ErrorTypeNotSupported || listsChoices.MatchString(detail):
		for _, match := range quotedWord.FindAllStringSubmatch(detail, -1) {
			if match[1] != "" {
				f.Known = append(f.Known, match[1])
			}
		}
		f.Want = joinOr(f.Known)
	case err.Type == field.ErrorTypeNotFound && f.Known != nil:
		f.Want = "the name of one of the pod's volumes"
	case err.Type == field.ErrorTypeNotFound:
		f.Want = "the name of something that the object has"
	case err.Type == field.ErrorTypeDuplicate:
		f.Want = unique
	case isSchemas && strings.HasPrefix(detail, "must be of type "):
		wordType(f, strings.TrimPrefix(detail, "must be of type "), held)
	case isSchemas && strings.HasPrefix(detail, "should match '"):
		wordPattern(f, strings.TrimSuffix(strings.TrimPrefix(detail, "should match '"), "'"))
	case err.Type == field.ErrorTypeInvalid && strings.HasPrefix(err.Field, "data[.docker"):
		f.Want = "JSON" // The parser's words would quote the secret.
	case err.Type == field.ErrorTypeRequired:
		f.Want, f.Cause = "set", plain(detail)
	default:
		f.Want, f.Cause = valid, plain(detail)
	}
}

func joinOr(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

var asides = regexp.MustCompile(",? ?\\(e\\.g\\. .*|,? regex used for validation.*|`")

// plain takes regular expressions and markup out of the server's words.
func plain(detail string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(asides.ReplaceAllString(detail, "")), " "), ".")
}

// wants holds what a type takes, by its name or format in a CRD's schema, and by its name or kind in Go.
var wants = map[string]*Fault{
	"string": badShape(lint.String), "object": badShape(lint.Map),
	"boolean": badShape(lint.Boolean), "bool": badShape(lint.Boolean),
	"number": badShape(lint.Number), "float64": badShape(lint.Number),
	"array": badShape(lint.List), "slice": badShape(lint.List),
	"integer": anInteger, "int": anInteger, "int32": anInteger, "int64": anInteger, "uint8": anInteger,
	"integer,string": badValue("an integer or a string"), "intstr.IntOrString": badValue("an integer or a string"),
	"byte": badValue("a string in base64"), "[]uint8": badValue("a string in base64"),
	"duration": badValue("a duration such as 90s"), "v1.Duration": badValue("a duration such as 90s"),
	"date-time": badValue(aTime), "v1.Time": badValue(aTime),
	"v1.MicroTime":      badValue("a time such as 2006-01-02T15:04:05.000000Z"),
	"resource.Quantity": {Code: lint.BadQuantity, Want: aQuantity},
}

var anInteger = &Fault{Code: lint.BadShape, Want: "an integer", Shape: lint.Number}

// wordType takes what follows "must be of type", which ends with the value.
func wordType(f *Fault, detail string, held any) {
	name, _, _ := strings.Cut(detail, ":")
	known := cmp.Or(wants[name], badValue("in the format "+name))
	f.Code, f.Want, f.Shape, f.Absent = known.Code, known.Want, known.Shape, held == nil
	// A text in the wrong format has been decoded all the same.
	if _, isText := held.(string); !isText || known.Code == lint.BadShape {
		f.Stage = lint.Decoding
	}
}

// wordPattern gives examples in place of a pattern for a duration or a size.
func wordPattern(f *Fault, pattern string) {
	f.Want = "a text that matches " + pattern
	compiled, err := regexp.Compile(pattern)
	if err != nil || slices.ContainsFunc([]string{"word", "1x", "1-x"}, compiled.MatchString) {
		return
	}
	matching := func(samples ...string) string {
		return joinOr(slices.DeleteFunc(samples, func(s string) bool { return !compiled.MatchString(s) }))
	}
	if matching("512Mi") != "" {
		f.Code, f.Want = lint.BadQuantity, aQuantity
	} else if sizes := matching("512MB", "10GiB"); sizes != "" {
		f.Want = "a size such as " + sizes
	} else if durations := matching("30s", "12h", "7d"); durations != "" {
		f.Want = "a duration such as " + durations
	}
}
