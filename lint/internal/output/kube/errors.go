package kube

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/helmvet/helmvet/lint"
)

var brokenSchema = regexp.MustCompile(`rule compile error|but pattern is invalid`)

// faultsOf makes faults of the errors of the server, one for each mistake.
func faultsOf(errs field.ErrorList, manifest object) (faults []Fault) {
	var vague []Fault
	for _, err := range errs {
		if err.Type == field.ErrorTypeInternal || brokenSchema.MatchString(err.Detail) {
			continue // It says nothing of the manifest.
		}
		if err.Field == "" || err.Field == "<nil>" {
			vague = append(vague, faultOf(placed(*err), manifest))
		} else if fault := faultOf(*err, manifest); !isMountOfRefusedVolume(fault) {
			faults = addNew(faults, fault)
		}
	}
	// A schema's anyOf only repeats what its parts have said.
	if len(faults) == 0 {
		return addNew(nil, vague...)
	}
	return faults
}

var namedField = regexp.MustCompile(`^"([^"]+)" (.*)|^Checked value (.*) in (\S+)$`)

// placed moves the field of an error from its text to where it belongs.
func placed(err field.Error) field.Error {
	err.Field = ""
	if match := namedField.FindStringSubmatch(err.Detail); match != nil {
		err.Field, err.Detail = match[1]+match[4], match[2]+match[3]
	}
	return err
}

func faultOf(err field.Error, manifest object) Fault {
	fault := Fault{
		Stage: lint.Validation, Code: lint.BadValue, Field: locate(manifest, ownVolume(err.Field, manifest), err.BadValue),
	}
	held, _ := fault.Field.In(manifest)
	refused, _ := scalarOf(err.BadValue).(string)
	fault.Absent = held == nil || err.Type == field.ErrorTypeRequired
	if refused != "" && fault.Field.Last().Key == refused && held != refused {
		fault.Code, fault.Absent = lint.BadKey, false
	}
	switch err.Type {
	case field.ErrorTypeInvalid:
		fault.Value, _ = held.(string)
	case field.ErrorTypeForbidden:
		fault.Code = lint.Conflict
	case field.ErrorTypeNotFound:
		fault.Code, fault.Subject = lint.NotFound, refused
		fault.Known = namesFor(fault.Field, manifest)
	case field.ErrorTypeDuplicate:
		fault.Code, fault.Subject = lint.Conflict, refused
	}
	word(&fault, err, held)
	rivals := rivalsOf(fault.Field, manifest)
	if strings.HasPrefix(fault.Cause, "may not specify more than 1") && rivals != nil {
		fault.Cause = "cannot be set beside " + joinOr(rivals)
	}
	// For a bad strategy.type, the server refuses all of strategy.
	if entries, _ := held.(object); entries["type"] != nil && fault.Code == lint.BadValue && len(fault.Known) > 0 {
		fault.Field = fault.Field.Key("type")
	}
	return fault
}

// rivalsOf returns the keys of the other maps beside a field, such as a probe's other handler.
func rivalsOf(at lint.Path, manifest object) (rivals []string) {
	parent, _ := at.Parent().In(manifest)
	entries, _ := parent.(object)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if key != at.Last().Key && child(entries, key) != nil {
			rivals = append(rivals, key)
		}
	}
	return rivals
}

var volumeIndex = regexp.MustCompile(`^spec\.template\.spec\.volumes\[(\d+)\]`)

// ownVolume corrects the path of a StatefulSet's volume. The server puts one
// for each claim template first, in place of any with that name.
func ownVolume(spelt string, manifest object) string {
	match, claims := volumeIndex.FindStringSubmatch(spelt), claimNames(manifest)
	if match == nil || len(claims) == 0 {
		return spelt
	}
	index, _ := strconv.Atoi(match[1])
	index -= len(claims)
	for i, volume := range itemsOf(child(child(child(manifest, "spec"), "template"), "spec")["volumes"]) {
		if slices.Contains(claims, text(volume, "name")) {
			continue
		}
		if index--; index == -1 {
			return "spec.template.spec.volumes[" + strconv.Itoa(i) + "]" + spelt[len(match[0]):]
		}
	}
	return "spec.volumeClaimTemplates.metadata.name"
}

func claimNames(manifest object) (names []string) {
	for _, claim := range itemsOf(child(manifest, "spec")["volumeClaimTemplates"]) {
		names = append(names, text(child(claim, "metadata"), "name"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesFor returns the volumes that a field of a container can name.
func namesFor(at lint.Path, manifest object) (names []string) {
	const inPod = 5 // The steps of containers[0].volumeMounts[0].name.
	if len(at) < inPod || !strings.HasPrefix(at.Parent().Parent().Last().Key, "volume") {
		return nil
	}
	volumes, _ := at[:len(at)-inPod].Key("volumes").In(manifest)
	for _, volume := range itemsOf(volumes) {
		names = append(names, text(volume, "name"))
	}
	return append(names, claimNames(manifest)...)
}

// isMountOfRefusedVolume reports whether the server misses a volume only
// because it has found fault with it.
func isMountOfRefusedVolume(f Fault) bool {
	return f.Code == lint.NotFound && slices.Contains(f.Known, f.Subject)
}

var (
	warningOnField      = regexp.MustCompile(`^((?:spec|metadata|data|type|rules|webhooks)\b\S*?):? (.*)`)
	warningOnAnnotation = regexp.MustCompile(`^annotation "?([^\s"]+)"? (.*)`)
	losesEffect         = regexp.MustCompile(`deprecated|non-functional|is ignored`)
)

// warningsOf makes faults of the server's warnings. One that names no field of
// the manifest cannot be blamed on anything, and is left out.
func warningsOf(warnings []string, manifest object) (faults []Fault) {
	for _, warning := range warnings {
		onField := warningOnAnnotation.ReplaceAllString(warning, "metadata.annotations[$1]: $2")
		match := warningOnField.FindStringSubmatch(onField)
		if match == nil {
			continue
		}
		at, known := follow(manifest, match[1])
		held, _ := at.In(manifest)
		// The rule tiny-quantity explains 512m better.
		s, _ := held.(string)
		if known < len(at)-1 || strings.HasPrefix(match[2], "fractional byte") && strings.HasSuffix(s, "m") {
			continue
		}
		fault := Fault{
			Stage: lint.Validation, Field: at, Code: lint.Discouraged, Want: valid, Cause: plain(match[2]),
			Absent: held == nil, Deploys: true,
		}
		if losesEffect.MatchString(fault.Cause) {
			fault.Code = lint.Deprecated
		}
		faults = append(faults, fault)
	}
	return faults
}
