package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// forDriver returns words that flags has parsed without error, with [check.Skipped] in place of helmvet's own
// flags and of the first skip operands. Findings point into the others, so those stay exactly as they were typed.
func forDriver(typed []string, flags, helmFlags *pflag.FlagSet, skip int) []string {
	words, onlyOperands := slices.Clone(typed), false
	for i := 0; i < len(typed); i++ {
		switch word := typed[i]; {
		case word == "--" && !onlyOperands:
			words[i], onlyOperands = check.Skipped, true
		case onlyOperands || len(word) < 2 || word[0] != '-':
			if skip--; skip >= 0 {
				words[i] = check.Skipped
			}
		case startsScriptBlock(typed[i:]):
			i += scriptBlockWords - 1
		default:
			flag, takesNext := flagOf(word, flags)
			first := i
			if takesNext {
				i++
			}
			if flag == nil || helmFlags.Lookup(flag.Name) == nil {
				words[first], words[i] = check.Skipped, check.Skipped
			}
		}
	}
	return words
}

// restoreSkipped puts helmvet's own flags back into the fixes that span one.
func restoreSkipped(findings []lint.Finding, typed, passed []string) {
	for _, f := range findings {
		if f.Fix == nil || f.Fix.Arguments == nil {
			continue
		}
		edit := f.Fix.Arguments
		for i := edit.Start; i < edit.End; i++ {
			if passed[i] == check.Skipped {
				edit.With = append(edit.With, typed[i])
			}
		}
	}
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

// withPairedBetween spells --between A B as two flags in as many words, since a flag takes only one.
func withPairedBetween(args []string) []string {
	i := slices.Index(args, "--between")
	if i < 0 || i+2 >= len(args) || strings.HasPrefix(args[i+2], "-") {
		return args
	}
	return slices.Concat(args[:i], []string{"--between=" + args[i+1], "--between"}, args[i+2:])
}
