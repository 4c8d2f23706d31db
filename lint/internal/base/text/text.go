// Package text holds strings that remember where a user wrote them.
//
// A deploy tool unquotes, expands and glues together what the user wrote
// before Helm sees it. A source does the same with a [Text], so that any range
// of the result can be located in a file, and a change to it spelt back with
// that tool's escaping.
package text

import (
	"slices"
	"sort"
	"strings"
)

// StandIn takes the place of whatever is known only at deploy time. It is a
// plain word, so it passes through every parser unchanged and is valid as a
// Kubernetes name. Any value that contains it counts as unknown.
const StandIn = "helmvet-unknown"

// An Origin ties one stretch of a Text to the user's files. Its ranges count
// within that stretch.
type Origin struct {
	// Locate is nil for text that the tool makes up.
	Locate func(Range) Place
	// Edit spells a replacement. It is nil for text that cannot be edited.
	Edit func(r Range, with string) ([]Edit, bool)
}

// A Text is a string with the origin of each part. The zero Text is empty.
type Text struct {
	value string
	parts []part
}

type part struct {
	Range  // within the Text
	origin Origin
	shift  int // from an offset in the Text to one in the origin
}

// New returns a text of one part.
func New(value string, origin Origin) Text {
	return Text{value, []part{{Range: Range{0, len(value)}, origin: origin}}}
}

// Plain returns text that no user wrote, such as the "=" between name and value.
func Plain(value string) Text { return New(value, Origin{}) }

// Computed returns the value of the expression at a place. It cannot be edited.
func Computed(value string, at Place) Text {
	return New(value, Origin{Locate: func(Range) Place { return at }})
}

// Unknown returns a stand-in for the expression at a place.
func Unknown(at Place) Text { return Computed(StandIn, at) }

// ReadOnly returns t with its places, but closed to edits.
func ReadOnly(t Text) Text { return New(t.value, Origin{Locate: t.Locate}) }

// Atom returns text at one place that a fix can replace only as a whole.
func Atom(value string, at Place, replace func(with string) ([]Edit, bool)) Text {
	return New(value, Origin{Locate: Computed(value, at).Locate, Edit: func(r Range, with string) ([]Edit, bool) {
		if r.Of(value) != value {
			return nil, false
		}
		return replace(with)
	}})
}

// Respelt returns t with its places. For an edit of any part, spell is given all of the new text.
func Respelt(t Text, spell func(wanted string) ([]Edit, bool)) Text {
	return New(t.value, Origin{Locate: t.Locate, Edit: func(r Range, with string) ([]Edit, bool) {
		return spell(t.value[:r.Start] + with + t.value[r.End:])
	}})
}

// Concat joins texts.
func Concat(texts ...Text) Text {
	var value strings.Builder
	var parts []part
	for _, t := range texts {
		at := value.Len()
		for _, p := range t.parts {
			parts = append(parts, part{Range{p.Start + at, p.End + at}, p.origin, p.shift - at})
		}
		value.WriteString(t.value)
	}
	return Text{value.String(), parts}
}

func (t Text) String() string { return t.value }

// IsUnknown reports whether any part of t is known only at deploy time.
func (t Text) IsUnknown() bool { return strings.Contains(t.value, StandIn) }

// All returns the range of the whole text.
func (t Text) All() Range { return Range{0, len(t.value)} }

// Slice returns the part of t from start up to end.
func (t Text) Slice(start, end int) Text {
	var parts []part
	for _, p := range t.touching(Range{start, end}) {
		parts = append(parts, part{Range{p.Start - start, p.End - start}, p.origin, p.shift + start})
	}
	return Text{t.value[start:end], parts}
}

// Place locates the whole text.
func (t Text) Place() Place { return t.Locate(t.All()) }

// Locate returns where the user wrote r. If r was put together from several
// places, that is the first one, and whatever follows it on the same line.
func (t Text) Locate(r Range) Place {
	var found Place
	for _, p := range t.touching(r) {
		if p.origin.Locate == nil {
			continue
		}
		next := p.origin.Locate(p.inOrigin())
		switch {
		case found.File == nil:
			found = next
		case next.File == found.File && next.Start >= found.End &&
			!strings.Contains(found.File.Content[found.End:next.Start], "\n"):
			found.End = next.End
		}
	}
	return found
}

// Edit spells the replacement of r as edits to the user's files. It reports
// false if some of the bytes that change cannot be edited.
func (t Text) Edit(r Range, with string) ([]Edit, bool) {
	whole, isOnePart := t.editOnePart(r, with)
	if isOnePart && !AnyShared(whole) {
		return whole, true
	}
	// The parts that are shared, or cannot be edited, may be the very ones that stay.
	if pieces, ok := t.editPieces(r, with); ok && (!isOnePart || !AnyShared(pieces)) {
		return pieces, true
	}
	return whole, isOnePart
}

func (t Text) editPieces(r Range, with string) (edits []Edit, ok bool) {
	for _, smaller := range (Edit{Span: (&File{Content: t.value}).Span(r.Start, r.End), With: with}).Split() {
		more, ok := t.editOnePart(smaller.Range, smaller.With)
		if !ok {
			return nil, false
		}
		// One piece of the user's text, such as the separator of a join, may stand in several places.
		edits = append(edits, slices.DeleteFunc(more, func(edit Edit) bool { return slices.Contains(edits, edit) })...)
	}
	return edits, true
}

func (t Text) editOnePart(r Range, with string) ([]Edit, bool) {
	for _, p := range t.touching(r) {
		if p.Range == r && p.origin.Edit != nil {
			return p.origin.Edit(p.inOrigin(), with)
		}
	}
	return nil, false
}

// touching returns the parts that share bytes with r, cut down to r. For an
// empty r, those are the parts that hold or border it, empty ones first.
func (t Text) touching(r Range) []part {
	var found []part
	first := sort.Search(len(t.parts), func(i int) bool { return t.parts[i].End >= r.Start })
	for _, p := range t.parts[first:] {
		if p.Start > r.End {
			break
		}
		wasEmpty := p.Start == p.End
		p.Range = Range{max(p.Start, r.Start), min(p.End, r.End)}
		switch {
		case wasEmpty && r.Start == r.End:
			found = slices.Insert(found, 0, p)
		case wasEmpty || p.Start < p.End || r.Start == r.End:
			found = append(found, p)
		}
	}
	return found
}

func (p part) inOrigin() Range { return Range{p.Start + p.shift, p.End + p.shift} }

// IsEncrypted reports whether text holds a value that SOPS has encrypted.
func IsEncrypted(content string) bool { return strings.Contains(content, "ENC[AES256_GCM,") }

// IsEncryptedWhole reports whether git-crypt, Ansible Vault or age has
// encrypted a file, keys and all.
func IsEncryptedWhole(content string) bool {
	headers := []string{"\x00GITCRYPT\x00", "$ANSIBLE_VAULT;", "age-encryption.org/", "-----BEGIN AGE ENCRYPTED FILE-----"}
	return slices.ContainsFunc(headers, func(header string) bool { return strings.HasPrefix(content, header) })
}
