package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// findSecrets collects the secrets of the release, and marks the overrides that are secret
// for where they come from or where they go. It renders only for the culprit of a failure.
func (s *Inspection) findSecrets() {
	secrets := s.Report.Secrets
	s.Evaluation.AddSecrets(secrets)
	for o := range s.Merged.Root.All() {
		if o.Shape().IsScalar() && (o.Secret || secrets.IsWrittenAt(s.Merged.Place(o).Span)) {
			s.conceal(o)
			secrets.AddText(s.Merged.ValueText(o))
			secrets.Add(fmt.Sprint(o.Value))
		}
	}
	// A value with a secret in it is not quoted, but its other words stay ordinary ones.
	for o := range s.Merged.Root.All() {
		if value, ok := o.Value.(string); ok && secrets.Hide(value) != value {
			o.Secret = true
		}
	}
	if s.Analysis != nil {
		s.findSuspects()
		s.guardFailures()
	}
}

// conceal makes a secret of an override, and of what it overrides.
func (s *Inspection) conceal(o *lint.Override) {
	s.Report.Secrets.Mark(o.Path)
	for ; o != nil && o.Shape().IsScalar(); o = o.Earlier {
		o.Secret = true
		s.Report.Secrets.AddSpan(s.Merged.Place(o).Span)
	}
}

// telling is the length from which a value is a suspect for being part of a Secret's data.
const telling = 8

// findSuspects conceals the overrides whose text is in the data of a Secret, until an experiment clears them.
func (s *Inspection) findSuspects() {
	s.suspects = map[*lint.Override]bool{}
	for o := range s.Merged.Root.All() {
		if shape := o.Shape(); shape != lint.String && shape != lint.Number || o.Value == "" || o.Secret {
			continue
		}
		value := fmt.Sprint(o.Value)
		holds := func(data string) bool {
			return data == value || len(value) >= telling && strings.Contains(data, value)
		}
		if slices.ContainsFunc(s.Analysis.Output.SecretData(), holds) {
			s.suspects[o] = true
			s.conceal(o)
		}
	}
}

// echoed is the length from which a piece of a secret counts as repeating it.
const echoed = 6

// guardFailures conceals the culprits that fail in the data of a Secret. It drops the API's own words
// where they repeat a piece of a secret, since a CRD can build its messages from any value.
func (s *Inspection) guardFailures() {
	for _, v := range s.Analysis.Verdicts {
		if v.Culprit == nil {
			continue
		}
		if inData := len(v.Field) == 0 || isData(v.Field[0]); v.InSecret && inData {
			for _, o := range scalarsIn(v.Culprit) {
				delete(s.suspects, o)
				s.conceal(o)
				s.Report.Secrets.AddEcho(fmt.Sprint(o.Value))
			}
		} else if s.suspects[v.Culprit] {
			s.Follow(v.Culprit.Path.Within)
		}
		repeats := func(o *lint.Override) bool { return o.Secret && sharesPiece(v.Cause, fmt.Sprint(o.Value)) }
		isOfAPI := v.Stage >= lint.Decoding && v.Code != lint.NotServed
		if isOfAPI && slices.ContainsFunc(scalarsIn(append(slices.Clip(v.Involved), v.Culprit)...), repeats) {
			v.Cause = "the reason is withheld, since it quotes a secret"
		}
	}
}

func scalarsIn(overrides ...*lint.Override) (scalars []*lint.Override) {
	for _, o := range overrides {
		scalars = slices.AppendSeq(append(scalars, o), o.All())
	}
	return slices.DeleteFunc(scalars, func(o *lint.Override) bool { return !o.Shape().IsScalar() })
}

func sharesPiece(message, value string) bool {
	for start := range len(message) - echoed + 1 {
		if strings.Contains(value, message[start:start+echoed]) {
			return true
		}
	}
	return false
}

// GuardProblems finds the secrets that the problems of a release could show. It renders nothing for mere infos.
func (s *Inspection) GuardProblems() {
	if len(s.Report.Problems) == 0 {
		return
	}
	wasSecret := map[*lint.Override]bool{}
	for _, o := range scalarsIn(s.Merged.Root) {
		wasSecret[o] = o.Secret
		s.markWords(o)
	}
	isInfo := func(p problem.Problem) bool { return s.inspector.Severity(p) == lint.Info }
	if printed := slices.DeleteFunc(slices.Clone(s.Report.Problems), isInfo); len(printed) > 0 {
		s.followValues(nil, func(scalar secret.Scalar) bool {
			return slices.ContainsFunc(printed, func(p problem.Problem) bool { return s.mayShow(p, scalar) })
		})
		s.learnForms()
	}
	for i, p := range s.Report.Problems {
		// The rule did not know that it must not quote the value.
		if o := values.Find(s.Merged.Root, p.Key); o != nil && o.Secret && !wasSecret[o] {
			s.Report.Problems[i].OwnWords = 0
		}
	}
}

// nearby is the number of lines that a diff or a rendered excerpt shows around a mistake.
const nearby = 3

// mayShow reports whether a finding, or the diff of its fix, may show a value.
func (s *Inspection) mayShow(p problem.Problem, scalar secret.Scalar) bool {
	isNear := func(at text.Span) bool {
		line := func(offset int) int { return at.File.LineAt(offset) }
		return at.File != nil && at.File == p.At.File &&
			line(at.Start) <= line(p.At.End)+nearby && line(p.At.Start) <= line(at.End)+nearby
	}
	for o := values.Find(s.Merged.Root, scalar.Path); o != nil; o = o.Earlier {
		if isNear(s.Merged.Place(o).Span) {
			return true
		}
	}
	isQuoted := len(scalar.Text) >= echoed && strings.Contains(p.Message+p.Help+p.HelmSays, scalar.Text)
	isAbout := len(p.Key) > 0 && scalar.Path.Within(p.Key)
	if isQuoted || isAbout || p.Template == nil {
		return isQuoted || isAbout
	}
	return slices.ContainsFunc(s.Evaluation.Chart.Usage().Exact().Sites(scalar.Path), func(site templates.Site) bool {
		return site.File.Path == p.Template.File && max(site.Line-p.Template.Line, p.Template.Line-site.Line) <= nearby
	})
}
