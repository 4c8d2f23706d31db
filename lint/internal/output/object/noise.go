package object

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// Noise says why a difference tells nothing about a change. The zero Noise is a real difference.
type Noise int

const (
	// Checksum only follows other fields or values, so that pods restart when those change.
	Checksum Noise = iota + 1
	// Random differs between two equal renders, by chance or by the clock.
	Random
)

// WithoutNoise drops the differences that are noise.
func WithoutNoise(differences []Difference) []Difference {
	return slices.DeleteFunc(differences, func(d Difference) bool { return d.Noise != 0 })
}

var (
	// digest matches an MD5 or a SHA-256, which a label cuts to 63 digits. It leaves out the 40 digits of a Git commit.
	digest = regexp.MustCompile(`\b(?:[0-9a-f]{32}|[0-9a-f]{63,64})\b`)
	// shortDigest matches what may be any checksum, in a field that is named like one, if it has a digit.
	shortDigest = regexp.MustCompile(`^[A-Za-z0-9+/=]{6,}$`)
)

// WithoutDigests takes the checksums out of a line of a manifest that does not parse.
func WithoutDigests(line string) string { return digest.ReplaceAllString(line, "") }

// isChecksum reports whether a label, an annotation or a variable looks like a checksum before and after.
func (d Difference) isChecksum() bool {
	inMetadata := d.At.Has("annotations") || d.At.Has("labels")
	isNamed := strings.Contains(strings.ToLower(d.At.String()), "checksum") && (inMetadata || d.At.Has("env"))
	isSum := func(value any) bool {
		s, _ := value.(string)
		if isNamed {
			return value == nil || shortDigest.MatchString(s) && strings.ContainsAny(s, "0123456789")
		}
		return value == nil || s != "" && digest.FindString(s) == s
	}
	return (inMetadata || isNamed) && isSum(d.Before) && isSum(d.After)
}

// Fields is a set of fields that stays valid when objects are renamed.
type Fields map[string][]lint.Path

// Add adds the field of a difference, unless that is a whole object.
func (f Fields) Add(d Difference) {
	if d.Old == nil || d.New == nil {
		return
	}
	if !slices.ContainsFunc(f[d.Old.place], d.Field.Within) {
		f[d.Old.place] = append(f[d.Old.place], d.Field)
	}
}

// Of returns the fields that lie in an object.
func (f Fields) Of(o *Object) []lint.Path { return f[o.place] }

// Fill returns a manifest with one text in each of some fields that it has.
func Fill(manifest map[string]any, fields []lint.Path, text string) map[string]any {
	for _, field := range fields {
		if _, isThere := field.In(manifest); isThere && len(field) > 0 {
			manifest = values.With(manifest, field, text)
		}
	}
	return manifest
}

// Covers reports whether a difference lies wholly in the fields of one of its two objects.
func (f Fields) Covers(o *Object, d Difference) bool {
	if d.Old == nil || d.New == nil {
		return false
	}
	after := d.After
	for _, field := range f.Of(o) {
		if d.Field.Within(field) {
			return true
		}
		if !field.Within(d.Field) {
			continue
		}
		inner := field[len(d.Field):]
		was, had := inner.In(d.Before)
		if _, has := inner.In(after); had && has {
			after = values.WithInside(after, inner, was)
		}
	}
	return helm.Equal(d.Before, after)
}
