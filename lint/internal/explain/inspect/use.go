package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A use is what the chart does with a value.
type use struct {
	// renders says that the chart takes a decoy. If not, nothing else is known.
	renders bool
	// inSecret says that it reaches a field which holds a secret, and fillsSecret that it is all of one.
	inSecret, fillsSecret bool
	// isOpen says that another field shows it as it is, and isAddress that this names an object, a host or a port.
	isOpen, isAddress bool
	// isSwitch says that templates only compare it.
	isSwitch bool
}

func (u use) isPublic() bool { return u.isAddress || u.isSwitch }

// isSecret takes the chart's word that a mere part of a Secret, such as a database's host, may be shown elsewhere.
func (u use) isSecret() bool {
	isOnlyInSecret := u.inSecret && !u.isOpen
	return (u.fillsSecret || isOnlyInSecret) && !u.isPublic()
}

// address matches the fields of a manifest that name an object, a host or a port.
var address = regexp.MustCompile(`(\b(name|namespace|hosts?|hostnames|port|image)|[a-z](Name|Port|Path)|Ref\.key)` +
	`(\[\d+\])?$|\blabels\.`)

func isData(step lint.Step) bool { return step.Key == "data" || step.Key == "stringData" }

// holdsSecret reports whether a field is data of a Secret, or has the name of a secret, as DB_PASSWORD has.
func holdsSecret(d object.Difference) (inData, isNamed bool) {
	if d.Old == nil {
		return false, false
	}
	parent := d.Field.Parent()
	entry, _ := parent.In(d.Old.Manifest())
	kind, _ := parent.Parent().Key("kind").In(d.Old.Manifest())
	isNamed = secret.Under(d.Field, d.Before) && !mayNameSecret(d.Field)
	return kind == "Secret" && isData(parent.Last()), isNamed || secret.IsBesideName(entry, d.Field.Last().Key)
}

// salted matches the functions whose result differs in each render, so that a decoy tells nothing.
var salted = regexp.MustCompile(`\b(htpasswd|bcrypt|encryptAES)\b`)

func isSalting(site templates.Site) bool {
	return salted.MatchString(site.File.Line(site.Line).String())
}

// useOf renders with a decoy in the place of a scalar.
func (e *decoying) useOf(scalar secret.Scalar) (u use) {
	changed := e.analysis.Run(e.withDecoys(e.setting, whole(scalar)))
	if u.renders = changed != nil && e.output() != nil; !u.renders {
		return u
	}
	differences := e.analysis.Compare(e.output(), changed)
	u.inSecret = slices.ContainsFunc(e.usage().Sites(scalar.Path), isSalting)
	isPrinted := u.inSecret
	for _, d := range differences {
		before, after := fmt.Sprint(d.Before), fmt.Sprint(d.After)
		shows := len(before) == len(after) && strings.Count(before, scalar.Text) > strings.Count(after, scalar.Text)
		isPrinted = isPrinted || shows
		inData, isNamed := holdsSecret(d)
		if isNamed = isNamed && !mayNameSecret(scalar.Path); inData || isNamed {
			u.inSecret, u.fillsSecret = true, u.fillsSecret || before == scalar.Text
		} else if shows && len(d.Field) > 0 {
			isAddress := !isData(d.Field[0]) && address.MatchString(d.Field.String())
			u.isOpen, u.isAddress = true, u.isAddress || isAddress
		}
	}
	// Any two decoys take the same way through an if.
	if len(differences) > 0 && !isPrinted {
		second := e.secrets.Scalars(scalar.Path, scalar.Decoy(whole(scalar).Range, nil))[0]
		again := e.analysis.Run(e.withDecoys(e.setting, whole(second)))
		u.isSwitch = again != nil && len(e.analysis.Compare(changed, again)) == 0
	}
	return u
}

// mayReachSecret spares most scalars the experiment.
func (e *decoying) mayReachSecret(scalar secret.Scalar) bool {
	output := e.output()
	if output == nil {
		return false
	}
	holds := func(data string) bool { return len(scalar.Text) >= telling && strings.Contains(data, scalar.Text) }
	looksSecret := func(site templates.Site) bool {
		return isSalting(site) || e.secrets.Covers(site.File.Line(site.Line))
	}
	if slices.ContainsFunc(output.SecretData(), holds) || slices.ContainsFunc(e.usage().Sites(scalar.Path), looksSecret) {
		return true
	}
	readers := slices.DeleteFunc(e.usage().Affected([]lint.Path{scalar.Path}), func(name string) bool {
		isItsSecret := func(d *render.Document) bool { return d.Template == name && d.IsSecret() }
		return !slices.ContainsFunc(output.Documents, isItsSecret)
	})
	if len(readers) == 0 {
		return false
	}
	// A name or a label is read by every template, so those with a Secret are tried alone.
	changed := e.analysis.Probe(e.withDecoys(e.setting, whole(scalar)), e.analysis.Scope(readers...))
	isNew := func(data string) bool { return !slices.Contains(output.SecretData(), data) }
	return changed.FailsBy(lint.Parsing) || slices.ContainsFunc(changed.SecretData(), isNew)
}
