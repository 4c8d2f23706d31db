package values

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A pairScanner cuts a --set string where Helm's parser does.
type pairScanner struct {
	s      string
	at     int
	syntax lint.Syntax
}

func (l *Layer) scanPairs() (pairs []*Pair) {
	for scanner := (pairScanner{s: l.Text.String(), syntax: l.Syntax}); scanner.at < len(scanner.s); {
		p := &Pair{Syntax: l.Syntax, layer: l, whole: text.Range{Start: scanner.at}}
		scanner.key(p)
		if p.hasValue = scanner.take('='); p.hasValue {
			scanner.value(p)
		} else {
			scanner.until(",")
		}
		p.whole.End = scanner.at
		scanner.take(',')
		p.next = scanner.at
		pairs = append(pairs, p)
	}
	return pairs
}

// ParsePath reads a path in --set syntax.
func ParsePath(s string) (lint.Path, bool) {
	scanner, p := pairScanner{s: s, syntax: lint.Set}, &Pair{}
	scanner.key(p)
	return p.Path, s != "" && scanner.at == len(s)
}

// KeyAt returns the key of the pair at an offset of a --set string.
func (l *Layer) KeyAt(offset int) (key lint.Path) {
	for _, p := range l.scanPairs() {
		if p.whole.Start <= offset && p.hasValue {
			key = p.Path
		}
	}
	return key
}

// Files returns the paths that a --set-file layer names, as they are written.
func (l *Layer) Files() []string {
	if l.Syntax != lint.SetFile {
		return nil
	}
	var paths []string
	listing := Layer{Syntax: l.Syntax, ReadFile: func(path string) (string, error) {
		paths = append(paths, path)
		return "", nil
	}}
	_ = listing.parseInto(l.Text.String(), map[string]any{}) // Merge reports what does not parse.
	return paths
}

func (sc *pairScanner) key(p *Pair) {
	for more := true; more; more = sc.take('.') {
		start := sc.at
		p.Path = p.Path.Key(sc.until("=[,."))
		p.steps = append(p.steps, text.Range{Start: start, End: sc.at})
		for start = sc.at; sc.take('['); start = sc.at {
			index, err := strconv.Atoi(sc.until("]"))
			if !sc.take(']') || err != nil || index < 0 {
				sc.until("=")
				return
			}
			p.Path = p.Path.Index(index)
			p.steps = append(p.steps, text.Range{Start: start, End: sc.at})
		}
	}
}

func (sc *pairScanner) value(p *Pair) {
	p.value.Start = sc.at
	switch {
	case sc.syntax == lint.SetJSON:
		sc.json()
	case sc.syntax != lint.SetLiteral && sc.take('{'):
		for more := true; more; more = sc.take(',') {
			start := sc.at
			sc.until(",}")
			p.items = append(p.items, text.Range{Start: start, End: sc.at})
		}
		sc.take('}')
	default:
		sc.until(",")
	}
	p.value.End = sc.at
}

func (sc *pairScanner) json() {
	skipSpace := func() { sc.at = len(sc.s) - len(strings.TrimLeftFunc(sc.s[sc.at:], unicode.IsSpace)) }
	if skipSpace(); strings.HasPrefix(sc.s[sc.at:], ",") {
		return
	}
	decoder := json.NewDecoder(strings.NewReader(sc.s[sc.at:]))
	if decoder.Decode(new(json.RawMessage)) != nil {
		sc.at = len(sc.s)
		return
	}
	sc.at += int(decoder.InputOffset())
	skipSpace()
}

// until goes to the next unescaped byte in stop, and returns the text up to
// it without escapes. For --set-literal, commas and backslashes are plain text.
func (sc *pairScanner) until(stop string) string {
	literal := sc.syntax == lint.SetLiteral
	var unescaped strings.Builder
	for ; sc.at < len(sc.s); sc.at++ {
		char := sc.s[sc.at]
		if strings.IndexByte(stop, char) >= 0 && (!literal || char != ',') {
			break
		}
		if char == '\\' && !literal {
			if sc.at++; sc.at == len(sc.s) {
				break
			}
		}
		unescaped.WriteByte(sc.s[sc.at])
	}
	// Helm reads runes, and so replaces each byte that is not UTF-8.
	return string([]rune(unescaped.String()))
}

func (sc *pairScanner) take(char byte) bool {
	found := sc.at < len(sc.s) && sc.s[sc.at] == char
	if found {
		sc.at++
	}
	return found
}
