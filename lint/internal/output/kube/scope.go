package kube

// IsClusterWide reports whether a built-in kind lies in no namespace.
func IsClusterWide(kind string) bool {
	return strategies[kind] != nil && !strategies[kind].NamespaceScoped()
}
