package helm

import (
	"strings"

	"helm.sh/helm/v3/pkg/strvals"
	strvals4 "helm.sh/helm/v4/pkg/strvals"

	"github.com/helmvet/helmvet/lint"
)

// The limits of a key in a --set string.
var (
	MaxIndex = strvals.MaxIndex
	MaxDots  = strvals.MaxNestedNameLevel
)

// ParseSet sets the pairs of a --set string, or of one of its kin, in target.
// Only lint.SetFile needs readFile.
func ParseSet(syntax lint.Syntax, s string, target map[string]any, readFile func(path string) (string, error)) error {
	switch syntax {
	case lint.SetJSON:
		return strvals.ParseJSON(s, target)
	case lint.SetString:
		return strvals.ParseIntoString(s, target)
	case lint.SetLiteral:
		return strvals.ParseLiteralInto(s, target)
	case lint.SetFile:
		return strvals.ParseIntoFile(s, target, func(path []rune) (any, error) { return readFile(string(path)) })
	default:
		return strvals.ParseInto(s, target)
	}
}

// ParseSet4 is ParseSet by Helm 4, which passes over a key that ends inside an index.
func ParseSet4(syntax lint.Syntax, s string, target map[string]any, readFile func(path string) (string, error)) error {
	switch syntax {
	case lint.SetJSON:
		return strvals4.ParseJSON(s, target)
	case lint.SetString:
		return strvals4.ParseIntoString(s, target)
	case lint.SetLiteral:
		return strvals4.ParseLiteralInto(s, target)
	case lint.SetFile:
		return strvals4.ParseIntoFile(s, target, func(path []rune) (any, error) { return readFile(string(path)) })
	default:
		return strvals4.ParseInto(s, target)
	}
}

// IsBadIndex reports whether an error of ParseSet is about an index in a key.
func IsBadIndex(err error) bool { return strings.Contains(err.Error(), "index") }

// HasTooManyDots reports whether an error of ParseSet is about a key past MaxDots.
func HasTooManyDots(err error) bool { return strings.Contains(err.Error(), "nested level") }
