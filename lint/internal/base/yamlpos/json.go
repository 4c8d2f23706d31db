package yamlpos

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

var (
	notANumber    = regexp.MustCompile(`^[-+]?\.(?i:inf|nan)$`)
	surrogatePair = regexp.MustCompile(`^\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
)

// NotJSON finds what YAML can express, but Helm's parser cannot turn into JSON.
func (n *Node) NotJSON() *Error {
	return cmp.Or(n.notJSON(), badEncoding(n.source.String()))
}

func (n *Node) notJSON() *Error {
	s := n.source.String()
	written := n.Of(s)
	switch {
	case n.Style == Plain && notANumber.MatchString(written):
		return &Error{Range: n.Range, Message: "Helm cannot hold the number " + written, Repair: inQuotes(written)}
	case n.Style == DoubleQuoted && strings.Contains(strings.ReplaceAll(written, `\\`, ""), `\/`):
		return &Error{
			Range: n.Range, Repair: &Repair{"Remove the backslash", strconv.Quote(n.Value)},
			Message: `Helm's YAML parser does not know the escape \/; write a plain /`,
		}
	}
	for _, entry := range n.Entries {
		switch {
		case entry.Key.Kind != Scalar || entry.Key.IsNull():
			badKey := &Error{Range: entry.Key.Range, Message: "a key must be text, not null, a list or a map; put it in quotes"}
			return cmp.Or(explainLine(s, entry.Start), badKey)
		case entry.IsMerge() && entry.Value.Kind == Scalar:
			return &Error{Range: entry.Range, Message: "<< can merge only a map or a list of maps"}
		}
		if found := entry.Value.notJSON(); found != nil {
			return found
		}
	}
	for _, item := range n.Items {
		if found := item.notJSON(); found != nil {
			return found
		}
	}
	return nil
}

// explainEscape explains the bad escape in which the parser stopped.
func explainEscape(s string, at int) *Error {
	start := max(strings.LastIndexByte(s[:min(at+1, len(s))], '\\'), 0)
	var char string
	if pair := surrogatePair.FindString(s[start:]); pair != "" && json.Unmarshal([]byte(`"`+pair+`"`), &char) == nil {
		return &Error{
			Range: text.Range{Start: start, End: start + len(pair)}, Repair: &Repair{"Write the character itself", char},
			Message: "Helm's YAML parser does not know JSON's surrogate pairs; write the character itself",
		}
	}
	return &Error{
		Range:   text.Range{Start: start, End: endOfLine(s, start)},
		Message: "a backslash in double quotes starts an escape; double it, or use single quotes",
	}
}
