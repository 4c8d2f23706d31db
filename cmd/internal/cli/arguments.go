package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/helmvet/helmvet/lint"
)

// arguments are the words after the command's name. Findings point into them,
// so the driver gets Helm's flags and the operands exactly as they were typed.
type arguments struct {
	typed []string
	// passed holds the index in typed of each word that the driver gets.
	passed []int
}

// sortArguments sets helmvet's own flags apart in words that flags has parsed
// without error. The first skip operands are helmvet's too.
func sortArguments(typed []string, flags, helmFlags *pflag.FlagSet, skip int) arguments {
	a := arguments{typed: typed}
	onlyOperands := false
	for i := 0; i < len(typed); i++ {
		switch word := typed[i]; {
		case word == "--" && !onlyOperands:
			onlyOperands = true
		case onlyOperands || len(word) < 2 || word[0] != '-':
			if skip--; skip < 0 {
				a.passed = append(a.passed, i)
			}
		case startsScriptBlock(typed[i:]):
			for range scriptBlockWords {
				a.passed, i = append(a.passed, i), i+1
			}
			i--
		default:
			flag, takesNext := flagOf(word, flags)
			first := i
			if takesNext {
				i++
			}
			if flag != nil && helmFlags.Lookup(flag.Name) != nil {
				a.passed = append(a.passed, slices.Compact([]int{first, i})...)
			}
		}
	}
	return a
}

// scriptBlockWords counts -encodedCommand X -inputFormat xml -outputFormat text,
// which PowerShell makes of unquoted braces. The driver explains them.
const scriptBlockWords = 6

func startsScriptBlock(words []string) bool {
	return len(words) >= scriptBlockWords && words[0] == "-encodedCommand"
}

func withoutScriptBlocks(words []string) []string {
	for i := range words {
		if startsScriptBlock(words[i:]) {
			return slices.Concat(words[:i], withoutScriptBlocks(words[i+scriptBlockWords:]))
		}
	}
	return words
}

// flagOf returns the flag that a word names, and whether its value is the next word.
func flagOf(word string, flags *pflag.FlagSet) (flag *pflag.Flag, takesNext bool) {
	var hasValue bool
	if long, ok := strings.CutPrefix(word, "--"); ok {
		long, _, hasValue = strings.Cut(long, "=")
		flag = flags.Lookup(long)
	} else {
		flag, hasValue = flags.ShorthandLookup(word[1:2]), len(word) > 2
	}
	return flag, flag != nil && flag.NoOptDefVal == "" && !hasValue
}

// forDriver returns the words for [check.Options].
func (a arguments) forDriver() []string {
	words := make([]string, len(a.passed))
	for i, index := range a.passed {
		words[i] = a.typed[index]
	}
	return words
}

// renumber makes a finding count arguments as they were typed.
func (a arguments) renumber(f *lint.Finding) {
	a.renumberLocation(&f.Location)
	for i := range f.Related {
		a.renumberLocation(&f.Related[i].Location)
	}
	if f.Fix != nil && f.Fix.Arguments != nil {
		f.Fix.Arguments = a.renumberEdit(*f.Fix.Arguments)
	}
}

func (a arguments) renumberLocation(l *lint.Location) {
	if l.IsArgument() {
		l.Argument = a.passed[l.Argument]
	}
}

func (a arguments) renumberEdit(edit lint.ArgumentEdit) *lint.ArgumentEdit {
	end := 0
	if edit.End > 0 {
		end = a.passed[edit.End-1] + 1
	}
	start := end
	if edit.Start < edit.End {
		start = a.passed[edit.Start]
	}
	// Any of helmvet's own flags that lie within the range have to survive.
	with := slices.Clone(edit.With)
	for i := start; i < end; i++ {
		if _, isPassed := slices.BinarySearch(a.passed, i); !isPassed {
			with = append(with, a.typed[i])
		}
	}
	return &lint.ArgumentEdit{Start: start, End: end, With: with}
}
