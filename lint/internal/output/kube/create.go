package kube

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
)

// create takes the steps of [rest.BeforeCreate], whose error has lost the
// values that it is about. It changes the object.
func create(
	decoded runtime.Object, kind schema.GroupVersionKind, strategy rest.RESTCreateStrategy,
) (errs field.ErrorList, warnings []string) {
	metadata, _ := meta.Accessor(decoded) // Every kind with a strategy has some.
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID("00000000-0000-0000-0000-000000000000") // A Job makes a label of it.
	if prefix := metadata.GetGenerateName(); metadata.GetName() == "" && prefix != "" {
		metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	namespace := metav1.NamespaceNone
	if strategy.NamespaceScoped() {
		namespace = cmp.Or(metadata.GetNamespace(), metav1.NamespaceDefault)
	}
	metadata.SetNamespace(namespace)

	ctx := requestTo("create", kind, namespace)
	strategy.PrepareForCreate(ctx, decoded)
	if errs = rest.ValidateCreate(ctx, decoded, strategy); len(errs) > 0 {
		return errs, nil
	}
	return nil, strategy.WarningsOnCreate(ctx, decoded)
}

func requestTo(verb string, kind schema.GroupVersionKind, namespace string) context.Context {
	info := &request.RequestInfo{IsResourceRequest: true, Verb: verb, APIGroup: kind.Group, APIVersion: kind.Version}
	return request.WithRequestInfo(request.WithNamespace(context.Background(), namespace), info)
}
