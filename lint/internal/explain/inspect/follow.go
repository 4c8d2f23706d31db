package inspect

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// Follow finds the secrets among the values at the wanted paths, which may be the chart's defaults.
func (s *Inspection) Follow(isWanted func(lint.Path) bool) {
	for _, o := range scalarsIn(s.Merged.Root) {
		if isWanted(o.Path) {
			s.markWords(o)
		}
	}
	s.followValues(nil, func(scalar secret.Scalar) bool { return isWanted(scalar.Path) })
}

// markWords finds the secrets that a deploy tool has put into an override, or into what it overrides.
func (s *Inspection) markWords(o *lint.Override) {
	if s.Report.Secrets.IsWrittenAt(s.Merged.Place(o).Span) {
		return // All of it is concealed.
	}
	for layer := o; layer != nil && layer.Shape().IsScalar(); layer = layer.Earlier {
		if s.Report.Secrets.MarkWords(o.Path, s.Merged.ValueText(layer)) {
			layer.Secret = true
		}
	}
}

// FollowLayer is Follow for a value that a stronger layer replaces.
func (s *Inspection) FollowLayer(path lint.Path, value any) {
	stronger, _ := path.In(s.Merged.Values)
	if merged := helm.Overlaid(stronger, value); !helm.Equal(merged, stronger) {
		isWithin := func(scalar secret.Scalar) bool { return scalar.Path.Within(path) }
		s.followValues([]lint.Change{{MoveTo: path, Value: merged}}, isWithin)
	}
}

// followValues tells by experiment which of the wanted scalars are secret for where they go, after some changes.
func (s *Inspection) followValues(changes []lint.Change, isWanted func(secret.Scalar) bool) {
	if s.Analysis == nil {
		return
	}
	deployed, _ := s.Analysis.Deployed()
	secrets, e := s.Report.Secrets, s.newDecoying(deployed.Changed(changes...))
	for _, scalar := range secrets.Scalars(nil, e.final) {
		if !isWanted(scalar) {
			continue
		}
		o := values.Find(s.Merged.Root, scalar.Path)
		isKnown := scalar.IsSecret() && !s.suspects[o]
		switch {
		case isKnown && mayNameSecret(scalar.Path) && e.useOf(scalar).isPublic():
			s.clear(scalar.Path)
			secrets.Remove(scalar.Text)
		case isKnown:
			secrets.Mark(scalar.Path) // It may be shown without the name beside it.
			secrets.AddEcho(scalar.Text)
		case s.suspects[o] || e.mayReachSecret(scalar):
			s.settle(scalar, e.useOf(scalar))
		}
	}
}

// mayNameSecret reports whether a value may be about a Secret and not one itself, as adminSecret often is.
func mayNameSecret(path lint.Path) bool {
	key := strings.ToLower(path.String())
	return strings.Contains(key, "secret") || strings.Contains(key, "credentials")
}

// settle conceals a scalar whose key says nothing, or clears it of suspicion.
func (s *Inspection) settle(scalar secret.Scalar, u use) {
	o := values.Find(s.Merged.Root, scalar.Path)
	switch {
	case u.isSecret():
		delete(s.suspects, o)
		s.Report.Secrets.Mark(scalar.Path)
		s.Report.Secrets.AddEcho(scalar.Text)
		for _, same := range s.aliasesOf(o) {
			delete(s.suspects, same)
			s.conceal(same)
		}
	case s.suspects[o] && u.renders:
		s.clear(scalar.Path)
		s.markWords(o)
	}
}

// aliasesOf returns the overrides that take their value from the same text as one, which may be nil.
func (s *Inspection) aliasesOf(o *lint.Override) []*lint.Override {
	at := s.Merged.Place(o).Span
	return slices.DeleteFunc(scalarsIn(s.Merged.Root), func(other *lint.Override) bool {
		return other != o && (at.File == nil || other.Value != o.Value || s.Merged.Place(other).Span != at)
	})
}

func (s *Inspection) clear(path lint.Path) {
	s.Report.Secrets.Clear(path, text.Span{})
	for o := values.Find(s.Merged.Root, path); o != nil; o = o.Earlier {
		delete(s.suspects, o)
		o.Secret = false
		s.Report.Secrets.Clear(path, s.Merged.Place(o).Span)
	}
}
