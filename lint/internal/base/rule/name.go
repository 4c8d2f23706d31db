// Package rule names the built-in rules for the code that reports them from
// outside package rules. A test checks that each name has its row there.
package rule

// A Name identifies a rule. It is no string, so that a misspelt one does not compile.
type Name struct{ name string }

// Named returns the name that a user or a caller's rule spells as text.
func Named(name string) Name { return Name{name} }

func (n Name) String() string { return n.name }

// IsSyntax reports whether the rule is about text that does not parse. Such
// text hides other mistakes, and nothing is known of the secrets in it.
func (n Name) IsSyntax() bool { return n == ValuesSyntax || n == SetSyntax || n == FileSyntax }

// IsAboutUpgrade reports whether the rule compares a release with what it was.
func (n Name) IsAboutUpgrade() bool {
	return n == ImmutableField || n == OrphanedData || n == RetiredValue || n == OldDefault || n == UpgradeObstacle
}

// CanBeSilenced reports whether a comment or a configuration has a say in the
// rule's findings. A check that was cut short must never pass.
func (n Name) CanBeSilenced() bool { return n != LimitExceeded }

// The names. Each rule has its doc in rules/.
var (
	APIVersion            = Name{"api-version"}
	ArgoCDDiscardedValues = Name{"argocd-discarded-values"}
	ArgoCDEmptyVariable   = Name{"argocd-empty-variable"}
	BraceExpansion        = Name{"brace-expansion"}
	BrokenContinuation    = Name{"broken-continuation"}
	ChartFault            = Name{"chart-fault"}
	ChartUnavailable      = Name{"chart-unavailable"}
	ChartVersion          = Name{"chart-version"}
	DanglingReference     = Name{"dangling-reference"}
	DuplicateKey          = Name{"duplicate-key"}
	FileSyntax            = Name{"file-syntax"}
	FluxRenamedValues     = Name{"flux-renamed-values"}
	FluxUndefinedVariable = Name{"flux-undefined-variable"}
	GoSyntax              = Name{"go-syntax"}
	Helm2Leftover         = Name{"helm2-leftover"}
	IgnoredDocument       = Name{"ignored-document"}
	ImmutableField        = Name{"immutable-field"}
	InvalidManifest       = Name{"invalid-manifest"}
	InvalidRelease        = Name{"invalid-release"}
	InvalidValue          = Name{"invalid-value"}
	KubeVersion           = Name{"kube-version"}
	LimitExceeded         = Name{"limit-exceeded"}
	LostBackslash         = Name{"lost-backslash"}
	MangledValue          = Name{"mangled-value"}
	MissingArgument       = Name{"missing-argument"}
	NotChecked            = Name{"not-checked"}
	OldDefault            = Name{"old-default"}
	OrphanedData          = Name{"orphaned-data"}
	ProviderAuthConflict  = Name{"provider-auth-conflict"}
	ProviderEnvIgnored    = Name{"provider-env-ignored"}
	ProviderManifestBug   = Name{"provider-manifest-bug"}
	ProviderSilentTrap    = Name{"provider-silent-trap"}
	ProviderSyntax        = Name{"provider-syntax"}
	QuotedSetValue        = Name{"quoted-set-value"}
	RetiredValue          = Name{"retired-value"}
	SameAsDefault         = Name{"same-as-default"}
	SetSyntax             = Name{"set-syntax"}
	SharedObject          = Name{"shared-object"}
	StrayArgument         = Name{"stray-argument"}
	SwitchedOff           = Name{"switched-off"}
	TruthyString          = Name{"truthy-string"}
	UnescapedDot          = Name{"unescaped-dot"}
	UnexpandedVariable    = Name{"unexpanded-variable"}
	UnknownFlag           = Name{"unknown-flag"}
	UnknownKey            = Name{"unknown-key"}
	UnreadableFile        = Name{"unreadable-file"}
	UntracedFailure       = Name{"untraced-failure"}
	UnusableValue         = Name{"unusable-value"}
	UnusedIgnore          = Name{"unused-ignore"}
	UpgradeObstacle       = Name{"upgrade-obstacle"}
	ValuesSyntax          = Name{"values-syntax"}
	WeakTemplate          = Name{"weak-template"}
	WrongType             = Name{"wrong-type"}
)
