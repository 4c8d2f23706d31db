package kube

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
)

// A policy is a ValidatingAdmissionPolicy, which is compiled when it first matches.
type policy struct {
	*admissionv1.ValidatingAdmissionPolicy
	validator func() validating.Validator
}

type binding = admissionv1.ValidatingAdmissionPolicyBinding

// ParametersOf returns the name of the object that a binding gives its policy. It is "" for any other gate.
func ParametersOf(gate Gate) string {
	if b, isBinding := gate.(*binding); isBinding && b.Spec.ParamRef != nil {
		return b.Spec.ParamRef.Name
	}
	return ""
}

// asksWho matches an expression about the user who deploys, whom helmvet does not know.
var asksWho = regexp.MustCompile(`\b(authorizer|userInfo)\b`)

// compilePolicy puts the server's parts together as its own function does, which is private.
// It returns nil for a policy that cannot be judged offline.
func compilePolicy(p *admissionv1.ValidatingAdmissionPolicy) validating.Validator {
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil || asksWho.Match(toJSON(p.Spec)) {
		return nil
	}
	declared := cel.OptionalVariableDeclarations{HasParams: p.Spec.ParamKind != nil}
	for _, v := range p.Spec.Variables {
		compiler.CompileAndStoreVariable((*validating.Variable)(&v), declared, environment.StoredExpressions)
	}
	var conditions, rules, messages []cel.ExpressionAccessor
	for _, condition := range p.Spec.MatchConditions {
		conditions = append(conditions, (*matchconditions.MatchCondition)(&condition))
	}
	for _, v := range p.Spec.Validations {
		var message cel.ExpressionAccessor
		if v.MessageExpression != "" {
			message = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
		rules = append(rules, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message})
		messages = append(messages, message)
	}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declared, environment.StoredExpressions)
	}
	matcher := matchconditions.NewMatcher(compile(conditions), p.Spec.FailurePolicy, "policy", "validate", p.Name)
	return validating.NewValidator(compile(rules), matcher, compile(nil), compile(messages), p.Spec.FailurePolicy, nil)
}

// denials returns why a binding of the policy does not let an object be created.
func (p *policy) denials(
	a *Admission, b *binding, created runtime.Object, kind schema.GroupVersionKind,
) (reasons []string) {
	if b.Spec.PolicyName != p.Name || !slices.Contains(b.Spec.ValidationActions, admissionv1.Deny) {
		return nil
	}
	metadata, _ := meta.Accessor(created) // Every object has some.
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	request := admission.NewAttributesRecord(created, nil, kind, metadata.GetNamespace(), metadata.GetName(), resource, "",
		admission.Create, &metav1.CreateOptions{}, false, &user.DefaultInfo{})
	if !p.matches(a, b, request) || p.validator() == nil {
		return nil
	}
	var parameters runtime.Object
	if ref := b.Spec.ParamRef; ref != nil && p.Spec.ParamKind != nil {
		found := a.find(p.Spec.ParamKind.Kind, cmp.Or(ref.Namespace, a.namespace.Name), ref.Name)
		if found == nil {
			return nil // They may be made elsewhere.
		}
		parameters = &unstructured.Unstructured{Object: withIntegers(found)}
	}
	versioned := &admission.VersionedAttributes{
		Attributes: request, VersionedKind: kind, VersionedObject: admission.NewLazyObject(created),
	}
	result := p.validator().Validate(context.Background(), resource, versioned, parameters, a.namespace,
		celconfig.RuntimeCELCostBudget, nil)
	for _, decision := range result.Decisions {
		if decision.Action == validating.ActionDeny {
			reasons = append(reasons, decision.Message)
		}
	}
	return reasons
}

func (p *policy) matches(a *Admission, b *binding, request admission.Attributes) bool {
	namespaces := cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil)
	_ = namespaces.Add(a.namespace) // It has a name.
	matcher := generic.NewPolicyMatcher(matching.NewMatcher(listers.NewNamespaceLister(namespaces), nil))
	types := admission.NewObjectInterfacesFromScheme(legacyscheme.Scheme)
	definition := validating.NewValidatingAdmissionPolicyAccessor(p.ValidatingAdmissionPolicy)
	// Both are false with an error, which comes of a selector that the server would not take.
	isMeant, _, _, _ := matcher.DefinitionMatches(request, types, definition)
	isBound, _ := matcher.BindingMatches(request, types, validating.NewValidatingAdmissionPolicyBindingAccessor(b))
	return isMeant && isBound
}
