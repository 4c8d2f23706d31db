package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/helmvet/helmvet/lint/check"
)

// forDriver returns words that flags has parsed without error, with [check.Skipped] before helmvet's own
// flags and the first skip operands. Findings point into the others, so those stay exactly as they were typed.
func forDriver(typed []string, flags, helmFlags *pflag.FlagSet, skip int) []string {
	words, onlyOperands := slices.Clone(typed), false
	for i := 0; i < len(typed); i++ {
		switch word := typed[i]; {
		case word == "--" && !onlyOperands:
			words[i], onlyOperands = check.Skipped+word, true
		case onlyOperands || len(word) < 2 || word[0] != '-':
			if skip--; skip >= 0 {
				words[i] = check.Skipped + word
			}
		default:
			flag, takesNext := flagOf(word, flags)
			first := i
			if takesNext {
				i++
			}
			if flag != nil && helmFlags.Lookup(flag.Name) == nil {
				words[first], words[i] = check.Skipped+word, check.Skipped+typed[i]
			}
		}
	}
	return words
}

func isForDriver(word string) bool { return !strings.HasPrefix(word, check.Skipped) }

// withoutScriptBlocks leaves out -encodedCommand X -inputFormat xml -outputFormat text,
// which PowerShell makes of unquoted braces. The driver explains them.
func withoutScriptBlocks(words []string) []string {
	const length = 6
	if at := slices.Index(words, "-encodedCommand"); at >= 0 && at+length <= len(words) {
		return slices.Concat(words[:at], withoutScriptBlocks(words[at+length:]))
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
