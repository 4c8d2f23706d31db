// Package terraform is a source.
package terraform

import "github.com/helmvet/helmvet/lint/internal/source"

// Find is a [source.Finder].
func Find(*source.Repository) []source.Unit { return nil }
