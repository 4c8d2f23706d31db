package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// findSecrets collects the secrets of the release, and marks the overrides that
// are secret for where they come from or where they go, and not for their name.
func (s *Inspection) findSecrets() {
	secrets := s.Report.Secrets
	s.Evaluation.AddSecrets(secrets)
	reachesSecret := s.reachingSecrets()
	for o := range s.Merged.Root.All() {
		if !o.Shape().IsScalar() {
			continue
		}
		if reachesSecret[o] || secrets.IsWrittenAt(s.Merged.Place(o).Span) {
			o.Secret = true
			secrets.AddText(s.Merged.ValueText(o))
		}
		if o.Secret {
			secrets.Add(fmt.Sprint(o.Value))
		}
	}
	s.withholdEchoes()
	// A value with a secret in it is not quoted, but its other words stay ordinary ones.
	for o := range s.Merged.Root.All() {
		if value, ok := o.Value.(string); ok && secrets.Hide(value) != value {
			o.Secret = true
		}
	}
}

// echoed is the length from which a piece of a secret counts as repeating it.
const echoed = 6

// withholdEchoes drops the API's own words where they repeat a piece of a secret
// that the failure is about. A CRD can build its messages from any value.
func (s *Inspection) withholdEchoes() {
	if s.Analysis == nil {
		return
	}
	for _, v := range s.Analysis.Verdicts {
		if v.Stage < lint.Decoding || v.Culprit == nil || v.Code == lint.NotServed {
			continue
		}
		for _, part := range append(slices.Clip(v.Involved), v.Culprit) {
			for _, o := range append(slices.Collect(part.All()), part) {
				if o.Secret && o.Shape().IsScalar() && sharesPiece(v.Cause, fmt.Sprint(o.Value)) {
					v.Cause = "the reason is withheld, since it quotes a secret"
				}
			}
		}
	}
}

func sharesPiece(message, value string) bool {
	for start := range len(message) - echoed + 1 {
		if strings.Contains(value, message[start:start+echoed]) {
			return true
		}
	}
	return false
}

// telling is the length from which a value that is only part of a Secret's
// data counts. A short word inside a configuration file proves nothing.
const telling = 16

// reachingSecrets returns the overrides that end up in the data of a Secret.
func (s *Inspection) reachingSecrets() map[*lint.Override]bool {
	reaches := map[*lint.Override]bool{}
	if s.Analysis == nil || len(s.Merged.Values) == 0 {
		return reaches
	}
	for _, v := range s.Analysis.Verdicts {
		inData := len(v.Field) == 0 || v.Field[0].Key == "data" || v.Field[0].Key == "stringData"
		if v.InSecret && v.Culprit != nil && inData {
			reaches[v.Culprit] = true
			for inner := range v.Culprit.All() {
				reaches[inner] = true
			}
		}
	}
	data := s.Analysis.Output.SecretData()
	for o := range s.Merged.Root.All() {
		if shape := o.Shape(); shape != lint.String && shape != lint.Number || o.Value == "" {
			continue
		}
		value := fmt.Sprint(o.Value)
		if slices.ContainsFunc(data, func(held string) bool { return held == value || len(value) >= telling && strings.Contains(held, value) }) {
			reaches[o] = true
		}
	}
	return reaches
}

// WithOtherSecrets renders a Checked release with another value for each secret.
// What it prints all the same does not come from one. It is nil if that fails.
func (s *Inspection) WithOtherSecrets() map[string]string {
	overrides, hasSecrets := s.Evaluation.Overrides, false
	for o := range s.Merged.Root.All() {
		if o.Secret && o.Shape().IsScalar() && !o.Unknown {
			overrides, hasSecrets = values.With(overrides, o.Path, s.Report.Secrets.Scramble(o.Value)), true
		}
	}
	if !hasSecrets {
		return s.Evaluation.Output.Files
	}
	return s.Evaluation.Renderer().Render(overrides, render.Scope{TemplatesOnly: true}).Files
}
