package lint

// A Rule names one kind of mistake.
type Rule struct {
	Name string
	// Severity is the usual one. A finding may have another.
	Severity Severity
	// Doc is Markdown. Its first line sums the rule up.
	Doc string
	// Run looks for the mistake in one release. It is nil for a rule whose
	// findings come from reading the user's files or loading the chart.
	Run func(*Pass)
}

// Pass is filled in with the rules.
type Pass struct{}
